"""Hiding sessions and other inbox rows until a time. One timer stands for whichever is due first."""

from collections.abc import Sequence

import msgspec

from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.core.operations import OWNER, Caller, Kind, Preview, operation, preview
from omniscio_tui.features.inbox import Inbox, SessionSource
from omniscio_tui.features.inbox.inbox import Ids, described, may_see
from omniscio_tui.features.sessions import Sessions
from omniscio_tui.features.triage.batches import Batches
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.inbox import Detail, InboxRow
from omniscio_tui.model.sessions import Session
from omniscio_tui.model.triage import Shelved, named
from omniscio_tui.model.when import When, exact, resolve

_FIRST_DUE = """SELECT min(due) FROM (
    SELECT min(snoozed_until) AS due FROM sessions WHERE snoozed_until IS NOT NULL
    UNION ALL SELECT min(until) FROM snoozed_rows)"""


class Snoozes(Feature):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._sessions, self._inbox, self._batches = core.use(Sessions), core.use(Inbox), core.use(Batches)
        core.pending.when_settled.append(lambda action: self._inbox.forget_snooze(action.id))

    async def set_timer(self) -> None:
        async with self.core.db.transaction():
            if due := await self.core.db.value(_FIRST_DUE):
                await self.core.timers.set("snooze", due, "inbox.wake")
            self.core.bus.changed("inbox")
            self.core.bus.changed("shelves")

    async def rows(self, caller: Caller) -> list[Shelved]:
        """What is snoozed, apart from sessions."""
        return [
            Shelved(id=row.id, shelf="snoozed", title=row.title, sender=row.sender, at=until, is_session=False)
            for row, until in await self._snoozed_rows(caller)
        ]

    async def _snoozed_rows(self, caller: Caller) -> list[tuple[InboxRow, float]]:
        stored = await self.core.db.rows("SELECT row, until FROM snoozed_rows WHERE row != ''")
        rows = [(msgspec.json.decode(row, type=InboxRow), until) for row, until in stored]
        return [(row, until) for row, until in rows if may_see(caller, row)]

    async def _find(self, ids: Sequence[str], caller: Caller) -> tuple[list[Session], list[InboxRow]]:
        of_sessions = {id: None for id in ids if isinstance(self._inbox.source_of(id), SessionSource)}
        others = [id for id in ids if id not in of_sessions]
        snoozed = [row for row, _ in await self._snoozed_rows(caller)]
        return await self._batches.find(list(of_sessions), caller), await self._inbox.find(others, caller, snoozed)

    async def _preview(self, ids: list[str], caller: Caller) -> tuple[str, Detail]:
        sessions, rows = await self._find(ids, caller)
        what = named([each.title for each in sessions] + [each.title for each in rows], "item" if rows else "session")
        return what, Detail("Which", "\n".join([*await self._batches.describe(sessions), *map(described, rows)]))

    @operation("inbox.snooze", Kind.CHANGE)
    async def snooze(self, ids: Ids, when: str, caller: Caller = OWNER) -> When:
        """Snooze sessions or inbox rows: hide them until a time, such as "tomorrow 9am" or "in 2h". Work goes on."""
        until = resolve(when, self.core.clock.now(), self.core.settings.zone)
        async with self.core.db.transaction():
            sessions, rows = await self._find(ids, caller)
            if archived := [session.title for session in sessions if session.hold == "archived"]:
                raise OmniscioError(f"Restore {named(archived)} first: what is archived cannot be snoozed.", "conflict")
            await self._batches.change(sessions, snoozed_until=until.at)
            await self.core.db.write_many(
                "INSERT OR REPLACE INTO snoozed_rows VALUES (?, ?, ?)",
                [(row.id, until.at, msgspec.json.encode(row).decode()) for row in rows],
            )
            await self.set_timer()
        return until

    @preview("inbox.snooze")
    async def _preview_snooze(self, ids: list[str], when: str, caller: Caller) -> Preview:
        until = resolve(when, self.core.clock.now(), self.core.settings.zone)
        what, which = await self._preview(ids, caller)
        details = [which, Detail("Back in the inbox", until.words)]
        return Preview(f"Snooze {what}", details, arguments={"when": exact(until.at)})

    @operation("inbox.unsnooze", Kind.CHANGE)
    async def unsnooze(self, ids: Ids, caller: Caller = OWNER) -> None:
        """Bring back snoozed sessions or inbox rows now."""
        async with self.core.db.transaction():
            sessions, rows = await self._find(ids, caller)
            await self._batches.change(sessions, snoozed_until=None)
            for row in rows:
                await self._inbox.forget_snooze(row.id)
            self._inbox.returned_by_hand([row.id for row in rows])
            await self.set_timer()

    @preview("inbox.unsnooze")
    async def _preview_unsnooze(self, ids: list[str], caller: Caller) -> Preview:
        what, which = await self._preview(ids, caller)
        return Preview(f"End the snooze of {what}", [which])

    @operation("inbox.wake", Kind.OWNER)
    async def wake(self) -> None:
        """Bring back what has been snoozed for long enough."""
        now = self.core.clock.now()
        async with self.core.db.transaction():
            for session in await self._sessions.store.sessions.select("WHERE snoozed_until <= ?", now):
                # Unread, so that one that needs nothing still shows in the inbox: a snooze is a reminder.
                await self._sessions.update(session.id, snoozed_until=None, unread=True, updated_at=now)
            for (id,) in await self.core.db.write("DELETE FROM snoozed_rows WHERE until <= ? RETURNING id", now):
                await self._inbox.source_of(id).woke(id)
            await self.set_timer()
