"""Dialogs for longer text, which outlives the screen: opened again, the same dialog starts where it was left."""

from __future__ import annotations

import hashlib
from collections.abc import Awaitable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec
from textual import events

from omniscio_tui.model.home import write_private
from omniscio_tui.ui.kit.dialogs import Dialog, confirm
from omniscio_tui.ui.kit.words import MUTED

if TYPE_CHECKING:
    from omniscio_tui.ui.app import Omniscio

T = TypeVar("T")
Values = dict[str, Any]
RESTORED = ("This is what you were writing when the screen closed.", MUTED)
_PAUSE_SECONDS = 0.5
# One thread keeps the order, spares typing a slow disk, and is waited for when the program ends.
_disk = ThreadPoolExecutor(1)


class Draft:
    """A file in the home, so that it is kept while the service is away too."""

    def __init__(self, app: Omniscio, *identity: object) -> None:
        name = hashlib.sha256(msgspec.json.encode(identity)).hexdigest()[:32]
        self._path = app.home.form_drafts / f"{name}.json"

    def read(self) -> Values:
        try:
            return msgspec.json.decode(_disk.submit(self._path.read_bytes).result(), type=Values)
        except (OSError, msgspec.DecodeError):
            return {}

    def keep(self, values: Values) -> None:
        _disk.submit(_store, self._path, values)


def _store(path: Path, values: Values) -> None:
    with suppress(OSError):  # the text is still in its dialog
        if values:
            path.parent.mkdir(mode=0o700, exist_ok=True)
            write_private(path, msgspec.json.encode(values).decode())
        else:
            path.unlink()


class Writing(Dialog[T]):
    """With a `draft`, it keeps what is unsaved there, and Esc asks before dropping it."""

    draft: Draft | None = None
    _is_due = False

    def unsaved(self) -> Values:
        """Empty while nothing has been changed."""
        raise NotImplementedError

    def on_input_changed(self) -> None:
        if self.draft and not self._is_due:
            self._is_due = True
            self.set_timer(_PAUSE_SECONDS, self._keep)

    on_text_area_changed = on_input_changed

    def on_unmount(self) -> None:
        self._keep()

    def _keep(self) -> None:
        self._is_due = False
        if self.draft:
            self.draft.keep(self.unsaved())

    def finish(self, answer: T | None) -> None:
        if self.draft:
            self.draft.keep({})
            self.draft = None
        super().finish(answer)

    def action_cancel(self) -> Awaitable[None] | None:
        return self._discard() if self.draft and self.unsaved() else super().action_cancel()

    def on_click(self, event: events.Click) -> None:
        event.prevent_default()  # a click beside the box must not close it

    async def _discard(self) -> None:
        if await confirm(self.app, "Discard it?", "What you wrote is not saved.", yes="Discard", no="Keep writing"):
            self.finish(None)
