"""Runs as the owner and agents see them, and their life across restarts."""

from typing import Annotated

from msgspec import Meta

from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.core.operations import Kind, Preview, operation, preview
from omniscio_tui.features.jobs.engine import Engine
from omniscio_tui.features.jobs.follower import Follower
from omniscio_tui.features.jobs.settings import JobSettings
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.events import SettingsChanged
from omniscio_tui.model.inbox import Detail, PendingAction
from omniscio_tui.model.jobs import Run, RunDetail, Spending

_UNKNOWN = "Outcome unknown: Omniscio stopped while the command was running. It was not started again."


class Runs(Feature):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self.engine = Engine(core)
        self._store, self.follower = self.engine.store, Follower(core, self.engine)
        core.pending.when_settled.append(self._answered)
        core.bus.subscribe(SettingsChanged, lambda _: self._enforce_cap() if self.follower.live else None)

    async def opened(self) -> None:
        async with self.core.db.transaction():
            self.follower.live = True
            runs = await self._store.runs.select("WHERE ended_at IS NULL ORDER BY rowid")
            for run in runs:
                if run.is_paid:
                    await self.engine.check_payer(run)
            await self.follower.take_up()
            await self.engine.enforce_cap()
            for run in runs:
                if run.kind == "command" and run.status == "running":
                    await self.engine.end(run.id, "unknown", _UNKNOWN)
                elif run.status == "queued" and run in (await self._store.open_runs(run.job_id))[:1]:
                    await self.engine.advance(run.id)

    async def stop(self) -> None:
        self.follower.live = False

    def is_busy(self) -> bool:
        return bool(self.engine.commands)

    async def _enforce_cap(self) -> None:
        async with self.core.db.transaction():
            await self.engine.enforce_cap()

    async def _answered(self, action: PendingAction) -> None:
        if action.operation != "run.continue" or action.status == "done":
            return
        if step := await self._store.steps.first("WHERE id = ? AND status = 'approval'", action.arguments["step"]):
            await self.engine.finish(step, "stopped", f"You rejected it. {action.outcome}".strip())

    @operation("run.list", Kind.READ)
    async def list_runs(self, of: str = "", limit: Annotated[int, Meta(ge=1, le=500)] = 100) -> list[Run]:
        """List past and current runs, newest first: of all, or `of` one cron job, automation or recipe by its id."""
        return await self._store.history(of, limit)

    @operation("run.get", Kind.OWNER)
    async def get(self, id: str) -> RunDetail:
        """A run with its steps and their answers."""
        return RunDetail(await self._store.runs.get(id), await self._store.steps_of(id))

    @operation("run.stop", Kind.CHANGE)
    async def stop_run(self, id: str) -> Run:
        """Stop a run of a cron job, automation or recipe that is under way."""
        async with self.core.db.transaction():
            return await self.engine.end((await self._open(id)).id, "stopped", "You stopped it.")

    @preview("run.stop")
    async def _preview_stop(self, id: str) -> Preview:
        run = await self._open(id)
        return Preview(f"Stop the run of “{run.name}”", [Detail("Started because", run.reason)])

    async def _open(self, id: str) -> Run:
        if (run := await self._store.runs.get(id)).ended_at is not None:
            raise OmniscioError("That run is already over.", "conflict")
        return run

    @operation("run.continue", Kind.OWNER)
    async def go_on(self, step: str) -> None:
        """Start a recipe's step that waits for approval. Approving its inbox row does this."""
        async with self.core.db.transaction():
            if (await self._store.steps.get(step)).status != "approval":
                raise OmniscioError("That step no longer waits for approval.", "conflict")
            await self.engine.advance((await self._store.update_step(step, status="pending", approval=False)).run_id)

    @operation("run.time_out", Kind.OWNER)
    async def time_out(self, step: str) -> None:
        """End the run of a step that has waited too long. Its timer does this."""
        async with self.core.db.transaction():
            if (found := await self._store.steps.get(step)).status in ("approval", "waiting"):
                minutes = self.core.settings.of(JobSettings).job_wait_minutes
                await self.engine.end(found.run_id, "timed_out", f"It was left waiting for {minutes:g} minutes.")

    @operation("run.spending", Kind.READ)
    async def spending(self) -> Spending:
        """What cron jobs, automations and recipes have spent today, and their daily spending cap."""
        return await self._store.spending()
