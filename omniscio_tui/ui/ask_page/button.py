"""The top bar's button, which is marked while a chat of the popover waits for Allow or Deny."""

from __future__ import annotations

from typing import TYPE_CHECKING

from omniscio_tui.model.ask_page import PAGE_PROFILE
from omniscio_tui.model.events import SessionChanged
from omniscio_tui.ui.extensions import load
from omniscio_tui.ui.kit.part import Label
from omniscio_tui.ui.kit.words import ACCENT, AMBER, KEY, MUTED
from omniscio_tui.ui.top_bar import room_in_bar

if TYPE_CHECKING:
    from omniscio_tui.ui.app import Omniscio

_TOGGLE = "ask_page.toggle"
_ROOM_FOR_A_NAME, _ROOM_FOR_A_WORD = 110, 60


def _get_ready() -> None:
    """Loading these takes longer than a frame, so it is not left to the key that first opens the popover."""
    load("commands.ask_page:toggle")
    load("panels.ask_page:build")
    load("transcript.inline:parser")()


class AskPageButton(Label):
    def __init__(self, app: Omniscio) -> None:
        super().__init__(id="ask-page-button", classes="line fit")
        self._waits = False

    def on_mount(self) -> None:
        store = self.app.store
        reload = store.follow(self, self._load)
        store.listen(self, SessionChanged, lambda event: event.session.profile == PAGE_PROFILE and reload())
        store.watch(self, self._redraw, "settings")
        self.screen.screen_layout_refresh_signal.subscribe(self, lambda _: self._redraw())
        self.call_after_refresh(_get_ready)

    async def _load(self) -> None:
        self._waits = await self.app.link.call("ask_page.waiting") is not None
        self._redraw()

    def _redraw(self) -> None:
        key = (f"{self.app.keys.name(_TOGGLE)} ".lstrip(), KEY, _TOGGLE)
        room = room_in_bar(self)
        name = " Ask about this page" if room >= _ROOM_FOR_A_NAME else " Ask" if room >= _ROOM_FOR_A_WORD else ""
        if self._waits:
            self.show([key, (f"◆{name and f'{name} is waiting'}", f"bold {AMBER}", _TOGGLE)])
        else:
            self.show([key, ("✦", ACCENT, _TOGGLE), (name, MUTED, _TOGGLE)])
