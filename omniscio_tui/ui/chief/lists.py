"""The two lists of the left column."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from omniscio_tui.model.chief import is_listed_in_chats
from omniscio_tui.model.events import SessionChanged
from omniscio_tui.model.inbox import InboxRow
from omniscio_tui.model.search import QUERY_LIMIT
from omniscio_tui.model.sessions import Session
from omniscio_tui.ui.extensions import load
from omniscio_tui.ui.kit.inputs import TextBox
from omniscio_tui.ui.kit.part import Selected, give_focus
from omniscio_tui.ui.kit.rows import Row, RowList, heading
from omniscio_tui.ui.kit.times import short_time
from omniscio_tui.ui.kit.words import AMBER, MUTED
from omniscio_tui.ui.pages.inbox import key_of
from omniscio_tui.ui.status import mark, state_of

_GROUPS = {
    "approval": "Waiting for your Yes",
    "session": "Chats that need you",
    "reminder": "Reminders",
    "task": "Tasks due",
    "notice": "Notices",
    "sms": "Text messages",
    "digest": "Daily summary",
}


class WaitingList(RowList[InboxRow]):
    """The inbox, grouped by source. The group with the newest item comes first."""

    scope = "waiting"

    def __init__(self) -> None:
        super().__init__(empty="Nothing needs you.", id="chief-inbox")

    def on_mount(self) -> None:
        self.app.store.follow(self, self._load, "inbox")

    async def _load(self) -> None:
        groups: dict[str, list[Row[InboxRow]]] = {}
        for item in await self.app.link.fetch(list[InboxRow], "inbox.list"):
            sign = ("● ", AMBER) if item.counts else ("· ", MUTED)
            when = (short_time(item.at, self.app.store.time_zone), MUTED)
            groups.setdefault(item.source, []).append(Row(key_of(item), [[sign, item.title], when], item))
        rows: list[Row[InboxRow]] = []
        for source, group in groups.items():
            rows += [Row(f"gap:{source}", [""]), heading(_GROUPS.get(source, source.capitalize())), *group]
        self.show(rows[1:])

    def is_shown_elsewhere(self, row: Row[InboxRow]) -> bool:
        return False

    def selected_items(self) -> Selected:
        return Selected(rows=self.targets)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "done":
            return self.value is not None and not self.value.id.startswith(("act-", "req-"))
        return action == "chats" or super().check_action(action, parameters)

    async def action_done(self) -> None:
        if self.value:
            await self.app.link.call("inbox.dismiss", id=self.value.id)

    def action_chats(self) -> None:
        self.app.keys.run("chief.chats", self)


class ChatList(RowList[Session]):
    scope = "chats"

    def __init__(self) -> None:
        super().__init__(id="chief-chats")
        self.search = TextBox(placeholder="Search your chats", steers=self, id="chief-search")
        self.reload: Callable[[], None] = lambda: None
        self.open_id = ""

    def on_mount(self) -> None:
        self.reload = self.app.store.follow(self, self._load)
        self.app.store.listen(self, SessionChanged, self._changed)

    def _changed(self, event: SessionChanged) -> None:
        if is_listed_in_chats(event.session):
            self.reload()

    async def _load(self) -> None:
        query = self.search.value[:QUERY_LIMIT]
        chats = await self.app.link.fetch(list[Session], "chief.chats", q=query)
        self.empty = "No chat has those words." if query else ["No chats yet. ", *self.app.keys.hint("chief.new")]
        zone = self.app.store.time_zone
        self.show(
            [
                Row(
                    chat.id, [[mark(state_of(chat)), " ", chat.title], (short_time(chat.updated_at, zone), MUTED)], chat
                )
                for chat in chats
            ]
        )

    def is_shown_elsewhere(self, row: Row[Session]) -> bool:
        return row is self.current if self.search.has_focus else row.key == self.open_id

    def selected_items(self) -> Selected:
        return Selected()  # or the full app's commands would act on the chat beside this list

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action in ("inbox", "search") or super().check_action(action, parameters)

    def action_inbox(self) -> None:
        self.app.keys.run("chief.inbox", self)

    def action_search(self) -> None:
        give_focus(self.search)

    async def action_rename(self) -> None:
        if chat := self.value:
            save = partial(self.app.link.call, "session.rename", id=chat.id)
            await load("kit.form:rename")(self.app, "Rename this chat", chat.title, lambda name: save(title=name))

    async def action_delete(self) -> None:
        ask, call = load("kit.dialogs:confirm"), self.app.link.call
        if (chat := self.value) and await ask(
            self.app, "Delete this chat?", f"“{chat.title}”", yes="Delete", no="Keep"
        ):
            before = await call("session.delete", ids=[chat.id])
            self.app.toast("Chat deleted.", undo=partial(call, "session.put_back", before=before))
