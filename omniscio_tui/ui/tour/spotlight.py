"""A tour: the window dims around one real control at a time. It takes the keys and clicks, so nothing can change."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.color import Color
from textual.geometry import Region
from textual.screen import ModalScreen
from textual.strip import Strip

from omniscio_tui.model.catalog import PAGES, VIEWS
from omniscio_tui.model.tours import Stop
from omniscio_tui.ui.kit.words import MUTED, Words, joined
from omniscio_tui.ui.tour import drawing, placement
from omniscio_tui.ui.tour.detour import Detour
from omniscio_tui.ui.tour.tooltip import Tooltip, with_keys

if TYPE_CHECKING:
    from omniscio_tui.ui.app import Omniscio

_SHADE_IN_DARK, _SHADE_IN_LIGHT = Color(0, 0, 0, 0.56), Color(20, 24, 36, 0.45)


class Spotlight(ModalScreen[None]):
    # Textual keeps laying out the window behind only while this screen is translucent.
    DEFAULT_CSS = """
    Spotlight { background: $background 50%; overflow: hidden; }
    Frame.toured Toasts { display: none; }
    """
    SCOPED_CSS = False
    ALLOW_SELECT = False
    scope, base_scope = "tour", "dialog"

    if TYPE_CHECKING:

        @property
        def app(self) -> Omniscio: ...  # type: ignore[override]

    def __init__(self, app: Omniscio, title: str, stops: Sequence[Stop], may_move: bool) -> None:
        super().__init__()
        self._frame, self._detour = app.frame, Detour(app)
        self._title, self._stops, self._may_move = title, stops, may_move
        self._tip = Tooltip()
        self._travelling = asyncio.Lock()
        self._behind: list[Strip] = []
        self._ring: drawing.Marks = {}
        self._border: drawing.Marks = {}
        self._offers_to_go = False
        self.index = 0
        self.lit: Region | None = None
        self.box = Region()  # the tooltip, with its border

    def compose(self) -> ComposeResult:
        yield self._tip

    def on_mount(self) -> None:
        self._frame.add_class("toured")
        self._frame.screen_layout_refresh_signal.subscribe(self, lambda _: self._arrange())
        self.app.attempt(self._visit, 0, self._may_move)

    def on_resize(self) -> None:
        self._frame.styles.padding = 0
        self._arrange()
        # Once the window behind has followed: a narrow one may have hidden the target.
        self.call_after_refresh(
            lambda: self.app.attempt(self._visit, self.index, self._may_move or self._detour.is_away)
        )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        conditions = {"previous": self.index > 0, "go_there": self._offers_to_go, "stay": self._detour.is_away}
        return conditions.get(action, True)

    async def action_next(self) -> None:
        await (self._visit(self.index + 1, self._may_move) if self.index + 1 < len(self._stops) else self.end())

    async def action_previous(self) -> None:
        await self._visit(self.index - 1, self._may_move)

    async def action_go_there(self) -> None:
        await self._visit(self.index, may_move=True)

    async def action_accept(self) -> None:
        await (self.action_go_there() if self._offers_to_go else self.action_next())

    async def action_stay(self) -> None:
        await self.end(stay=True)

    async def end(self, *, stay: bool = False) -> None:
        async with self._travelling:
            if self.is_active:
                self._frame.remove_class("toured").styles.padding = 0
                self._frame.key_bar.feature("")
                await (self._detour.stay() if stay else self._detour.come_back())
                self.app.pop_screen()

    action_cancel = end

    async def _visit(self, index: int, may_move: bool) -> None:
        self.index = index
        async with self._travelling:
            if not self.is_active or index != self.index:  # the keys have run ahead
                return
            element, self._frame.styles.padding = self._stops[index].element, 0
            self._frame.key_bar.feature("")
            is_elsewhere = not self._detour.is_here(element)
            self._offers_to_go = is_elsewhere and not may_move
            try:
                if is_elsewhere and may_move:
                    await self._detour.go_to(element)
                await self._detour.reveal(element)
            finally:
                self.call_later(self._arrange)

    def _arrange(self) -> None:
        """Follow the target. It runs again whenever the window behind is laid out."""
        if self._travelling.locked() or not self.is_active:
            return
        window, tooltip = self.app.size, self._tip
        self.lit = None if self._offers_to_go else self._detour.region_of(self._stops[self.index].element)
        self._word_tooltip()
        self._ring, join = {}, {}
        if self.lit:
            place = placement.next_to(placement.ring_around(self.lit, window), window, tooltip.height_at)
            self.box = place or placement.along_the_edge(self.lit, window, tooltip.height_at)
            if not (place or self.box.y):
                self.lit = self.lit.intersection(window.region.shrink((self.box.bottom + 1, 0, 0, 0))) or self.lit
            ring = placement.ring_around(self.lit, window)
            if self.box.y < ring.y or (place and place.y < ring.bottom):
                self._frame.styles.padding = 0
            elif not (place or self._frame.styles.padding.bottom):
                # The target fills the window, so the window itself makes way.
                self._frame.styles.padding = (0, 0, max(ring.bottom - self.box.y, 1), 0)
            self._ring, join = drawing.box(ring), drawing.joint(ring, self.box) if place else {}
        else:
            self.box = placement.centred(window, tooltip.height_at)
        self._border = drawing.box(self.box)
        for cell, mark in join.items():
            (self._border if cell in self._border else self._ring)[cell] = mark
        tooltip.put(self.box)
        self.refresh()

    def _word_tooltip(self) -> None:
        stop, keys, is_last = self._stops[self.index], self.app.keys, self.index + 1 == len(self._stops)
        place = PAGES.get(stop.element.page) or VIEWS.get(stop.element.page)
        where = f"on the page “{place.title}”" if place else "in a chat" if stop.element.page else "in the full view"
        note = f"This is {where}." if self._offers_to_go else "" if self.lit else "It is not on show just now."
        buttons: list[Words] = [
            keys.hint("tour.go_there") if self._offers_to_go else "",
            keys.hint("tour.previous") if self.index else "",
            keys.hint("tour.next", "Done" if is_last else "") if len(self._stops) > 1 else "",
            keys.hint("tour.stay") if self._detour.is_away else "",
            keys.hint("dialog.cancel", "Close"),
        ]
        body = joined([with_keys(stop.step.text or stop.element.label, keys), (note, MUTED)], "\n")
        title = " ".join(stop.step.title.split()) or self._title
        self._tip.say(title, body, self.index, len(self._stops), [button for button in buttons if button])

    def render_lines(self, crop: Region) -> list[Strip]:
        self._behind = self._frame._compositor.render_strips()
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        width, parse = self.size.width, self.app.stylesheet.parse_style
        line = (self._behind[y] if y < len(self._behind) else Strip([])).adjust_cell_length(width)
        shade = _SHADE_IN_DARK if self.app.current_theme.dark else _SHADE_IN_LIGHT
        line = drawing.dimmed(line, y, self.lit, shade)
        line = drawing.marked(line, y, self._ring, parse("bold $primary on $background").rich_style)
        return drawing.marked(line, y, self._border, parse("$primary on $surface").rich_style)
