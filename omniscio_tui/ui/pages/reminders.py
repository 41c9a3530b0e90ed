"""The reminders that have rung, those to come, and those that are done."""

from textual.app import ComposeResult

from omniscio_tui.model.agenda import ListedReminder, Reach
from omniscio_tui.model.when import exact
from omniscio_tui.ui.agenda import AgendaPage
from omniscio_tui.ui.app import Omniscio
from omniscio_tui.ui.commands import add
from omniscio_tui.ui.kit.part import Label
from omniscio_tui.ui.kit.rows import Row
from omniscio_tui.ui.kit.when import ask_when
from omniscio_tui.ui.kit.words import AMBER, GOOD, MUTED, joined


class RemindersPage(AgendaPage[ListedReminder]):
    DEFAULT_CSS = "RemindersPage > #reminders-reach { padding: 0 1; }"
    title, operation, kind, noun = "Reminders", "reminder.list", ListedReminder, "reminder"
    empty = "No reminders yet."
    notes = True

    def compose(self) -> ComposeResult:
        self._reach = Label(id="reminders-reach")
        yield from (*super().compose(), self._reach)

    async def fetch(self) -> list[ListedReminder]:
        reach = await self.app.link.fetch(Reach, "reminder.reach")
        offer = "" if reach.at_login else self.app.keys.hint("agenda.login", "Have Omniscio start at login")
        self.heading.set(self.title, offer or "Omniscio starts at login")
        self._reach.show((reach.warning, MUTED))
        return await super().fetch()

    def row(self, item: ListedReminder) -> Row[ListedReminder]:
        sign = ("✓ ", GOOD) if item.done_at else ("● ", AMBER) if item.rang_at else ("○ ", MUTED)
        note = joined([(item.when, AMBER if item.rang_at else MUTED), (item.repeats, MUTED)], (" · ", MUTED))
        return Row(item.id, [[sign, (item.text, MUTED if item.done_at else "")]], item, ["  ", *note])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        item = self.current
        if item and action in ("snooze", "done"):
            return bool(item.rang_at) or (action == "done" and not (item.done_at or item.schedule))
        return super().check_action(action, parameters)

    def action_login(self) -> None:
        self.app.keys.run("login.switch", self)

    async def action_edit(self) -> None:
        await add.reminder(self.app, self.current)

    async def action_done(self) -> None:
        if self.current:
            await self.app.link.call("reminder.done", id=self.current.id)

    async def action_snooze(self) -> None:
        if (item := self.current) and (until := await ask_when(self.app, "Snooze until", item.text, accept="Snooze")):
            await self.app.link.call("reminder.snooze", id=item.id, when=exact(until.at))


def build(app: Omniscio, select: str = "") -> RemindersPage:
    return RemindersPage(select)
