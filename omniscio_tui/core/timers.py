"""Durable timers. Each calls an operation when it is due, also if that moment passed while we were down."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import Any

from msgspec import Struct

from omniscio_tui.core.bus import Bus
from omniscio_tui.core.clock import Clock
from omniscio_tui.core.database import Database, may_pass
from omniscio_tui.core.operations import OWNER
from omniscio_tui.core.registry import Registry
from omniscio_tui.core.table import Table
from omniscio_tui.core.tasks import Tasks
from omniscio_tui.model.errors import OmniscioError

log = logging.getLogger(__name__)
_STORAGE_RETRY_SECONDS = 5
# As in cron, a clock that goes back by less than this is waited out, so that nothing runs twice.
_SET_BACK_SECONDS = 3 * 3600


class Timer(Struct):
    id: str
    due: float
    operation: str
    arguments: dict[str, Any]
    set_at: float


class TimerFailed(Struct):
    timer: Timer
    reason: str


class Timers:
    def __init__(self, db: Database, registry: Registry, bus: Bus, clock: Clock, tasks: Tasks) -> None:
        self._db, self._registry, self._bus, self._clock, self._tasks = db, registry, bus, clock, tasks
        self.table = Table(db, "timers", Timer, "timer", json=("arguments",))
        self._look_again = asyncio.Event()
        # By the operation of a repeating timer: sets it anew, given its key, once the clock has been set back.
        self.when_set_back: dict[str, Callable[[str], Awaitable[object]]] = {}

    async def set(self, key: str, due: float, operation: str, /, **arguments: Any) -> None:
        """Set the timer named `key`, replacing any of that name. A repeating one is set again by its operation."""
        async with self._db.transaction():
            await self.table.delete(key)
            await self.table.insert(Timer(key, due, operation, arguments, self._clock.now()))
            self._db.after_commit(self._look_again.set)

    async def cancel(self, key: str) -> None:
        await self.table.delete(key)

    async def run(self) -> None:
        while not self._db.damage:
            self._look_again.clear()
            try:
                timer = await self.table.first("ORDER BY due")
                await (self._fire(timer) if timer and timer.due <= self._clock.now() else self._wait(timer))
            except Exception:
                log.exception("A timer could not be fired, and will be tried again")
                await asyncio.sleep(_STORAGE_RETRY_SECONDS)

    async def _wait(self, timer: Timer | None) -> None:
        async def ring(due: float) -> None:
            await self._clock.sleep_until(due, unless_before=earliest)
            self._look_again.set()

        earliest = (await self._db.value("SELECT max(set_at) FROM timers") or 0) - _SET_BACK_SECONDS
        if self._clock.now() < earliest:
            await self._follow_clock_back()
            return
        alarm = self._tasks.spawn(ring(timer.due)) if timer else None
        await self._look_again.wait()
        if alarm:
            alarm.cancel()

    async def _follow_clock_back(self) -> None:
        """A repeat that was worked out while the clock ran ahead would wait for that time to come again."""
        async with self._db.transaction():
            now = self._clock.now()
            for timer in await self.table.select("WHERE set_at > ?", now):
                await self.table.update(timer.id, set_at=now)
                if set_anew := self.when_set_back.get(timer.operation):
                    await set_anew(timer.id)

    async def _fire(self, timer: Timer) -> None:
        outside = None
        try:
            async with self._db.transaction():
                if not await self._claim(timer):
                    return
                if outside := self._registry.get(timer.operation).outside:
                    self._db.after_commit(lambda: self._tasks.spawn(self._call_outside(timer)))
                else:
                    await self._registry.call(timer.operation, timer.arguments, OWNER)
        except OmniscioError as error:
            if may_pass(error):
                raise
            async with self._db.transaction():
                await self._claim(timer)
                self._report(timer, error, called=outside is not None)

    async def _claim(self, timer: Timer) -> bool:
        """False if it has been cancelled or set anew since it was read."""
        return await self.table.first("WHERE id = ?", timer.id) == timer and await self.table.delete(timer.id)

    async def _call_outside(self, timer: Timer) -> None:
        try:
            await self._registry.call(timer.operation, timer.arguments, OWNER)
        except OmniscioError as error:
            self._report(timer, error, called=True)

    def _report(self, timer: Timer, error: OmniscioError, *, called: bool) -> None:
        if not (called and error.code == "not_found"):  # else what it was for has been deleted since
            self._bus.publish(TimerFailed(timer, error.message))
