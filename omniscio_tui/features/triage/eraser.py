"""Removes our copy of a deleted session, once the time for changing one's mind is over."""

from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.core.operations import OWNER, Kind, operation
from omniscio_tui.features.inbox.inbox import Ids
from omniscio_tui.features.search import SessionSearch
from omniscio_tui.features.sessions import Sessions
from omniscio_tui.features.triage.batches import Batches
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.sessions import Session
from omniscio_tui.model.triage import DAYS_UNTIL_ERASED

SECONDS_UNTIL_ERASED = DAYS_UNTIL_ERASED * 86400
_AT_ONE_FIRING = 10  # the timer is set again for the rest, so other writers get their turn


class Eraser(Feature):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._table, self._batches = core.use(Sessions).store.sessions, core.use(Batches)
        self._index = core.use(SessionSearch).index

    async def set_timer(self) -> None:
        async with self.core.db.transaction():
            if first := await self.core.db.value("SELECT min(deleted_at) FROM sessions WHERE deleted_at IS NOT NULL"):
                await self.core.timers.set("erase", first + SECONDS_UNTIL_ERASED, "session.erase_due")

    @operation("session.erase_due", Kind.OWNER)
    async def erase_due(self) -> None:
        """Erase the deleted sessions whose time is up."""
        latest = self.core.clock.now() - SECONDS_UNTIL_ERASED
        for session in await self._table.select("WHERE deleted_at <= ? LIMIT ?", latest, _AT_ONE_FIRING):
            await self._erase(session)
        await self.set_timer()

    @operation("session.erase", Kind.OWNER)
    async def erase(self, ids: Ids) -> None:
        """Erase deleted sessions now. This cannot be undone."""
        sessions = await self._batches.find(ids, OWNER, deleted_too=True)
        if not all(session.deleted_at for session in sessions):
            raise OmniscioError("Only a deleted session can be erased.", "conflict")
        for session in sessions:
            await self._erase(session)

    async def _erase(self, session: Session) -> None:
        db = self.core.db
        async with db.transaction():
            await db.write(
                "INSERT OR IGNORE INTO erased_conversations SELECT claude_id FROM conversations WHERE session_id = ?",
                session.id,
            )
            await self._table.delete(session.id)
            db.after_commit(self._index.catch_up)  # it holds a copy of each message
            self.core.bus.changed("shelves")
