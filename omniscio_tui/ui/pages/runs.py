"""Past and current runs, with each step's answer."""

from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.jobs import Run, RunDetail
from omniscio_tui.ui.app import Omniscio
from omniscio_tui.ui.jobs import looks
from omniscio_tui.ui.jobs.live import Answer, LivePage
from omniscio_tui.ui.kit.picker import choose
from omniscio_tui.ui.kit.rows import Row
from omniscio_tui.ui.kit.times import full_time, short_time
from omniscio_tui.ui.kit.words import MUTED, Words, joined

_ANSWER_LIMIT = 8000


class RunsPage(LivePage[Run]):
    scope = "runs"
    title, operation, kind, topics = "Runs", "run.list", Run, ("runs",)
    empty, empty_action = "Nothing has run yet. Cron jobs, automations and recipes leave their runs here.", "runs.new"

    def __init__(self, of: str, name: str, back: str, select: str) -> None:
        super().__init__("runs", select=select, of=of, limit=500)
        self.title, self._back = f"Runs of “{name}”" if name else self.title, back
        if back:
            self.empty, self.empty_action = "It has not run yet. Go back to it, and then:", "jobs.run"

    def row(self, item: Run) -> Row[Run]:
        started = short_time(item.started_at, self.app.store.time_zone)
        return Row(item.id, [item.name, (started, MUTED)], item, looks.run_facts(item))

    async def describe(self, item: Run) -> list[Words | Answer]:
        found = await self.app.link.fetch(RunDetail, "run.get", id=item.id)
        run, started = found.run, full_time(found.run.started_at, self.app.store.time_zone)
        about: list[Words] = [looks.run_facts(run), run.outcome, (run.reason, MUTED), (f"Started {started}\n", MUTED)]
        parts: list[Words | Answer] = [joined([(run.name, "bold"), *about], "\n")]
        for step in found.steps:
            answer = step.answer or ""
            shown, rest = answer[:_ANSWER_LIMIT], "… The rest is in the session." * (len(answer) > _ANSWER_LIMIT)
            parts += [looks.progress_lines([step]), Answer(shown + rest) if run.is_paid and shown else (shown, MUTED)]
        return parts

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        run = self.current
        applies = {"open": bool(run and run.is_paid), "stop": bool(run and run.ended_at is None), "new": not self._back}
        return applies.get(action, super().check_action(action, parameters))

    def go_back(self) -> bool:
        if not (handled := super().go_back()) and self._back:
            self.app.attempt(self.app.open_page, self._back, select=self.arguments["of"])
        return handled or bool(self._back)

    async def action_new(self) -> None:
        app = self.app
        await app.open_page("cron")
        app.keys.run("jobs.new")

    async def action_open(self) -> None:
        if not self.current:
            return
        steps = (await self.app.link.fetch(RunDetail, "run.get", id=self.current.id)).steps
        if not (labels := {step.session_id: f"{step.position + 1}. {step.title}" for step in steps if step.session_id}):
            raise OmniscioError("This run has no session.")
        if chosen := next(iter(labels)) if len(labels) == 1 else await choose(self.app, "Which step?", labels):
            await self.app.open_session(chosen)

    async def action_stop(self) -> None:
        if self.current:
            await self.app.link.call("run.stop", id=self.current.id)


def build(app: Omniscio, of: str = "", name: str = "", back: str = "", select: str = "") -> RunsPage:
    return RunsPage(of, name, back, select)
