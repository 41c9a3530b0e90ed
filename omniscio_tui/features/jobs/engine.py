"""Carries runs forward. Each move is one transaction, so a run can be taken up again after any restart."""

import asyncio
import sqlite3
from contextlib import suppress

from omniscio_tui.core.database import storage_error
from omniscio_tui.core.feature import Core
from omniscio_tui.core.operations import Caller, Preview
from omniscio_tui.core.table import new_id
from omniscio_tui.core.tasks import cancel
from omniscio_tui.features.inbox import Notices
from omniscio_tui.features.jobs.endings import Endings
from omniscio_tui.features.jobs.events import RunEnded
from omniscio_tui.features.jobs.plans import Plan, Planner, allowance_details, change_of_payer
from omniscio_tui.features.jobs.settings import JobSettings
from omniscio_tui.features.jobs.store import Store
from omniscio_tui.features.jobs.turns import Turns
from omniscio_tui.features.sessions import Sessions
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.inbox import Detail
from omniscio_tui.model.jobs import PostToInbox, Run, RunStatus, RunStep, StepStatus
from omniscio_tui.model.sessions import Project
from omniscio_tui.model.text import clean, one_line

_OUTPUT_KEPT = 8000
_OPEN = ("pending", "approval", "running", "waiting")


class Engine:
    """Call its methods inside a transaction."""

    def __init__(self, core: Core) -> None:
        self._core, self._sessions, self.store = core, core.use(Sessions), Store(core)
        self.planner, self.turns = Planner(core, self.store), Turns(core, self.store)
        self.endings, self._notices = Endings(core, self.store), core.use(Notices)
        self.commands: dict[str, asyncio.Task[None]] = {}  # by step

    async def begin(self, run: Run, plan: Plan, context: str = "") -> Run:
        """Store a run with its steps as they are now, and start it unless one of the same job is under way."""
        run.project_id = plan.project.id if plan.project else plan.session.project_id if plan.session else ""
        run.allowance, run.payer, run.step_count = plan.allowance, plan.paid_by, len(plan.steps)
        if plan.recipe:
            run.recipe_id, run.mode = plan.recipe.id, plan.recipe.mode
        await self.store.runs.insert(run)
        await self.store.steps.insert_many(
            RunStep(
                id=new_id("step-"),
                run_id=run.id,
                position=position,
                title=plan.effect.title if isinstance(plan.effect, PostToInbox) else one_line(step.prompt, 100),
                approval=step.approval,
                session_id=plan.session.id if plan.session else "",
                text=step.prompt,
                context=context,
            )
            for position, step in enumerate(plan.steps)
        )
        self._core.bus.changed("runs")
        await (self._start_next(run.job_id) if run.job_id else self.advance(run.id))
        return await self.store.runs.get(run.id)

    async def refuse(self, run: Run, status: RunStatus, outcome: str, *, stops_job: bool = False) -> Run:
        """Record a run that never began."""
        await self.store.runs.insert(run)
        return await self.end(run.id, status, outcome, stops_job=stops_job)

    async def _start_next(self, job_id: str) -> None:
        if (runs := await self.store.open_runs(job_id)) and runs[0].status == "queued":
            await self.advance(runs[0].id)

    async def advance(self, run_id: str) -> None:
        """Start whichever steps are ready, or end the run if none is left."""
        run, steps = await self.store.runs.get(run_id), await self.store.steps_of(run_id)
        if run.ended_at is not None:
            return
        left = [step for step in steps if step.status in _OPEN]
        broken = next((step for step in steps if step.status in ("failed", "stopped")), None)
        if broken and not (left and run.mode == "parallel"):
            outcome = f"Step {broken.position + 1}: " * (len(steps) > 1) + (broken.answer or "").partition("\n\n")[0]
            await self.end(run_id, "failed" if broken.status == "failed" else "stopped", outcome)
        elif not left:
            await self.end(run_id, "done")
        elif step := next((s for s in (left if run.mode == "parallel" else left[:1]) if s.status == "pending"), None):
            if run.is_paid and (why := await self.store.over_cap()):
                await self.end(run_id, "stopped", why, stops_job=True)
                return
            try:
                await self._start(run, step, steps[step.position - 1] if step.position else None)
            except OmniscioError as error:
                await self.store.update_step(step.id, status="failed", answer=error.message)
            await self.advance(run_id)
        else:
            waits = any(step.status in ("approval", "waiting") for step in left)
            done = sum(step.status == "done" for step in steps)
            await self.store.update_run(run_id, status="waiting" if waits else "running", steps_done=done)

    async def finish(self, step: RunStep, status: StepStatus, answer: str) -> None:
        await self.store.update_step(step.id, status=status, answer=answer)
        await self.advance(step.run_id)

    async def _start(self, run: Run, step: RunStep, previous: RunStep | None) -> None:
        if run.kind == "inbox":
            body = f"{step.text}\n\n{run.reason if run.cause or run.late else ''}".strip()
            await self._notices.post(step.title, body, key=run.id, sender=run.name)
            await self.store.update_step(step.id, status="done")
            return
        project = await self.planner.project(run.project_id)
        if run.kind == "command":
            await self.store.update_step(step.id, status="running")
            self._core.db.after_commit(lambda: self._spawn_command(step, project))
        elif step.approval:
            await self._ask(run, step, previous, project)
        else:
            await self.turns.send(run, step, previous, project)

    async def _ask(self, run: Run, step: RunStep, previous: RunStep | None, project: Project) -> None:
        details = [Detail("Prompt", step.text), Detail("Project", project.name)]
        details += [Detail("Paid by", (await self.planner.payer(project)).label), *allowance_details(run.allowance)]
        if previous and previous.answer and run.mode != "parallel":
            details.append(Detail("Last answer", previous.answer))
            await self._sessions.update(previous.session_id, unread=False)  # the card shows it
        card = Preview(f"Go on with step {step.position + 1} of {run.step_count}", details, costs_money=True)
        operation = self._core.registry.get("run.continue")
        action = await self._core.pending.draft(operation, {"step": step.id}, card, Caller(name=run.name))
        await self.store.update_step(step.id, status="approval", action_id=action.id)

    def _spawn_command(self, step: RunStep, project: Project) -> None:
        self.commands[step.id] = task = self._core.tasks.spawn(self._run_command(step, project))
        task.add_done_callback(lambda _: self.commands.pop(step.id))

    async def _run_command(self, step: RunStep, project: Project) -> None:
        status: StepStatus = "failed"
        try:
            host = self._core.hosts.get(project.host)
            environment = await host.project_environment(project.path)
            timeout = self._core.settings.of(JobSettings).job_command_minutes * 60
            done = await host.run(["sh", "-c", step.text], project.path, env=environment, timeout=timeout)
            answer = clean(self._core.secrets.redact(done.output + done.errors)[-_OUTPUT_KEPT:]).strip()
            if done.status:
                answer = f"The command ended with status {done.status}.\n\n{answer}".strip()
            else:
                status = "done"
        except OmniscioError as error:
            answer = error.message
        except sqlite3.Error as error:  # no process starts unless it can be recorded
            answer = storage_error(error).message

        async def store() -> None:
            if await self.store.steps.count("WHERE id = ? AND status = 'running'", step.id):
                await self.finish(step, status, answer)

        await self._sessions.parts.insist(store)

    async def end(self, run_id: str, status: RunStatus, outcome: str = "", *, stops_job: bool = False) -> Run:
        """End a run, and whatever of it is still going on."""
        if (run := await self.store.runs.get(run_id)).ended_at is not None:
            return run
        steps = await self.store.steps_of(run_id)
        under_way = [step for step in steps if step.status in _OPEN[1:] and await self._close(step, outcome)]
        done, now = sum(step.status == "done" for step in steps), self._core.clock.now()
        run = await self.store.update_run(run_id, status=status, outcome=outcome, steps_done=done, ended_at=now)
        await self.endings.account_for(run, stops_job=stops_job)
        await self.store.forget_old_runs(run)
        if under_way:
            self._core.db.after_commit(lambda: self._core.tasks.spawn(self._halt(run, under_way)))
        else:
            await self._after(run)
        return run

    async def _close(self, step: RunStep, why: str) -> bool:
        """True if the step has a process to halt."""
        await self.store.update_step(step.id, status="stopped")
        if step.status == "approval":
            if (await self._core.pending.table.get(step.action_id)).status == "pending":
                await self._core.pending.reject(step.action_id, why)
            return False
        return await self.turns.withdraw(step) if step.message_id else step.id in self.commands

    async def _halt(self, run: Run, steps: list[RunStep]) -> None:
        await cancel(*(self.commands.get(step.id) for step in steps))
        await asyncio.gather(*(self.turns.halt(step, run.outcome) for step in steps if step.message_id))
        async with self._core.db.transaction():
            await self._after(await self.store.runs.first("WHERE id = ?", run.id) or run)
            await self.turns.share_out()

    async def _after(self, run: Run) -> None:
        self._core.bus.publish(RunEnded(run))
        if run.job_id:
            await self._start_next(run.job_id)

    async def check_payer(self, run: Run) -> None:
        """A service that was started again may have other credentials than the one that began the run."""
        store, first = self._sessions.store, (await self.store.steps_of(run.id))[0]
        session = await store.sessions.first("WHERE id = ?", first.session_id)
        with suppress(OmniscioError):  # with no credentials to be had, its next turn fails and says why
            payer = await self.planner.payer(session or await store.projects.get(run.project_id))
            if why := change_of_payer(run.payer, payer):
                await self.end(run.id, "stopped", why, stops_job=True)

    async def enforce_cap(self) -> None:
        if why := await self.store.over_cap():
            for run in await self.store.runs.select("WHERE ended_at IS NULL AND status != 'queued'"):
                if run.is_paid:
                    await self.end(run.id, "stopped", why, stops_job=True)
