"""The question log: what is asked most, and each conversation's opening question."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from omniscio_tui.model.help import CommonQuestion, LoggedQuestion
from omniscio_tui.model.text import one_line
from omniscio_tui.ui.kit.cells import Column
from omniscio_tui.ui.kit.dialogs import confirm
from omniscio_tui.ui.kit.page import ListPage, sections
from omniscio_tui.ui.kit.rows import Row
from omniscio_tui.ui.kit.times import short_time
from omniscio_tui.ui.kit.words import KEY, MUTED

if TYPE_CHECKING:
    from omniscio_tui.ui.app import Omniscio

_SURFACES = {"ask_amc": "Ask Omniscio", "ask_page": "About a page"}


class QuestionsPage(ListPage[LoggedQuestion]):
    scope = "questions"
    title, about = "Question log", "What the helpers were asked"
    operation, kind, topics = "questions.list", LoggedQuestion, ("questions",)
    columns = (Column(), Column(width=12, from_width=70), Column(width=11, right=True))
    empty, empty_action = "No questions yet.", "go.ask"
    filterable = True
    _common: tuple[CommonQuestion, ...] = ()

    async def fetch(self) -> list[LoggedQuestion]:
        self._common = tuple(await self.app.link.fetch(list[CommonQuestion], "questions.common", limit=5))
        return await super().fetch()

    def row(self, item: LoggedQuestion) -> Row[LoggedQuestion]:
        text = [one_line(item.text), ("  + attachment" * item.has_attachment, MUTED)]
        when = short_time(item.at, self.app.store.time_zone)
        return Row(item.id, [text, (_SURFACES[item.surface], MUTED), (when, MUTED)], item)  # type: ignore[list-item]

    def entries(self, items: list[LoggedQuestion]) -> Sequence[LoggedQuestion | Row[LoggedQuestion]]:
        by_id = {item.id: item for item in items}
        common = [
            Row(f"common:{each.id}", [one_line(each.text), "", (f"{each.count} times", KEY)], by_id[each.id])
            for each in self._common
            if each.id in by_id
        ]
        return sections({"Asked most": common, "Newest first": items}) if common else items

    async def choose(self, item: LoggedQuestion) -> None:
        if item.surface == "ask_amc":
            await self.app.open_session(item.session_id)
        elif self.app.store.feature_on("ask_page"):  # those chats show in the popover alone
            await self.app.frame.open_panel("ask_page", session_id=item.session_id)
        else:
            self.app.toast("Turn on Ask about this page to read this chat.")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return bool(self.items) if action == "clear" else super().check_action(action, parameters)

    async def action_clear(self) -> None:
        if await confirm(self.app, "Empty the question log?", "This is permanent. The chats stay.", yes="Empty it"):
            await self.app.link.call("questions.clear")


def build(app: Omniscio, select: str = "") -> QuestionsPage:
    return QuestionsPage("questions", select=select)
