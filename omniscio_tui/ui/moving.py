"""The lock that is held while what has the focus is replaced."""

import asyncio
from collections.abc import Callable
from typing import Literal

_WIDGET_TASK = "message pump"  # how Textual's name for a widget's task starts
SLOW_SECONDS = 0.5


class Moving(asyncio.Lock):
    """Keys wait for it. A wait that could last for ever is refused every time, not only when it is unlucky."""

    _holder: asyncio.Task[object] | None = None
    _watch: asyncio.TimerHandle
    is_slow = False  # it has been held for long enough to be noticed
    on_slow: Callable[[], object] | None = None  # called when that changes

    @property
    def is_mine(self) -> bool:
        """Whether the running task holds it."""
        return self.locked() and asyncio.current_task() is self._holder

    async def acquire(self) -> Literal[True]:
        task = asyncio.current_task()
        if task and task.get_name().startswith(_WIDGET_TASK):
            # The holder may be waiting for this very widget to close, which it cannot while its handler waits.
            raise RuntimeError("A widget's message handler may not wait for app.moving: use app.attempt.")
        if self.is_mine:
            raise RuntimeError("This task holds app.moving already.")
        await super().acquire()
        self._holder = task
        self._watch = asyncio.get_running_loop().call_later(SLOW_SECONDS, self._set_slow, True)
        return True

    def release(self) -> None:
        super().release()
        self._watch.cancel()
        if self.is_slow:
            self._set_slow(False)

    def _set_slow(self, is_slow: bool) -> None:
        self.is_slow = is_slow
        if self.on_slow:
            self.on_slow()
