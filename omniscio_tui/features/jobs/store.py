"""Stored jobs, recipes and runs, and what the runs have spent."""

from typing import Any

from omniscio_tui.core.feature import Core
from omniscio_tui.core.table import Table
from omniscio_tui.features.jobs.settings import JobSettings
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.inbox import Detail
from omniscio_tui.model.jobs import Description, Job, JobKind, Run, RunStep, Spending
from omniscio_tui.model.recipes import Recipe
from omniscio_tui.model.text import one_line

RUNS_KEPT = 100
IN_SESSION = "status IN ('running', 'waiting') AND message_id != ''"
_RUNS_DESCRIBED = 5
_SPENDING_KEPT_SECONDS = 3 * 86_400


class Store:
    def __init__(self, core: Core) -> None:
        self._core, db = core, core.db
        self.jobs = Table(db, "jobs", Job, "job", json=("trigger", "effect", "allowance"))
        self.recipes = Table(db, "recipes", Recipe, "recipe", json=("parameters", "steps"))
        self.runs = Table(db, "runs", Run, "run", json=("allowance",))
        self.steps = Table(db, "run_steps", RunStep, "step")

    async def job(self, id_or_name: str, kind: JobKind | None = None) -> Job:
        found = await self.jobs.select("WHERE id = ?", id_or_name) or await self.jobs.select(
            "WHERE casefold(name) = casefold(?) AND kind = coalesce(?, kind)", id_or_name, kind
        )
        if len(found) > 1:
            raise OmniscioError(f"Several jobs are named “{id_or_name}”. Give the id.")
        if not found or kind not in (None, found[0].kind):
            noun = {"cron": "cron job", "automation": "automation", None: "job"}[kind]
            raise OmniscioError(f"There is no {noun} “{one_line(id_or_name, 80)}”.", "not_found")
        return found[0]

    async def recipe(self, id_or_name: str) -> Recipe:
        if recipe := await self.recipes.first("WHERE id = ?1 OR casefold(name) = casefold(?1)", id_or_name):
            return recipe
        raise OmniscioError(f"There is no recipe “{one_line(id_or_name, 80)}”.", "not_found")

    async def update_job(self, id: str, /, **changes: Any) -> Job:
        """Also keeps its timer in step with `next_at`."""
        async with self._core.db.transaction():
            job = await self.jobs.update(id, **changes)
            if job.next_at is None:
                await self._core.timers.cancel(id)
            elif "next_at" in changes:
                await self._core.timers.set(id, job.next_at, "cron.fire", id=id)
            self._core.bus.changed("jobs")
            return job

    async def update_run(self, id: str, /, **changes: Any) -> Run:
        run = await self.runs.update(id, **changes)
        self._core.bus.changed("runs")
        if changes.get("status") not in (None, "queued", "skipped"):
            for table, owner in (("jobs", run.job_id), ("recipes", run.recipe_id)):
                update = f"UPDATE {table} SET last_status = ?1 WHERE id = ?2 AND last_status IS NOT ?1 RETURNING 1"
                if owner and await self._core.db.write(update, run.status, owner):
                    self._core.bus.changed(table)
        return run

    async def update_step(self, id: str, /, **changes: Any) -> RunStep:
        """A step that waits has a timer, which ends its run if it waits too long."""
        step = await self.steps.update(id, **changes)
        if changes.get("status") in ("approval", "waiting"):
            due = self._core.clock.now() + self._core.settings.of(JobSettings).job_wait_minutes * 60
            await self._core.timers.set(id, due, "run.time_out", step=id)
        elif "status" in changes:
            await self._core.timers.cancel(id)
        self._core.bus.changed("runs")
        return step

    async def steps_of(self, run_id: str) -> list[RunStep]:
        return await self.steps.select("WHERE run_id = ? ORDER BY position", run_id)

    async def open_runs(self, job_id: str) -> list[Run]:
        return await self.runs.select("WHERE job_id = ? AND +ended_at IS NULL ORDER BY rowid", job_id)

    async def history(self, owner: str, limit: int) -> list[Run]:
        """The runs of a job or a recipe, or with no `owner` of all, newest first."""
        if not owner:
            return await self.runs.select("ORDER BY rowid DESC LIMIT ?", limit)
        return await self.runs.select("WHERE job_id = ?1 OR recipe_id = ?1 ORDER BY rowid DESC LIMIT ?2", owner, limit)

    async def description(self, owner: str, details: list[Detail]) -> Description:
        runs = await self.history(owner, _RUNS_DESCRIBED)
        return Description(details, runs, await self.steps_of(runs[0].id) if runs else [])

    async def forget_old_runs(self, run: Run) -> None:
        await self._core.db.write(
            "DELETE FROM runs WHERE ended_at IS NOT NULL AND rowid IN (SELECT rowid FROM runs"
            " WHERE job_id = ?1 AND (?1 != '' OR recipe_id = ?2) ORDER BY rowid DESC LIMIT -1 OFFSET ?3)",
            *(run.job_id, run.recipe_id, RUNS_KEPT),
        )

    async def spending(self) -> Spending:
        limits = self._core.settings.of(JobSettings)
        today = "SELECT total(usd) FROM run_spending WHERE at >= ? AND at < ?"
        spent = await self._core.db.value(today, *self._core.today())
        return Spending(round(spent, 8), limits.job_daily_cap_usd if limits.job_daily_cap_enabled else None)

    async def over_cap(self) -> str:
        """Why no more may be spent today. Empty while more may."""
        spending = await self.spending()
        if spending.cap_usd is None or spending.today_usd < spending.cap_usd:
            return ""
        return f"Jobs have spent about ${spending.today_usd:.2f} today, and the daily cap is ${spending.cap_usd:.2f}."

    async def charge(self, run_id: str, usd: float) -> None:
        db, now = self._core.db, self._core.clock.now()
        await db.write("DELETE FROM run_spending WHERE at < ?", now - _SPENDING_KEPT_SECONDS)
        await db.write("INSERT INTO run_spending VALUES (?, ?)", now, usd)
        await db.write("UPDATE runs SET cost_usd = round(cost_usd + ?, 8) WHERE id = ?", usd, run_id)
        self._core.bus.changed("runs")
