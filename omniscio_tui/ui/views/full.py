"""The usual layout: the top bar, the sidebar and the work area. A narrow window shows one of the last two."""

from __future__ import annotations

from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.widget import Widget

from omniscio_tui.ui.kit.part import Part, give_focus
from omniscio_tui.ui.sidebar import Sidebar
from omniscio_tui.ui.top_bar import TWO_COLUMNS, TopBar

if TYPE_CHECKING:
    from omniscio_tui.ui.app import Omniscio


class FullView(Part):
    DEFAULT_CSS = """
    FullView { layout: horizontal; width: 1fr; }
    FullView > TopBar { dock: top; }
    FullView > #work { width: 1fr; }
    FullView > Sidebar.alone { width: 100%; max-width: 100%; }
    """

    def __init__(self) -> None:
        super().__init__()
        self.sidebar = Sidebar()
        self.work = Part(id="work")
        self._wants_sidebar = False

    @property
    def focus_target(self) -> Widget:
        return self.sidebar if self._wants_sidebar or not self.work.children else self.work.children[0]

    def compose(self) -> ComposeResult:
        yield from (TopBar(), self.sidebar, self.work)

    async def show(self, page: Widget) -> None:
        with self.app.batch_update():
            self.screen.set_focus(None)
            await self.work.remove_children()
            await self.work.mount(page)
            self._wants_sidebar = False
            self._arrange()
            self.sidebar.point_at(self.app.frame.page_id or getattr(page, "session_id", ""))
            give_focus(self)

    def show_sidebar(self) -> None:
        self._wants_sidebar = True
        self._arrange()
        give_focus(self.sidebar)

    def go_back(self) -> bool:
        if self.sidebar.has_focus:
            self.app.attempt(self.app.open_page, "inbox")
        else:
            self.show_sidebar()
        return True

    def on_chat_view_bound(self) -> None:
        if session_id := getattr(self.app.frame.page, "session_id", ""):
            self.sidebar.point_at(session_id)

    def on_resize(self) -> None:
        self._wants_sidebar = self.sidebar.has_focus
        self._arrange()
        self.refresh_bindings()

    def _arrange(self) -> None:
        narrow = (self.size.width or self.app.size.width) < TWO_COLUMNS
        self.sidebar.set_class(narrow, "alone")
        self.sidebar.display = self._wants_sidebar or not narrow
        self.work.display = not (self._wants_sidebar and narrow)


def build(app: Omniscio) -> FullView:
    return FullView()
