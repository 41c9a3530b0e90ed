"""Follows the sessions that steps run in, and says which turns are events for automations."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

import msgspec

from omniscio_tui.core.feature import Core
from omniscio_tui.features.jobs import causes
from omniscio_tui.features.jobs.engine import Engine
from omniscio_tui.features.jobs.events import SessionEvent
from omniscio_tui.features.jobs.store import IN_SESSION
from omniscio_tui.features.sessions import Sessions, StatusChanged, TurnEnded
from omniscio_tui.model.jobs import RunStep, StepStatus, TriggerEvent
from omniscio_tui.model.sessions import WORKING, Session

_ASKING = ("permission", "question", "plan", "stalled")
_RESULTS: dict[str, StepStatus] = {"done": "done", "failed": "failed", "stopped": "stopped"}


@dataclass(frozen=True)
class _News:
    """A turn has ended, or else the session has asked for the owner."""

    ended: TurnEnded | None = None
    asking: Session | None = None


class Follower:
    def __init__(self, core: Core, engine: Engine) -> None:
        self._core, self._engine, self._store, self._turns = core, engine, engine.store, engine.turns
        self._sessions = core.use(Sessions)
        self.live = False  # a turn that the service's own stop cuts off has not ended
        # Called in the transaction that forgets the news, so that each event reaches them exactly once.
        self.listeners: list[Callable[[SessionEvent], Awaitable[None]]] = []
        self._sessions.store.followers.append(self._keep)
        core.bus.subscribe(StatusChanged, lambda event: self._status_changed(event.session) if self.live else None)

    async def _keep(self, event: StatusChanged | TurnEnded) -> None:
        if event.session.visibility != "listed":  # it has no steps, and sets nothing off
            return
        if isinstance(event, TurnEnded) and (self.live or event.outcome == "done"):
            news = _News(ended=event)
        elif isinstance(event, StatusChanged) and event.session.reason in _ASKING:
            news = _News(asking=event.session)
        else:
            return
        db, insert = self._core.db, "INSERT INTO session_news (news) VALUES (?) RETURNING serial"
        [(serial,)] = await db.write(insert, msgspec.json.encode(news))
        if self.live:
            db.after_commit(lambda: self._core.tasks.spawn(self._sessions.parts.insist(partial(self._take, serial))))

    async def _take(self, serial: int) -> None:
        for (stored,) in await self._core.db.write("DELETE FROM session_news WHERE serial = ? RETURNING news", serial):
            news = msgspec.json.decode(stored, type=_News)
            if news.ended:
                await self._turn_ended(news.ended)
            elif session := news.asking:
                behind = await causes.of_session(self._core, session)
                await self._tell(SessionEvent("needs_you", session, session.detail, behind))

    async def _tell(self, event: SessionEvent) -> None:
        for listen in self.listeners:
            await listen(event)

    async def take_up(self) -> None:
        """After a restart: catch up with turns that ended unheard, and carry on with those that were cut off."""
        for (serial,) in await self._core.db.rows("SELECT serial FROM session_news ORDER BY serial"):
            await self._take(serial)
        for step in await self._store.steps.select(f"WHERE {IN_SESSION}"):
            session = await self._sessions.store.sessions.first("WHERE id = ?", step.session_id)
            ended = None
            if session and not (session.hold or session.deleted_at) and session.status not in WORKING:
                if session.problem == "interrupted":
                    await self._turns.count_cost(step, session, begun=await self._turns.has_begun(step))
                    if not await self._store.over_cap():
                        await self._sessions.resume(session.id)
                elif session.problem:
                    ended = TurnEnded(session, "failed", session.detail)
                elif last := await self._sessions.transcripts.last(session.id, "assistant"):
                    ended = TurnEnded(session, "done", last.text)
            await self._look(step.id, ended)

    async def _steps_in(self, session: Session) -> list[RunStep]:
        return await self._store.steps.select(f"WHERE session_id = ? AND {IN_SESSION}", session.id)

    async def _turn_ended(self, ended: TurnEnded) -> None:
        session = ended.session
        behind, steps = await causes.of_session(self._core, session), await self._steps_in(session)
        goes_on = [await self._look(step.id, ended) for step in steps]
        if steps:
            await self._engine.enforce_cap()
        if not any(goes_on) and ended.outcome != "stopped" and not (ended.outcome == "done" and session.tasks):
            event: TriggerEvent = "finished" if ended.outcome == "done" else "failed"
            await self._tell(SessionEvent(event, session, ended.text, behind))

    async def _status_changed(self, session: Session) -> None:
        async with self._core.db.transaction():
            for step in await self._steps_in(session):
                await self._look(step.id, None)

    async def _look(self, step_id: str, ended: TurnEnded | None) -> bool:
        """Bring a step into line with its session. True if a turn ended and the run has more to do in that session."""
        if not (step := await self._store.steps.first(f"WHERE id = ? AND {IN_SESSION}", step_id)):
            return False
        session = await self._sessions.store.sessions.first("WHERE id = ?", step.session_id)
        begun = await self._turns.has_begun(step)
        if session:
            await self._turns.count_cost(step, session, begun=begun)
        if not session or session.deleted_at or session.hold == "archived":
            await self._engine.end(step.run_id, "stopped", "Its session was archived or deleted.")
        elif not begun and not await self._turns.is_queued(step):
            await self._engine.finish(step, "stopped", "Its message was taken out of the queue.")
        elif ended and begun and not session.hold:
            return await self._after_turn(step, session, ended)
        elif step.answer is not None and (session.status == "idle" or session.reason == "reply"):
            await self._engine.finish(step, "done", step.answer)
        else:
            held_up = session.status not in WORKING and session.reason != "reply" and session.status != "idle"
            await self._set(step, "waiting" if held_up or step.answer is not None else "running")
        return False

    async def _after_turn(self, step: RunStep, session: Session, ended: TurnEnded) -> bool:
        self._turns.renew_child(session)
        if ended.outcome == "failed" and self._turns.spent_its_share(ended.text):
            await self._turns.share_out()
            return True
        if ended.outcome == "done" and session.tasks:  # its real answer comes when the background work is over
            await self._store.update_step(step.id, answer=ended.text)
            await self._set(step, "waiting")
            return True
        await self._engine.finish(
            step, _RESULTS[ended.outcome], ended.text or "It was interrupted." * (ended.outcome == "stopped")
        )
        await self._turns.share_out()  # what it did not spend is free again
        run = await self._store.runs.get(step.run_id)
        return run.mode == "one_session" and run.ended_at is None

    async def _set(self, step: RunStep, status: StepStatus) -> None:
        if step.status != status:
            await self._store.update_step(step.id, status=status)
            await self._engine.advance(step.run_id)
