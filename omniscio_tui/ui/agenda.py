"""What the pages of reminders and of tasks have in common."""

from collections.abc import Sequence
from typing import TypeVar

from omniscio_tui.model.agenda import ListedReminder, Task
from omniscio_tui.ui.kit.dialogs import confirm
from omniscio_tui.ui.kit.page import ListPage, sections
from omniscio_tui.ui.kit.rows import Row

T = TypeVar("T", ListedReminder, Task)
_MOST = 5000


class AgendaPage(ListPage[T]):
    scope = "agenda"
    topics = ("agenda", "shelves")
    empty_action = "agenda.new"
    row_actions = ("done", "edit", "snooze", "delete")
    filterable = True
    noun = ""

    def __init__(self, select: str) -> None:
        super().__init__(f"{self.noun}s", select=select, done=True, limit=_MOST)
        self.add_class("sensitive")

    def entries(self, items: list[T]) -> Sequence[T | Row[T]]:
        waiting, done = ([item for item in items if bool(item.done_at) == is_done] for is_done in (False, True))
        return sections({"": waiting, "Done": done}, gaps=not self.notes)

    def choose(self, item: T) -> None:
        self.app.keys.run("agenda.edit", self)

    def action_new(self) -> None:
        self.app.keys.run(f"add.{self.noun}", self)

    async def action_delete(self) -> None:
        if item := self.current:
            text = f"“{item.text}” cannot be brought back."
            if await confirm(self.app, f"Delete this {self.noun}?", text, yes="Delete", no="Keep"):
                await self.app.link.call(f"{self.noun}.delete", id=item.id)
