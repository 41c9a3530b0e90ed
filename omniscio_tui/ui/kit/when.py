"""Asking "when?": presets, or a typed time that is shown resolved before it is accepted."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from textual.app import ComposeResult

from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.when import EXAMPLES, When, in_words, resolve
from omniscio_tui.ui.kit import times
from omniscio_tui.ui.kit.dialogs import Dialog
from omniscio_tui.ui.kit.inputs import TextBox
from omniscio_tui.ui.kit.part import Label
from omniscio_tui.ui.kit.rows import Row, RowList
from omniscio_tui.ui.kit.words import BAD, GOOD, MUTED, Words, joined

if TYPE_CHECKING:
    from omniscio_tui.ui.app import Omniscio

PRESETS = ("In 30 minutes", "In 1 hour", "In 3 hours", "This evening", "Tomorrow morning", "Next week")
_ROOM_FOR_FULL_TIMES = 64


class _WhenDialog(Dialog[When]):
    DEFAULT_CSS = """
    _WhenDialog #dialog { padding: 1 1 0 1; }
    _WhenDialog Label { padding: 0 1; }
    _WhenDialog #when-about { margin-bottom: 1; }
    _WhenDialog RowList, _WhenDialog #when-reading { height: auto; margin-top: 1; }
    """
    frame_rows = 11

    def __init__(self, title: Words, about: Words, accept: str, presets: Mapping[str, float | str]) -> None:
        super().__init__(title, {"dialog.accept": accept, "dialog.cancel": "Cancel"})
        self._about, self._presets = about, presets
        self._list = RowList[Any](menu=False)
        self._list.can_focus, self._list.lit = False, True
        self._box = TextBox(placeholder=EXAMPLES, steers=self._list)
        self._reading = Label(id="when-reading")
        self._typed: When | None = None
        self._read_text = ""

    def body(self) -> ComposeResult:
        self._list.show(self._rows())
        yield from (Label(self._about, id="when-about", classes="line"), self._box, self._list, self._reading)

    def on_resize(self) -> None:
        self._list.show(self._rows())
        self._box.placeholder = EXAMPLES.partition(" or ")[0] if self._is_narrow else EXAMPLES
        super().on_resize()

    @property
    def _is_narrow(self) -> bool:
        return self.app.size.width < _ROOM_FOR_FULL_TIMES

    def _words(self, when: When) -> str:
        return times.short_time(when.at, self.app.store.time_zone) if self._is_narrow else when.words

    def _rows(self) -> list[Row[When]]:
        now, zone = times.now(), times.zone(self.app.store.time_zone)
        offered: dict[str, When | str] = {}
        for label in PRESETS:
            with suppress(OmniscioError):  # this evening may have begun
                offered[label] = resolve(label, now, zone)
        for label, at in self._presets.items():
            offered[label] = at if isinstance(at, str) else When(at, in_words(at, now, zone))
        return [
            Row(label, [label, (self._words(when), MUTED)], when)
            if isinstance(when, When)
            else Row(label, [(label, MUTED), (when, MUTED)])
            for label, when in offered.items()
        ]

    def on_input_changed(self) -> None:
        if self._read_text == (text := self._box.value.strip()):
            return
        self._read_text, self._typed, self._list.display = text, None, not text
        try:
            self._typed = when = resolve(text, times.now(), times.zone(self.app.store.time_zone))
            self._reading.show(joined([[("→ ", GOOD), (when.words, "bold")], (when.note, MUTED)], "\n  "))
        except OmniscioError as error:
            self._reading.show((error.message, BAD) if text else "")

    def on_row_list_chosen(self, message: RowList.Chosen) -> None:
        self.finish(message.row.value)

    def action_accept(self) -> None:
        self.on_input_changed()
        if when := self._typed if self._read_text else self._list.value:
            self.finish(when)


async def ask_when(
    app: Omniscio, title: Words, about: Words = "", *, accept: str = "OK", presets: Mapping[str, float | str] = {}
) -> When | None:
    """Ask for a moment. Each further preset is a label and its moment, or in words why it has none.

    Pass `model.when.exact(answer.at)` to the service, so that what was shown is what it gets.
    """
    return await _WhenDialog(title, about, accept, presets).ask(app)
