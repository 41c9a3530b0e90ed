"""What cron jobs and automations have in common: saving, wording, switching, firing and deleting."""

import asyncio
from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import asdict, replace

from omniscio_tui.core import cron
from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.core.operations import OWNER, Caller, Kind, Preview, operation, preview
from omniscio_tui.core.table import new_id
from omniscio_tui.features.jobs.plans import change_of_payer, difference
from omniscio_tui.features.jobs.runs import Runs
from omniscio_tui.features.sessions import Sessions
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.inbox import Detail, permanent
from omniscio_tui.model.jobs import Description, Job, JobKind, Run
from omniscio_tui.model.sessions import Project, Session
from omniscio_tui.model.text import one_line

MOST_JOBS = 5000
_MOST_FOR_AGENTS = 100
_NOUNS = {"cron": "scheduled job", "automation": "automation"}  # cards are also for those who never heard of cron


def edited(job: Job, **changes: Any) -> Job:
    """None leaves a field as it is."""
    return replace(job, **{name: value for name, value in changes.items() if value is not None})


class Jobs(Feature):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._engine, self._sessions = core.use(Runs).engine, core.use(Sessions)
        self._store, self._planner = self._engine.store, self._engine.planner
        core.timers.when_set_back["cron.fire"] = self._follow_clock

    async def _follow_clock(self, id: str) -> None:
        await self._store.update_job(id, next_at=self._next_at(await self._store.jobs.get(id)))

    def _next_at(self, job: Job) -> float | None:
        if job.kind != "cron" or not job.enabled:
            return None
        return cron.next_after(job.schedule, cron.zone_named(job.time_zone), self.core.clock.now())

    async def save(self, job: Job) -> Job:
        """Store a new job, which has no id yet, or an edited one."""
        plan = await self._planner.plan(job.effect, job.allowance)
        job = replace(job, name=self._name(job), effect=plan.effect, payer=plan.paid_by)
        async with self.core.db.transaction():
            if not job.id:
                if await self._store.jobs.count() >= MOST_JOBS:
                    raise OmniscioError(f"The limit is {MOST_JOBS} cron jobs and automations.")
                job = await self._store.jobs.insert(replace(job, id=new_id("job-")))
            fields = asdict(replace(job, next_at=self._next_at(job), failures=0))
            del fields["id"], fields["last_status"]
            return await self._store.update_job(job.id, **fields)

    @staticmethod
    def _name(job: Job) -> str:
        if not (name := one_line(job.name, 100)):
            raise OmniscioError("A job needs a name.")
        return name

    async def _details(self, job: Job) -> list[Detail]:
        """It also words a job that could no longer run."""
        try:
            does = (await self._planner.plan(job.effect, job.allowance)).details()
        except OmniscioError as error:
            does = [Detail("Cannot run", error.message)]
        return self._facts(job, does)

    def _facts(self, job: Job, does: list[Detail]) -> list[Detail]:
        return [Detail("Name", self._name(job)), Detail("When", job.when), *does]

    def _next_runs(self, job: Job) -> list[Detail]:
        if job.kind != "cron" or not job.enabled:
            return []
        zone = cron.zone_named(job.time_zone)
        times = cron.upcoming(job.schedule, zone, self.core.clock.now())
        return [Detail("Next runs", "\n".join(cron.moment_in_words(each, zone) for each in times))]

    async def card(self, verb: str, job: Job, before: Job | None = None) -> Preview:
        """The approval card for a job as it would be. It fails on approval if any of these facts has moved on."""
        plan = await self._planner.plan(job.effect, job.allowance)
        name, when, *does = facts = self._facts(job, plan.details())
        changes = [difference(await self._details(before), facts)] if before else []
        return Preview(
            f"{verb} the {_NOUNS[job.kind]} “{name.text}”",
            [*changes, when, *self._next_runs(job), *does],
            costs_money=plan.payer is not None,
            basis=(job.id, facts, changes),
        )

    async def fire(self, job: Job, reason: str, *, context: str = "", skip: str = "", **fields: Any) -> Run:
        """Start a run, inside a transaction. What keeps it from starting is recorded as its outcome."""
        run = self._new_run(job, reason, **fields)
        if skip:
            latest = await self._store.history(job.id, 1)  # one record stands for a string of skipped runs
            return latest[0] if latest[0].status == "skipped" else await self._engine.refuse(run, "skipped", skip)
        try:
            plan = await self._planner.plan(job.effect, job.allowance)
        except OmniscioError as error:
            return await self._engine.refuse(run, "failed", error.message)
        if plan.recipe and not plan.recipe.enabled:
            return await self._engine.refuse(run, "skipped", f"The recipe “{plan.recipe.name}” is switched off.")
        if why := change_of_payer(job.payer, plan.payer):
            return await self._engine.refuse(run, "stopped", why, stops_job=True)
        return await self._engine.begin(run, plan, context)

    def _new_run(self, job: Job, reason: str, **fields: Any) -> Run:
        id, now = new_id("run-"), self.core.clock.now()
        fields.setdefault("cause", id if job.kind == "automation" else "")
        return Run(
            id=id, job_id=job.id, name=job.name, kind=job.effect.effect_kind, reason=reason, started_at=now, **fields
        )

    @operation("job.list", Kind.READ)
    async def list_jobs(
        self,
        kind: JobKind | None = None,
        limit: Annotated[int, Meta(ge=1, le=MOST_JOBS)] = MOST_JOBS,
        offset: Annotated[int, Meta(ge=0, le=MOST_JOBS)] = 0,
        caller: Caller = OWNER,
    ) -> list[Job]:
        """List the scheduled cron jobs and the automations, by name. An agent gets 100 at a time."""
        clause = "WHERE kind = coalesce(?, kind) ORDER BY name COLLATE NOCASE, id LIMIT ? OFFSET ?"
        return await self._store.jobs.select(
            clause, kind, limit if caller.is_owner else min(limit, _MOST_FOR_AGENTS), offset
        )

    @operation("job.get", Kind.READ)
    async def get(self, id: str) -> Job:
        """One cron job or automation, by its id or its name."""
        return await self._store.job(id)

    @operation("job.describe", Kind.OWNER, outside=True)
    async def describe(self, id: str) -> Description:
        """A cron job or automation in plain words, with who pays and its latest runs."""
        job = await self._store.job(id)
        _, when, *does = await self._details(job)
        stopped = [Detail("Switched itself off", job.stopped)] if job.stopped else []
        return await self._store.description(job.id, [*stopped, when, *self._next_runs(job), *does])

    @operation("job.payers", Kind.OWNER, outside=True)
    async def payers(self, session: str = "") -> dict[str, str]:
        """Who would pay for a job in each project that one may work in, or else in one session, by id."""
        places: list[Project | Session] = [await self._sessions.store.get(session)] if session else []
        if not session:
            projects = await self._sessions.store.projects.select("WHERE trusted AND NOT hidden ORDER BY position")
            places += [each for each in projects if not self._sessions.parts.is_helper(each)]
        payers = await asyncio.gather(*map(self._planner.payer, places))
        return {place.id: payer.label for place, payer in zip(places, payers, strict=True)}

    @operation("job.switch", Kind.CHANGE)
    async def switch(self, id: str, on: bool) -> Job:
        """Switch a cron job or automation on or off (enable, disable, pause). A run that is under way goes on."""
        async with self.core.db.transaction():
            job = await self._store.job(id)
            if on:
                return await self.save(replace(job, enabled=True, stopped=""))
            await self._engine.endings.skip_queued(job.id)
            return await self._store.update_job(job.id, enabled=False, next_at=None)

    @preview("job.switch")
    async def _preview_switch(self, id: str, on: bool) -> Preview:
        job = await self._store.job(id)
        return (
            await self.card("Switch on", replace(job, enabled=True)) if on else await self._end_card("Switch off", job)
        )

    async def _end_card(self, verb: str, job: Job, *first: Detail) -> Preview:
        facts = await self._details(job)
        return Preview(f"{verb} the {_NOUNS[job.kind]} “{job.name}”", [*first, *facts[1:]], basis=(job.id, facts))

    @operation("job.run", Kind.CHANGE)
    async def run_now(self, id: str) -> Run:
        """Run a cron job or automation once, now, even if it is switched off."""
        async with self.core.db.transaction():
            job = await self._store.job(id)
            plan = await self._planner.plan(job.effect, job.allowance)
            if await self._store.open_runs(job.id):
                raise OmniscioError(f"“{job.name}” is already running.", "conflict")
            if why := change_of_payer(job.payer, plan.payer):
                raise OmniscioError(f"{why} Switch it on again to accept that.", "conflict")
            if plan.payer and (why := await self._store.over_cap()):
                raise OmniscioError(why, "refused")
            return await self.fire(job, "Run by hand")

    @preview("job.run")
    async def _preview_run(self, id: str) -> Preview:
        return await self.card("Run once, now,", replace(await self._store.job(id), enabled=False))

    @operation("job.delete", Kind.CHANGE)
    async def delete(self, id: str) -> None:
        """Delete a cron job or automation with its past runs, and stop a run that is under way."""
        async with self.core.db.transaction():
            job = await self.switch(id, on=False)
            for run in await self._store.open_runs(job.id):
                await self._engine.end(run.id, "stopped", "Its job was deleted.")
            await self.core.db.write("DELETE FROM runs WHERE job_id = ?", job.id)
            await self._store.jobs.delete(job.id)
            self.core.bus.changed("runs")

    @preview("job.delete")
    async def _preview_delete(self, id: str) -> Preview:
        return await self._end_card("Delete", await self._store.job(id), permanent("Its past runs go with it."))
