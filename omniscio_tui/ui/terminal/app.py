"""The base class of the app: Textual, with our own way of reading from and writing to the terminal."""

import asyncio
import gc
import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from textual import events
from textual.geometry import Offset

from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.ui.terminal import sequences
from omniscio_tui.ui.terminal.driver import TerminalDriver
from omniscio_tui.ui.terminal.editor import Editor
from omniscio_tui.ui.terminal.output import ShadowedApp

# Python's 700 collects several times a frame, and promotes objects that were about to be freed.
# A key waits for a collection, so the middle generation is kept small, and the oldest is seldom looked at.
_COLLECTION_THRESHOLDS = (8_000, 1, 20)
# While a thread loads a lexer, a key waits this long after each system call. Python's own is 5 ms.
_THREAD_TURN_SECONDS = 0.0005


class TerminalApp(ShadowedApp):
    def __init__(self, **options: Any) -> None:
        super().__init__(driver_class=TerminalDriver, **options)
        self.animation_level = "none"
        self.last_input = time.time()

    async def run_async(self, *, headless: bool = False, **options: Any) -> None:
        if not headless and not (os.isatty(0) and os.isatty(1)):
            raise OmniscioError("The screen needs a terminal. For scripts, see `omniscio --help`.")
        await super().run_async(headless=headless, **options)

    def on_load(self) -> None:
        # From Python 3.12, Textual has tasks start before `create_task` returns, but not under its test pilot.
        # Our code counts on them starting later, and must run as it is tested.
        asyncio.get_running_loop().set_task_factory(None)

    @contextmanager
    def suspend(self) -> Iterator[None]:
        """Lend the terminal to another program, and take it back even if that fails or is interrupted."""
        # Not SIG_IGN, which the program would inherit: Ctrl+C is meant for it.
        on_interrupt = signal.signal(signal.SIGINT, lambda *_: None)
        with ExitStack() as lent:
            lent.callback(signal.signal, signal.SIGINT, on_interrupt)
            lent.enter_context(super().suspend())
            try:
                yield
            finally:
                lent.close()  # Textual's own would stay suspended if it saw the exception

    @property
    def terminal_cursor(self) -> Offset:
        # An input method opens its window there.
        return self.focused.cursor_on_screen if isinstance(self.focused, Editor) else self.cursor_position

    def copy_to_clipboard(self, text: str) -> None:
        """Ask the terminal to copy. It never says whether it did."""
        self._clipboard = text
        self._send(sequences.copy(text, os.environ))

    def set_title(self, text: str) -> None:
        self._send(sequences.title(text))

    def alert(self, title: str, body: str, bell: bool, notification: bool) -> None:
        if notification:
            self._send(sequences.notification(title, body, os.environ))
        if bell:
            self._send(sequences.BELL)

    def _send(self, sequence: str) -> None:
        if self._driver is not None:
            self._driver.write(sequence)

    async def run_key_action(self, event: events.Key) -> bool:
        """Gets each key, in the order typed, before any widget does. True if the key ran an action."""
        return False

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            self.last_input = time.time()
            # A file dropped on the window is pasted while the window does not have the focus.
            self.app_focus = True
            if isinstance(event, events.Key) and await self.run_key_action(event):
                return
            if isinstance(editor := self.focused, Editor) and editor.take_input(event):
                if not self.message_queue_size:
                    self.paint_now(editor)
                return
        elif isinstance(event, events.MouseDown | events.MouseScrollUp | events.MouseScrollDown):
            self.last_input = time.time()
        await super().on_event(event)

    def _on_ready(self) -> None:
        if isinstance(self._driver, TerminalDriver):
            self._driver.listen()
        if not gc.isenabled():
            gc.freeze()
            gc.set_threshold(*_COLLECTION_THRESHOLDS)
            gc.enable()
            sys.setswitchinterval(_THREAD_TURN_SECONDS)
