"""Knows which session asked for a change, and tells it what came of that."""

from contextlib import suppress

from omniscio_tui.claude.launch import Launch
from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.core.operations import Caller
from omniscio_tui.features.sessions import Sessions
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.inbox import PendingAction
from omniscio_tui.model.sessions import Session
from omniscio_tui.model.text import one_line, quote

SESSION_VARIABLE = "OMNISCIO_SESSION_ID"
_VERDICTS = {
    "done": "Approved and done",
    "failed": "Approved, but it failed",
    "rejected": "Rejected",
    "unknown": "Approved",
}


def _outcome(action: PendingAction) -> str:
    return f"{_VERDICTS[action.status]}: {one_line(action.title)}. {action.outcome}".rstrip()


class Askers(Feature):
    """A plain yes or no starts no turn, so it costs nothing: Claude hears of it along with the next message."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._sessions = core.use(Sessions)
        self._sessions.launcher.steps.append(self._name_session)
        self._sessions.parts.briefings.append(self._brief)
        core.pending.when_settled.append(self._tell)

    async def outsider(self, session_id: str) -> Caller:
        """An outside agent that says in which session it runs. The claim grants nothing, and cannot name a helper."""
        clause = "WHERE id = ? AND visibility = 'listed'"
        session = await self._sessions.store.shown.first(clause, session_id) if session_id else None
        if not session or self._sessions.parts.is_helper(session):
            return Caller("outside", "An outside agent")
        return Caller("outside", f"An agent in “{one_line(session.title, 40)}”", session.id)

    async def _name_session(self, session: Session, launch: Launch) -> None:
        launch.env[SESSION_VARIABLE] = session.id

    async def _tell(self, action: PendingAction) -> None:
        session = await self._sessions.store.sessions.first("WHERE id = ? AND deleted_at IS NULL", action.session_id)
        if not session:
            return
        if action.status == "rejected" and action.outcome and not session.hold:
            # A reason is the owner speaking to the agent, which should answer it. Each such turn takes a human's act.
            with suppress(OmniscioError):  # a helper that is turned off takes no message
                await self._sessions.post(session.id, _outcome(action), literal=True)
                return
        failed = action.status in ("failed", "unknown")
        await self._sessions.transcripts.notice(session.id, _outcome(action), failed=failed)

    async def _brief(self, session_id: str) -> str:
        rows = await self.core.db.write(
            "UPDATE pending_actions SET told = 1 WHERE session_id = ? AND settled_at IS NOT NULL AND NOT told"
            " RETURNING *",
            session_id,
        )
        lines = [f"{action.id}: {_outcome(action)}" for action in map(self.core.pending.table.decode, rows)]
        return quote("Omniscio, on what came of the changes that you proposed", "\n".join(lines)) if lines else ""
