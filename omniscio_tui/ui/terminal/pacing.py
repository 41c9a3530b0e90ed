"""When a frame is laid out and drawn. Every private hook for that is in this module.

Opening a page sets off a chain of messages and a call or two to the service, and Textual would lay out and draw after
each. Those frames are only a flicker, and were much of the cost. So a frame waits, briefly, for what is under way.
"""

import asyncio
from collections.abc import Callable, Iterable
from typing import Any

import textual.screen
from textual.app import App
from textual.screen import Screen

# This only caps the rate: a frame is drawn when something changed. At Textual's 60 a key could wait 16 ms.
textual.screen.UPDATE_PERIOD = 1 / 240  # type: ignore[misc]
LONGEST_WAIT = 0.05
_update, _draw = Screen._on_timer_update, Screen._compositor_refresh
_run_callbacks = Screen._invoke_and_clear_callbacks


class PacedApp(App[None]):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.has_drawn = False
        self._next_frame: asyncio.Task[None] | None = None
        self._chores: dict[Callable[[], object], None] = {}
        self._slow_answers: set[asyncio.Future[Any]] = set()

    def answers_due(self) -> Iterable[asyncio.Future[Any]]:
        """What has been asked for, and will probably change the picture."""
        return ()

    def before_frame(self, chore: Callable[[], object]) -> None:
        """Call something once before the next frame, however often it is asked for."""
        if self._wait_for_frame(self.screen):
            self._chores[chore] = None
        else:
            chore()

    def _wait_for_frame(self, screen: Screen[Any]) -> bool:
        """Whether a frame is now on its way. The first never waits, nor does one that no terminal shows."""
        if self.is_headless or not (self.has_drawn and self._running) or screen is not self.screen:
            return False
        self._next_frame = self._next_frame or asyncio.create_task(self._draw_when_settled())
        return True

    async def _draw_when_settled(self) -> None:
        try:
            await self._settle()
            if self._running:
                self._do_chores()
                _update(screen := self.screen)
                if self._batch_count:  # its end asks for a frame only if something is dirty
                    screen._dirty_widgets.add(screen)
                else:
                    _draw(screen)
                screen.check_idle()
        except Exception as error:
            self._handle_exception(error)
        finally:
            self._next_frame = None

    async def _settle(self) -> None:
        loop = asyncio.get_running_loop()
        deadline = loop.time() + LONGEST_WAIT
        while self._running and (left := deadline - loop.time()) > 0:
            if loop._ready:  # type: ignore[attr-defined]
                await asyncio.sleep(0)
            elif answers := {each for each in self.answers_due() if not each.done()} - self._slow_answers:
                await asyncio.wait(answers, timeout=left, return_when=asyncio.FIRST_COMPLETED)
            elif self._chores:
                self._do_chores()
            elif not self._lay_out():
                return
        self._slow_answers = set(self.answers_due())  # a long call holds up one frame, not all of them

    def _lay_out(self) -> bool:
        """Whether there was a layout to do."""
        if due := self.screen._layout_required and not self._batch_count:
            _update(self.screen)
        return due

    def _do_chores(self) -> None:
        chores, self._chores = self._chores, {}
        for chore in chores:
            chore()


def _waits(screen: Screen[Any]) -> bool:
    return isinstance(screen.app, PacedApp) and screen.app._wait_for_frame(screen)


def _update_later(screen: Screen[Any]) -> None:
    if _waits(screen):
        screen._update_timer.pause()
    else:
        _update(screen)


def _draw_later(screen: Screen[Any]) -> None:
    if _waits(screen):
        screen._compositor.update_widgets(screen._dirty_widgets)
        screen._dirty_widgets.clear()
    else:
        _draw(screen)


async def _run_callbacks_later(screen: Screen[Any]) -> None:
    """What `call_after_refresh` put off still comes after the frame."""
    if not getattr(screen.app, "_next_frame", None):
        await _run_callbacks(screen)


Screen._on_timer_update = _update_later  # type: ignore[assignment]
Screen._compositor_refresh = _draw_later  # type: ignore[assignment]
Screen._invoke_and_clear_callbacks = _run_callbacks_later  # type: ignore[assignment]
