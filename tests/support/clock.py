import asyncio
import time
from contextlib import suppress

from omniscio_tui.core.clock import Clock


class FakeClock(Clock):
    """Runs with real time until it is moved; `set` also stops it."""

    def __init__(self):
        self._offset = 0.0
        self._stopped_at = None
        self._moved = asyncio.Event()

    def now(self):
        return time.time() + self._offset if self._stopped_at is None else self._stopped_at

    def set(self, moment):
        self._stopped_at = moment.timestamp() if hasattr(moment, "timestamp") else moment
        self._wake()

    def advance(self, seconds):
        if self._stopped_at is None:
            self._offset += seconds
        else:
            self._stopped_at += seconds
        self._wake()

    def _wake(self):
        self._moved.set()
        self._moved = asyncio.Event()

    async def _nap(self, seconds):
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds if self._stopped_at is None else None):
                await self._moved.wait()
