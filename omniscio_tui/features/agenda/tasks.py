"""The to-do list. A task with a due date posts a notice on the morning of that day."""

from datetime import date, datetime, time
from typing import Any

from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.core.operations import Kind, Preview, operation, preview
from omniscio_tui.core.table import Table, new_id
from omniscio_tui.features.agenda.entries import READERS, Limit, Text, checked_text
from omniscio_tui.features.agenda.reminders import Reminders
from omniscio_tui.features.inbox import Notices
from omniscio_tui.model.agenda import Due, Task, day_in_words
from omniscio_tui.model.events import SettingsChanged
from omniscio_tui.model.inbox import Detail, permanent
from omniscio_tui.model.when import resolve

_MORNING = time(9)
_IN_ORDER = "ORDER BY done_at DESC NULLS FIRST, due = '', due, rowid LIMIT ?"
_UNANNOUNCED = "SELECT id, tasks.due, timers.due FROM tasks JOIN timers USING (id)"


class TaskList(Feature):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._table = Table(core.db, "tasks", Task, "task")
        self._notices, self._reminders = core.use(Notices), core.use(Reminders)

    async def start(self) -> None:
        await self._follow_zone()
        self.core.bus.subscribe(SettingsChanged, lambda _: self._follow_zone())

    async def _follow_zone(self) -> None:
        async with self.core.db.transaction():
            for id, day, due in await self.core.db.rows(_UNANNOUNCED):
                if due != (morning := self._morning_of(day)):
                    await self.core.timers.set(id, morning, "task.announce", id=id)

    @operation("task.list", Kind.READ, agents=READERS)
    async def list_tasks(self, done: bool = False, limit: Limit = 200) -> list[Task]:
        """List the tasks on the to-do list, the soonest due first. With `done`, finished ones follow."""
        return await self._table.select(f"WHERE ? OR done_at IS NULL {_IN_ORDER}", done, limit)

    @operation("agenda.today", Kind.READ, agents=READERS)
    async def due_today(self) -> Due:
        """What is due today: the reminders still to ring, and the tasks that are due or overdue."""
        reminders = await self._reminders.table.select("WHERE due < ? ORDER BY due", self.core.today()[1])
        due = "WHERE done_at IS NULL AND due != '' AND due <= ? ORDER BY due, rowid"
        return Due(reminders, await self._table.select(due, self._today.isoformat()))

    @operation("task.create", Kind.CHANGE)
    async def create(self, text: Text, due: str = "") -> Task:
        """Add a task to the to-do list. `due` is a day in the user's own words, such as "friday", or empty."""
        task = Task(id=new_id("task-"), text=checked_text(text), created_at=self.core.clock.now())
        async with self.core.db.transaction():
            await self._table.insert(task)
            return await self._change(task.id, due=self._day(due))

    @preview("task.create")
    async def _preview_create(self, text: str, due: str) -> Preview:
        return self._card(f"Add a task: {checked_text(text)}", due or None)

    @operation("task.update", Kind.CHANGE, agents=READERS)
    async def update(self, id: str, text: Text = "", due: str | None = None) -> Task:
        """Reword a task, or change the day on which it is due ("" for none)."""
        task = await self._table.get(id)
        return await self._change(
            id, text=checked_text(text or task.text), due=task.due if due is None else self._day(due)
        )

    @preview("task.update")
    async def _preview_update(self, id: str, text: str, due: str | None) -> Preview:
        task = await self._table.get(id)
        return self._card(f"Change the task “{task.text}”" + (f" to “{checked_text(text)}”" if text else ""), due)

    @operation("task.done", Kind.CHANGE, agents=READERS)
    async def finish(self, id: str, done: bool = True) -> Task:
        """Tick a task off, or with `done` false put it back on the list."""
        return await self._change(id, done_at=self.core.clock.now() if done else None)

    @preview("task.done")
    async def _preview_finish(self, id: str, done: bool) -> Preview:
        text = (await self._table.get(id)).text
        return Preview(f"Tick off “{text}”" if done else f"Put “{text}” back on your list", basis=text)

    @operation("task.delete", Kind.CHANGE, agents=READERS)
    async def delete(self, id: str) -> None:
        """Delete a task for good."""
        async with self.core.db.transaction():
            await self._change(id, due="")
            await self._table.delete(id)

    @preview("task.delete")
    async def _preview_delete(self, id: str) -> Preview:
        text = (await self._table.get(id)).text
        warning = permanent("The task cannot be brought back.")
        return Preview(f"Delete the task “{text}”", [warning], basis=text)

    @operation("task.announce", Kind.OWNER)
    async def announce(self, id: str) -> None:
        """Say in the inbox that a task is due."""
        task = await self._table.get(id)
        body = f"This task is due {day_in_words(task.due, self._today)}." if task.due else ""
        await self._notices.post(task.text, body, key=id, source="task", sender="Task due", private=True)

    @property
    def _today(self) -> date:
        return datetime.fromtimestamp(self.core.clock.now(), self.core.settings.zone).date()

    def _morning_of(self, day: str) -> float:
        return datetime.combine(date.fromisoformat(day), _MORNING, self.core.settings.zone).timestamp()

    def _day(self, words: str) -> str:
        if not words.strip():
            return ""
        zone = self.core.settings.zone
        # Read from the start of today, so that "today" is not in the past.
        due = resolve(words, self.core.today()[0], zone)
        return datetime.fromtimestamp(due.at, zone).date().isoformat()

    def _card(self, title: str, due: str | None) -> Preview:
        if due is None:
            return Preview(title)
        words = day_in_words(day, self._today) if (day := self._day(due)) else "No particular day"
        return Preview(title, [Detail("Due", words)], arguments={"due": day})

    async def _change(self, id: str, **changes: Any) -> Task:
        async with self.core.db.transaction():
            task = await self._table.update(id, **changes)
            await self._notices.retract(id)
            await self.core.timers.cancel(id)
            morning = self._morning_of(task.due) if task.due and not task.done_at else 0
            if morning > self.core.clock.now():
                await self.core.timers.set(id, morning, "task.announce", id=id)
            self.core.bus.changed("agenda")
            return task
