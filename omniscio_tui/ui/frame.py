"""The window: notices, the current view, any panels, and the keys that apply."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from textual import events
from textual.app import ComposeResult
from textual.dom import DOMNode
from textual.screen import Screen
from textual.widget import Widget

from omniscio_tui.model.catalog import PAGES, VIEWS
from omniscio_tui.ui.extensions import load
from omniscio_tui.ui.key_bar import KeyBar
from omniscio_tui.ui.kit.part import Label, Part, give_focus
from omniscio_tui.ui.kit.words import MUTED, Words, joined

if TYPE_CHECKING:
    from omniscio_tui.ui.app import Omniscio
    from omniscio_tui.ui.kit.panel import Panel
    from omniscio_tui.ui.views.full import FullView

_GAP = "  "
_ROOM_FOR_A_PANEL = 80


class Banner(Label):
    """Says what is wrong with the connection, and what the service wants known."""

    def on_mount(self) -> None:
        self.app.store.watch(self, self._redraw, "connection")

    def _redraw(self) -> None:
        store, keys = self.app.store, self.app.keys
        lines: list[Words] = [f"! {notice}" for notice in (*store.notices, store.credentials_differ) if notice]
        if lines:
            restart = keys.hint("app.restart") if store.credentials_differ else ""
            how = (f"Click, or find it with {keys.name('app.palette')}", MUTED)
            lines.append(joined([" ", restart, keys.hint("app.dismiss_notices"), how], _GAP)[1:])
        if store.trouble:
            lines = [[("Reconnecting… ", "bold"), store.trouble]]
        self.show(joined(lines, "\n"))


class Frame(Screen[None]):
    DEFAULT_CSS = """
    Frame { layers: base panels toasts; overflow: hidden; }
    Banner { background: $warning 18%; padding: 0 1; max-height: 6; }
    #body { layout: horizontal; height: 1fr; }
    .line { height: 1; text-wrap: nowrap; text-overflow: ellipsis; }
    .grow { width: 1fr; }
    .fit { width: auto; }
    """
    SCOPED_CSS = False

    if TYPE_CHECKING:

        @property
        def app(self) -> Omniscio: ...  # type: ignore[override]

    def __init__(self) -> None:
        super().__init__()
        self.body = Part(id="body")
        self.key_bar = KeyBar(id="key-bar")
        self.view: Widget | None = None
        self.view_id = ""
        self.page: Widget | None = None  # what fills the full view's work area
        self.page_id = ""  # empty for a chat
        self.panels: dict[str, Panel] = {}

    def compose(self) -> ComposeResult:
        yield from (Banner(id="notices"), self.body, self.key_bar)

    @property
    def focus_path(self) -> list[DOMNode]:
        """The focused widget and all that contain it, also while a dialog is open."""
        return list(self.focused.ancestors_with_self) if self.focused else []

    async def show_view(self, view_id: str) -> None:
        if view_id == self.view_id:
            return
        if view_id == "full":
            await self.app.open_page("inbox")
            return
        async with self.app.moving:
            give_focus(await self._replace_view(view_id))

    async def show(self, page: Widget, page_id: str = "") -> None:
        """Fill the full view's work area."""
        async with self.app.moving:
            view: FullView = self.view if self.view_id == "full" else await self._replace_view("full")  # type: ignore[assignment]
            self.page, self.page_id = page, page_id
            await view.show(page)

    async def open_panel(self, panel_id: str, **arguments: Any) -> Panel:
        """Open `ui/panels/<id>` afresh and give it the focus."""
        await self.close_panel(panel_id)
        async with self.app.moving:
            panel: Panel = load(f"panels.{panel_id}:build")(self.app, **arguments)
            panel.panel_id, panel.came_from = panel_id, self.focused
            self.panels[panel_id] = panel
            self._place_panels(self.size.width)
            await (self if panel.floating else self.body).mount(panel)
            self._place_toasts()
            give_focus(panel)
            return panel

    async def close_panel(self, panel_id: str) -> None:
        if panel := self.panels.pop(panel_id, None):
            async with self.app.moving:
                if panel in self.focus_path:
                    panel.leave()
                await panel.remove()
            self._place_toasts()
            self.refresh_bindings()

    def close_what_is_off(self) -> None:
        on = self.app.store.feature_on
        for panel_id, panel in self.panels.items():
            if not on(panel.feature):
                self.app.attempt(self.close_panel, panel_id)
        if any(place and not on(place.feature) for place in (VIEWS.get(self.view_id), PAGES.get(self.page_id))):
            self.app.attempt(self.app.open_page, "inbox")

    def on_resize(self, event: events.Resize) -> None:
        self._place_panels(event.size.width)

    def _place_panels(self, width: int) -> None:
        for panel in self.panels.values():
            panel.set_class(panel.floating or width < _ROOM_FOR_A_PANEL, "floating")

    def _place_toasts(self) -> None:
        self.query_children("#toasts").set_class(bool(self.panels), "low")

    async def _replace_view(self, view_id: str) -> Widget:
        view: Widget = load(f"views.{view_id}:build")(self.app)
        if self.view:
            await self.view.remove()
        self.view, self.view_id, self.page, self.page_id = view, view_id, None, ""
        await self.body.mount(view, before=0 if self.body.children else None)
        return view
