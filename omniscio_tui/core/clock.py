"""The service's source of time. Tests put in one that they can move."""

import asyncio
import time

# The event loop's clock stops while the machine sleeps, so long waits look at the wall clock again.
_LONGEST_NAP = 30
_SET_BACK_SECONDS = 60


class Clock:
    def now(self) -> float:
        return time.time()

    async def sleep_until(self, moment: float, *, unless_before: float | None = None) -> None:
        """It also ends if the clock is set back past `unless_before`, by default a minute before it began."""
        earliest = self.now() - _SET_BACK_SECONDS if unless_before is None else unless_before
        while earliest <= (now := self.now()) < moment:
            await self._nap(moment - now)

    async def _nap(self, seconds: float) -> None:
        await asyncio.sleep(min(seconds, _LONGEST_NAP))
