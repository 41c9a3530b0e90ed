"""Brief notices in the top right corner or, while a panel is there, over the footer. Use `app.toast`."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from textual.geometry import Size

from omniscio_tui.ui.kit.part import Label, Part
from omniscio_tui.ui.kit.words import BAD, Words, joined

if TYPE_CHECKING:
    from omniscio_tui.ui.app import Omniscio

_SECONDS, _LONG_SECONDS = 5, 12
_MOST = 3


class Toasts(Part):
    DEFAULT_CSS = """
    Toasts { layer: toasts; dock: right; width: 56; max-width: 100%; height: auto; offset-y: 1; }
    Toasts.low { dock: bottom; width: 100%; offset-y: 0; }
    Toasts.low > Notice, Toasts.low > Notice.error { border: none; background: $primary-muted; }
    """

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        # An empty one would still blank a line of what is under it.
        return super().get_content_height(container, viewport, width) if self.children else 0


class Notice(Label):
    DEFAULT_CSS = """
    Notice { max-height: 8; padding: 0 1; background: $panel; border: round $primary; }
    Notice.error { border: round $error; }
    """

    def __init__(self, words: Words, error: bool, undo: Callable[[], object] | None) -> None:
        super().__init__(words, classes="error" if error else "")
        self.undo = undo
        self._seconds = _LONG_SECONDS if error or undo else _SECONDS

    def on_mount(self) -> None:
        self.set_timer(self._seconds, self.close)

    def on_mouse_up(self) -> None:
        self.set_timer(0.1, self.close)  # after the click has run any action

    def close(self) -> None:
        if self.undo and self.app.undo is self.undo:
            self.app.undo = None
            self.app.frame.refresh_bindings()
        self.remove()


def show(app: Omniscio, text: Words, error: bool, undo: Callable[[], object] | None) -> None:
    if not app.is_running:
        return
    if undo:
        app.undo = undo
        app.frame.refresh_bindings()
    way_back = app.keys.hint("app.undo", key=app.keys.working("app.undo")) if undo else ""
    words = joined([("✗", BAD) if error else "", text, way_back], " ")
    for index, older in enumerate(reversed(app.frame.query(Notice))):
        if index >= _MOST - 1 or (app.frame.panels and not older.undo) or older.words == words or (undo and older.undo):
            older.close()
    if not (rack := next(iter(app.frame.query_children(Toasts)), None)):
        app.frame.mount(rack := Toasts(id="toasts", classes="low" if app.frame.panels else ""))
    rack.mount(Notice(words, error, undo))


def undo(app: Omniscio) -> None:
    if take_back := app.undo:
        for notice in app.frame.query(Notice):
            if notice.undo is take_back:
                notice.close()
        app.attempt(take_back)
