"""The to-do list."""

from datetime import datetime
from functools import partial

from omniscio_tui.model.agenda import Task, day_in_words
from omniscio_tui.ui.agenda import AgendaPage
from omniscio_tui.ui.app import Omniscio
from omniscio_tui.ui.commands import add
from omniscio_tui.ui.kit import times
from omniscio_tui.ui.kit.rows import Row
from omniscio_tui.ui.kit.words import AMBER, GOOD, MUTED


class TasksPage(AgendaPage[Task]):
    title, operation, kind, noun = "Tasks", "task.list", Task, "task"
    empty = "Nothing to do."

    def row(self, item: Task) -> Row[Task]:
        if item.done_at:
            return Row(item.id, [[("✓ ", GOOD), (item.text, MUTED)]], item)
        today = datetime.fromtimestamp(times.now(), times.zone(self.app.store.time_zone)).date()
        words = item.due and "overdue: " * (item.due < today.isoformat()) + day_in_words(item.due, today)
        return Row(item.id, [[("○ ", MUTED), item.text], (words, MUTED if item.due > str(today) else AMBER)], item)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("snooze", "login") and super().check_action(action, parameters)

    async def action_edit(self) -> None:
        await add.task(self.app, self.current)

    async def action_done(self) -> None:
        if item := self.current:
            tick = partial(self.app.link.call, "task.done", id=item.id)
            await tick(done=not item.done_at)
            if not item.done_at:
                self.app.toast(f"Done: {item.text}", undo=partial(tick, done=False))


def build(app: Omniscio, select: str = "") -> TasksPage:
    return TasksPage(select)
