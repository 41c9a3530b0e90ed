"""Finds a tour's targets, and goes to the pages that they are on without disturbing the one that was open."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from rich.cells import cell_len
from textual.geometry import Region
from textual.widget import Widget

from omniscio_tui.model.catalog import TARGETS, VIEWS
from omniscio_tui.model.tours import Element
from omniscio_tui.ui.kit.part import Label, give_focus, is_showing
from omniscio_tui.ui.kit.words import plain

if TYPE_CHECKING:
    from omniscio_tui.ui.app import Omniscio


class _Origin(NamedTuple):
    view: Widget
    view_id: str
    page: Widget | None
    page_id: str
    focused: Widget | None


class Detour:
    """The view that was open is hidden, not closed, so its draft, cursor and scrolling are all as they were left."""

    def __init__(self, app: Omniscio) -> None:
        self._app, self._frame = app, app.frame
        self._origin: _Origin | None = None

    @property
    def is_away(self) -> bool:
        return self._origin is not None

    def is_here(self, element: Element) -> bool:
        """Whether it can be shown without opening another page."""
        if element.setting:
            return self._frame.page_id == element.page
        if element.page == "ask" and self._frame.page_id:  # any chat will do, but not one previewed in a page
            return False
        if TARGETS[element.id].action:
            return self._frame.view_id == "full" and element.page == (self._frame.page_id or "ask")
        return self._widget(element) is not None

    def region_of(self, element: Element) -> Region | None:
        """The part of the window in which it is drawn now."""
        if element.setting:
            row_of = getattr(self._frame.page, "region_of", None)
            return row_of(element.setting) if row_of else None
        widget = self._widget(element)
        action = "" if widget else TARGETS[element.id].action
        in_footer = self._frame.key_bar.feature(action)
        if action:
            return in_footer
        if not widget or not (drawn := self._frame._compositor.visible_widgets.get(widget)):
            return None
        region = drawn[0].intersection(drawn[1])
        if all(edge for edge, _ in widget.styles.border):  # the ring takes the place of its own border
            region = region.shrink((1, 1, 1, 1))
        elif isinstance(widget, Label) and widget.has_class("grow"):  # its words, not the room that it fills
            width = cell_len(plain(widget.words)) + widget.styles.gutter.width
            region = Region(region.x, region.y, min(width, region.width), region.height)
        return region or None

    async def reveal(self, element: Element) -> None:
        """Scroll it into view, on the page that is open."""
        if element.setting and (reveal := getattr(self._frame.page, "reveal", None)):
            await reveal(element.setting)
        elif widget := self._widget(element):
            widget.scroll_visible(animate=False, immediate=True)

    async def go_to(self, element: Element) -> None:
        frame, page = self._frame, element.page or "inbox"
        if self._origin and page == self._origin.view_id:
            await self.come_back()
            return
        if not self._origin and frame.view:
            self._origin = _Origin(frame.view, frame.view_id, frame.page, frame.page_id, frame.focused)
            frame.set_focus(None)
            frame.view.display = False
            frame.view, frame.view_id, frame.page, frame.page_id = None, "", None, ""
        if page in VIEWS:
            await frame.show_view(page)  # not `open`, which would remember it for the next launch
        else:
            await self._app.open(page, **({"select": element.select} if element.select else {}))
        if element.id == "sidebar" and not self.is_here(element):  # a narrow window shows it or the page
            frame.view.show_sidebar()  # type: ignore[union-attr]

    async def come_back(self) -> None:
        frame, origin, self._origin = self._frame, self._origin, None
        if not origin:
            return
        async with self._app.moving:
            with self._app.batch_update():
                frame.set_focus(None)
                if frame.view:
                    await frame.view.remove()
                frame.view, frame.view_id, frame.page, frame.page_id, focused = origin
                origin.view.display = True
                if focused and focused.is_attached:
                    frame.set_focus(focused, scroll_visible=False)
                else:
                    give_focus(origin.view)

    async def stay(self) -> None:
        origin, self._origin = self._origin, None
        if origin:
            await origin.view.remove()

    def _widget(self, element: Element) -> Widget | None:
        """The control, or what takes its place while it has nothing to show."""
        selectors = filter(None, (f"#{element.id}", "" if element.setting else TARGETS[element.id].instead))
        return next((each for selector in selectors for each in self._frame.query(selector) if is_showing(each)), None)
