"""Above the composer of a fresh chat: the ways into the dialogs that bear on a message."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rich.cells import cell_len
from textual.app import ComposeResult

from omniscio_tui.ui.kit.part import Label, Part
from omniscio_tui.ui.kit.words import plain

if TYPE_CHECKING:
    from omniscio_tui.ui.chat.view import ChatView

_ACTIONS = {"options-button": "options.session", "attach-button": "writing.attach", "send-later-button": "later.send"}
_GAP = 3


class Starters(Part):
    DEFAULT_CSS = """
    Starters { layout: horizontal; height: 1; padding: 0 2; }
    Starters > Label { width: auto; margin-right: 3; }
    """

    def __init__(self, chat: ChatView) -> None:
        super().__init__()
        self._chat = chat
        self._follow()

    def compose(self) -> ComposeResult:
        yield from (Label(self.app.keys.hint(action), id=id) for id, action in _ACTIONS.items())

    def on_mount(self) -> None:
        self._chat.observers.append(self._follow)
        self._follow()

    def on_resize(self) -> None:
        """Half of a label would read as another."""
        room = self.size.width
        for button in self.query_children(Label):
            room -= cell_len(plain(button.words))
            button.display, room = room >= 0, room - _GAP

    def _follow(self) -> None:
        chat = self._chat
        self.display = bool(chat.session and not chat.session.title and not chat.transcript.display)


def add(chat: ChatView) -> None:
    if chat.is_attached and chat.header and not chat.plain:
        chat.add_strip(Starters(chat))
