"""The list of things that run by themselves, and the one for cron jobs and automations."""

from typing import TypeVar

from omniscio_tui.model.jobs import Description, Job, JobKind
from omniscio_tui.model.recipes import Recipe
from omniscio_tui.model.text import visible
from omniscio_tui.ui.jobs import looks
from omniscio_tui.ui.jobs.forms import JobForm
from omniscio_tui.ui.jobs.live import Answer, LivePage
from omniscio_tui.ui.kit.dialogs import confirm
from omniscio_tui.ui.kit.page import facts
from omniscio_tui.ui.kit.rows import Row
from omniscio_tui.ui.kit.times import short_time
from omniscio_tui.ui.kit.words import AMBER, MUTED, Words, joined

T = TypeVar("T", bound=Job | Recipe)


class RunnablesPage(LivePage[T]):
    scope = "jobs"
    area = ""  # of its operations
    lacks: tuple[str, ...] = ()  # the actions that belong to the other kind
    row_actions = ("edit", "run", "switch", "history", "change_effect", "delete", "export")
    empty_action = "jobs.new"

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in self.lacks and super().check_action(action, parameters)

    def make_row(self, item: T, state: Words, note: str) -> Row[T]:
        sign = looks.mark(item.last_status or "pending")
        name: Words = [sign, " ", (item.name, "" if item.enabled else MUTED)]
        return Row(item.id, [name, state], item, (f"  {note}", MUTED))

    async def description(self, id: str) -> Description:
        return await self.app.link.fetch(Description, f"{self.area}.describe", id=id)

    async def describe(self, item: T) -> list[Words | Answer]:
        about = await self.description(item.id)
        under_way = len(about.steps) > 1 and about.runs[0].ended_at is None
        shown: dict[str, Words] = {"Under way": looks.progress_lines(about.steps) if under_way else ""}
        details = {each.label: visible(each.text[: looks.SHOWN_LIMIT]) for each in about.details}
        runs = {"Latest runs": looks.run_lines(about.runs, self.app.store.time_zone) or "None yet"}
        for part in (runs, details) if about.runs else (details, runs):
            shown |= part
        return [joined([(item.name, "bold"), facts(shown)], "\n\n")]

    async def show_saved(self, saved: T | None) -> None:
        if saved:
            await self.point_at(saved.id)

    async def may_start(self, item: T, verb: str) -> bool:
        return True

    async def action_switch(self) -> None:
        if (item := self.current) and (item.enabled or await self.may_start(item, "Switch on")):
            await self.app.link.call(f"{self.area}.switch", id=item.id, on=not item.enabled)

    async def action_history(self) -> None:
        if item := self.current:
            await self.app.open_page("runs", of=item.id, name=item.name, back=self.app.frame.page_id)

    async def action_delete(self) -> None:
        item, warning = self.current, "Its past runs go with it. The sessions that it started stay."
        if item and await confirm(self.app, f"Delete “{item.name}”?", warning, yes="Delete", no="Keep"):
            await self.app.link.call(f"{self.area}.delete", id=item.id)


class JobsPage(RunnablesPage[Job]):
    area, operation, kind, topics = "job", "job.list", Job, ("jobs",)
    lacks = ("import", "export")

    def __init__(self, page_id: str, kind: JobKind, select: str) -> None:
        super().__init__(page_id, select=select, kind=kind)
        self._job_kind = kind

    def row(self, item: Job) -> Row[Job]:
        state: Words = (short_time(item.next_at, self.app.store.time_zone) if item.next_at else "On", MUTED)
        if not item.enabled:
            state = ("Stopped", AMBER) if item.stopped else ("Off", MUTED)
        return self.make_row(item, state, item.when)

    async def may_start(self, item: Job, verb: str) -> bool:
        """Paid work starts only once the owner has seen who pays for it now."""
        details = (await self.description(item.id)).details
        if not (payer := next((each.text for each in details if each.label == "Paid by"), "")):
            return True
        text = (f"$ This costs money. Paid by {payer}.", AMBER)
        return await confirm(self.app, f"{verb} “{item.name}”?", text, yes=verb, no="Cancel")

    async def action_new(self) -> None:
        await self.show_saved(await JobForm(self.app, self._job_kind, None).ask(new_effect=True))

    async def action_edit(self) -> None:
        await self.show_saved(await JobForm(self.app, self._job_kind, self.current).ask(new_effect=False))

    async def action_change_effect(self) -> None:
        await self.show_saved(await JobForm(self.app, self._job_kind, self.current).ask(new_effect=True))

    async def action_run(self) -> None:
        if (job := self.current) and await self.may_start(job, "Run"):
            await self.app.link.call("job.run", id=job.id)
