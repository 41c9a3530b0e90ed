"""The inbox: everything that needs you, answered in place."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from textual.widget import Widget

from omniscio_tui.model.inbox import InboxRow, Notice
from omniscio_tui.model.triage import named
from omniscio_tui.ui.extensions import find, load
from omniscio_tui.ui.kit.page import ListPage, Reading, facts
from omniscio_tui.ui.kit.part import Selected, give_focus
from omniscio_tui.ui.kit.prose import prose
from omniscio_tui.ui.kit.rows import Row, RowList
from omniscio_tui.ui.kit.times import full_time, short_time
from omniscio_tui.ui.kit.words import AMBER, GOOD, MUTED, joined
from omniscio_tui.ui.status import mark, wording

if TYPE_CHECKING:
    from omniscio_tui.ui.app import Omniscio
    from omniscio_tui.ui.cards.card import Card


def key_of(row: InboxRow) -> str:
    """A session's row changes its id with each request, and is still the same row."""
    return row.session_id if row.source == "session" else row.id


def _is_notice(row: InboxRow) -> bool:
    return row.id.startswith("notice-")


def view_of(app: Omniscio, row: InboxRow) -> Widget:
    """A notice that names a source with no view of its own is still shown in full."""
    fallback = find("inbox_views.notice", "build") if _is_notice(row) else None
    if build := find(f"inbox_views.{row.source}", "build") or fallback:
        view: Widget = build(app, row)
        return view
    when = full_time(row.at, app.store.time_zone)
    return Reading(joined([(row.title, "bold"), row.preview, facts({"From": row.sender, "When": when})], "\n\n"))


class InboxList(RowList[InboxRow]):
    scope = "inbox"

    def __init__(self, page: InboxPage, id: str) -> None:
        super().__init__(notes=True, marks=True, click_chooses=False, id=id)
        self._inbox = page

    @property
    def proxy(self) -> Card | None:
        """The card on show takes its keys from here too."""
        return None if self.marks else self._inbox.card

    def selected_items(self) -> Selected:
        rows = self.targets
        session_ids = [row.session_id for row in rows if row.source == "session"]
        session = self.app.store.sessions.get(session_ids[0]) if session_ids else None
        return Selected(session_ids, session.project_id if session else "", rows)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "open":
            return bool(self.value and self.value.session_id)
        if action == "dismiss":
            return self.current is not None and self._inbox.card is None
        return super().check_action(action, parameters)

    async def action_open(self) -> None:
        if self.value:
            await self.app.open_session(self.value.session_id)

    async def action_dismiss(self) -> None:
        app, rows = self.app, self.targets
        # Other rows only point at something that stays. A notice is erased.
        notices = [await app.link.fetch(Notice, "notice.get", id=row.id) for row in rows if _is_notice(row)]
        for row in rows:
            await app.link.call("inbox.dismiss", id=row.id)

        async def put_back() -> None:
            for notice in notices:
                await app.link.call("notice.restore", notice=notice)

        if notices:
            app.toast(f"Dismissed {named([notice.title for notice in notices], 'notice')}.", undo=put_back)


class InboxPage(ListPage[InboxRow]):
    title = "Inbox"
    operation = "inbox.list"
    kind = InboxRow
    topics = ("inbox",)
    notes_if_beside = True

    def __init__(self, select: str = "") -> None:
        super().__init__("inbox", select=select)
        self._handled: InboxRow | None = None  # no longer waiting, but kept while the user is in its view
        self._welcome: Widget | None = None

    @property
    def card(self) -> Card | None:
        """The card of the row under the cursor, if that is the one on screen."""
        current = self.list.current
        on_screen = current and self.shown_row and current.key == self.shown_row.key
        return getattr(self.shown, "card", None) if on_screen else None

    @property
    def focus_target(self) -> Widget:
        return self._welcome or self.list

    def make_list(self, list_id: str) -> RowList[InboxRow]:
        return InboxList(self, list_id)

    def row(self, item: InboxRow) -> Row[InboxRow]:
        if item is self._handled:
            return Row(key_of(item), [[("✓ ", GOOD), (item.title, MUTED)]], item, ("  Nothing more to do", MUTED))
        sign = mark(item.status) if item.source == "session" else ("◆" if item.source == "approval" else "●", AMBER)
        why = wording(item.status) if item.source == "session" and item.status != "reply" else ""
        preview = prose(item.preview) if item.status == "reply" or _is_notice(item) else item.preview
        note = " · ".join(filter(None, (item.sender, why, preview)))
        title = [sign if item.counts else ("·", MUTED), " ", (item.title, "bold" if item.counts else "")]
        when = (short_time(item.at, self.app.store.time_zone), MUTED)
        return Row(key_of(item), [title, when], item, (f"  {note}", MUTED))  # type: ignore[list-item]

    def entries(self, items: list[InboxRow]) -> Sequence[InboxRow]:
        shown = self.shown_row
        gone = shown is not None and all(key_of(item) != shown.key for item in items)
        self._handled = shown.value if shown and gone and self.in_detail else None
        if self._handled:
            items = [*items[: self.list.cursor], self._handled, *items[self.list.cursor :]]
        return items

    def detail(self, item: InboxRow) -> Widget:
        return view_of(self.app, item)

    def outdates_detail(self, before: InboxRow, after: InboxRow) -> bool:
        return before.source not in ("session", "approval") and before.at != after.at

    async def enter_detail(self) -> None:
        await super().enter_detail()
        if self.card:
            self.card.enter()

    async def sync_detail(self) -> None:
        await super().sync_detail()
        await self._sync_welcome()

    async def go_next(self) -> None:
        """To the row below, or round to the first."""
        last = self.list.cursor == len(self.list.rows) - 1
        give_focus(self)
        self.list.move(-len(self.list.rows) if last else 1)
        await self.sync_detail()

    def on_descendant_focus(self) -> None:
        if self._handled and not self.in_detail:
            self.redraw()

    async def _sync_welcome(self) -> None:
        async with self.app.moving:
            if not self.is_attached or bool(self._welcome) != bool(self.list.rows):
                return
            focused, old = self in self.app.frame.focus_path, self._welcome
            self._welcome = None if old else load("welcome:Welcome")()
            with self.app.batch_update():
                self.heading.display = self.split.display = not self._welcome
                if self._welcome:
                    await self.mount(self._welcome)
                if focused:
                    give_focus(self)
                if old:
                    await old.remove()


def build(app: Omniscio, select: str = "") -> InboxPage:
    return InboxPage(select)
