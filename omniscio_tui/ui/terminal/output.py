"""Sends Textual's frames through a shadow of the terminal. Every private hook for output is in this module."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain
from typing import Any

from rich.color import ColorSystem
from rich.console import COLOR_SYSTEMS, RenderableType
from rich.segment import Segment
from rich.style import Style
from textual._compositor import ChopsUpdate, Compositor, LayoutUpdate
from textual._styles_cache import StylesCache
from textual.color import Color
from textual.geometry import Offset, Region
from textual.renderables.background_screen import BackgroundScreen
from textual.screen import Screen
from textual.strip import Strip
from textual.widget import Widget

from omniscio_tui.ui.terminal.pacing import PacedApp
from omniscio_tui.ui.terminal.shadow import Shadow

_WORTH_SYNCHRONISING = 400
_textual_divide, _textual_dim = Strip.divide, BackgroundScreen.process_segments


def _divide(self: Strip, cuts: Iterable[int]) -> Sequence[Strip]:
    """Textual caches an undivided strip on itself, and that cycle leaves each line ever drawn to the collector."""
    inside = [cut for cut in cuts if cut <= self.cell_length]
    return [self] if inside == [self.cell_length] else _textual_divide(self, inside)


Strip.divide = _divide  # type: ignore[method-assign]
# Textual caches this by instance, which keeps the lines of the last thousand widgets alive after they have closed.
StylesCache.get_inner_outer = classmethod(StylesCache.get_inner_outer)  # type: ignore[assignment, arg-type]


def _renders(compositor: Compositor, crop: Region) -> Iterator[tuple[Region, Region, list[Strip]]]:
    """The lines that can be seen within `crop`. Textual's own renders all of every widget near it, hidden or not."""
    uncovered = dict.fromkeys(crop.line_range, _columns(crop))
    for widget, (region, clip) in compositor.visible_widgets.items():
        if not crop.overlaps(region):
            continue
        area = region.intersection(clip)
        columns = _columns(area)
        if seen := [y for y in area.line_range if uncovered.get(y, 0) & columns]:
            uncovered.update((y, uncovered[y] & ~columns) for y in seen)
            lines = Region(area.x, seen[0], area.width, seen[-1] - seen[0] + 1)
            yield region, lines, widget.render_lines(lines.translate(-region.offset))


def _columns(region: Region) -> int:
    """A bit for each."""
    return ((1 << region.width) - 1) << region.x


@lru_cache(256)
def _dimmed(style: Style | None, tint: Color) -> Style | None:
    return next(iter(_textual_dim([Segment("", style)], tint))).style


def _dim(segments: Iterable[Segment], tint: Color) -> list[Segment]:
    """What is behind a dialog. Textual's own blends the colours afresh for each segment."""
    return [Segment(text, _dimmed(style, tint), control) for text, style, control in segments]


BackgroundScreen.process_segments = staticmethod(_dim)  # type: ignore[method-assign, assignment]


class ShadowedApp(PacedApp):
    _shadow: Shadow | None = None

    @property
    def terminal_cursor(self) -> Offset:
        """Where the terminal's own cursor is left after each frame."""
        return self.cursor_position

    def forget_terminal(self) -> None:
        """Something else has drawn on the terminal, so the next frame is sent whole."""
        self._shadow = None

    def paint_now(self, widget: Widget) -> None:
        """Draw one widget's changes without waiting for the next frame, or for what else that would draw."""
        screen = self.screen
        if not (self._batch_count or widget._layout_required or self.is_headless):
            self._lay_out()
            screen._compositor.update_widgets({widget})
            self._display(screen, screen._compositor.render_update(screen_stack=self._background_screens))

    def _display(self, screen: Screen[Any], renderable: RenderableType | None) -> None:
        compositor = screen._compositor
        if "_get_renders" not in vars(compositor):
            vars(compositor)["_get_renders"] = partial(_renders, compositor)
        drawing = self._running and not (self._batch_count or self._closed or self.is_headless)
        if renderable is not None and drawing and self._driver is not None and compositor.size:
            shadow = self._updated_shadow(compositor, renderable)
            frame = shadow.flush(compositor.size.clamp_offset(self.terminal_cursor))
            if self._sync_available and len(frame) > _WORTH_SYNCHRONISING:
                frame = f"\x1b[?2026h{frame}\x1b[?2026l"
            self._driver.write(frame)
            self.has_drawn = True
        self.post_display_hook()

    def _updated_shadow(self, compositor: Compositor, update: RenderableType) -> Shadow:
        shadow = self._shadow
        if shadow is None or shadow.size != compositor.size or shadow.crowded:
            colours = COLOR_SYSTEMS.get(self.console.color_system or "", ColorSystem.TRUECOLOR)
            # GNU screen erases to the default background, whatever the pen.
            in_gnu_screen = "STY" in os.environ or os.environ.get("TERM", "").startswith("screen")
            shadow = self._shadow = Shadow(*compositor.size, colours, erases_in_colour=not in_gnu_screen)
        elif isinstance(update, ChopsUpdate):
            for y, left, right in update.spans:
                for stop, (start, strip) in zip(update.chop_ends[y], update.chops[y].items(), strict=True):
                    if strip is not None and start < right and stop > left:
                        shadow.put(start, y, strip)
            return shadow
        if not isinstance(update, LayoutUpdate):
            update = compositor.render_update(full=True, screen_stack=self._background_screens)  # type: ignore[assignment]
            assert isinstance(update, LayoutUpdate)
        for y, strips in enumerate(update.strips):
            shadow.put(0, y, chain.from_iterable(strips))
        return shadow
