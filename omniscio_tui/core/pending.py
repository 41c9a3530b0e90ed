"""Changes that wait for the owner. What was shown is what runs, and it runs once."""

import hashlib
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, cast

import msgspec

from omniscio_tui.core.bus import Bus
from omniscio_tui.core.clock import Clock
from omniscio_tui.core.database import Database, may_pass
from omniscio_tui.core.operations import Agent, Caller, Operation, Preview
from omniscio_tui.core.table import Table, new_id
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.inbox import PendingAction, PendingStatus

MOST_PENDING = 50
MOST_PENDING_PAID = 10  # of those, the ones that would start paid work


def _fingerprint(basis: object) -> str:
    return hashlib.sha256(msgspec.json.encode(basis, order="deterministic")).hexdigest()


class PendingActions:
    def __init__(self, db: Database, bus: Bus, clock: Clock) -> None:
        self._db, self._bus, self._clock = db, bus, clock
        self.table = Table(
            db, "pending_actions", PendingAction, "pending action", json=("arguments", "details", "result")
        )
        # Called in the transaction that records a draft or an outcome, so that what they store cannot be lost.
        self.when_drafted: list[Callable[[PendingAction], Awaitable[None]]] = []
        self.when_settled: list[Callable[[PendingAction], Awaitable[None]]] = []

    async def recover(self) -> list[PendingAction]:
        """An outside effect that a crash cut off may or may not have happened, so it is never run again."""
        why = "Outcome unknown: Omniscio stopped while this was running."
        cut_off = await self.table.select("WHERE status = 'running'")
        return [await self._settle(action.id, "unknown", why) for action in cut_off]

    async def draft(
        self, operation: Operation, arguments: Mapping[str, Any], preview: Preview, caller: Caller
    ) -> PendingAction:
        async with self._db.transaction():
            waiting = await self.table.select("WHERE status = 'pending' AND agent = ?", caller.agent)
            paid = sum(action.costs_money for action in waiting)
            if len(waiting) >= MOST_PENDING or (preview.costs_money and paid >= MOST_PENDING_PAID):
                raise OmniscioError("Too many requests already wait for the owner's answer.", "limited", retry_after=60)
            self._announce()
            action = await self.table.insert(
                PendingAction(
                    id=new_id("act-"),
                    operation=operation.name,
                    arguments=dict(arguments),
                    title=preview.title,
                    details=tuple(preview.details),
                    costs_money=preview.costs_money,
                    basis=_fingerprint(preview.basis),
                    agent=caller.agent or "",
                    asker=caller.name,
                    session_id=caller.session_id,
                    created_at=self._clock.now(),
                )
            )
            for tell in self.when_drafted:
                await tell(action)
            return action

    async def approve(self, action: PendingAction, operation: Operation) -> PendingAction:
        """Run it. A failure is recorded, then raised."""
        if operation.outside:
            await self._claim(action.id)
        claimed = operation.outside
        try:
            if operation.outside:
                return await self._run(action, operation)
            async with self._db.transaction():
                await self._claim(action.id)
                claimed = True
                return await self._run(action, operation)
        except Exception as error:
            # A change to our own data that the disk refused is undone whole, and waits to be approved again.
            if claimed and (operation.outside or not may_pass(error)):
                reason = error.message if isinstance(error, OmniscioError) else "It failed unexpectedly."
                await self._settle(action.id, "failed", reason)
            raise

    async def reject(self, id: str, reason: str) -> PendingAction:
        async with self._db.transaction():
            await self._claim(id)
            return await self._settle(id, "rejected", reason.strip())

    async def _claim(self, id: str) -> None:
        claim = "UPDATE pending_actions SET status = 'running' WHERE id = ? AND status = 'pending' RETURNING 1"
        if not await self._db.write(claim, id):
            raise OmniscioError(f"That was already answered ({(await self.table.get(id)).status}).", "conflict")
        self._announce()

    async def _run(self, action: PendingAction, operation: Operation) -> PendingAction:
        asker = Caller(cast(Agent, action.agent), action.asker, action.session_id)
        if _fingerprint((await operation.preview(action.arguments, asker)).basis) != action.basis:
            raise OmniscioError("Not done: what it would change has changed since it was asked for.", "conflict")
        return await self._settle(action.id, "done", result=await operation.run(action.arguments, asker))

    async def _settle(self, id: str, status: PendingStatus, outcome: str = "", result: Any = None) -> PendingAction:
        async with self._db.transaction():
            action = await self.table.get(id)
            if action.settled_at is None:  # else another screen's answer came in between
                now = self._clock.now()
                action = await self.table.update(id, status=status, outcome=outcome, result=result, settled_at=now)
                for tell in self.when_settled:
                    await tell(action)
                self._announce()
            return action

    def _announce(self) -> None:
        self._bus.changed("pending")
        self._bus.changed("inbox")
