"""The base of our widgets, and the one that shows a few words."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec import Struct
from textual import events
from textual.app import RenderResult
from textual.content import Content
from textual.geometry import Size
from textual.renderables.blank import Blank
from textual.widget import Widget

from omniscio_tui.model.inbox import InboxRow
from omniscio_tui.ui.kit.words import Words, content, wrapped

if TYPE_CHECKING:
    from omniscio_tui.ui.app import Omniscio


class Selected(Struct):
    """What `app.selected` gives. A widget supplies it with a `selected_items` method."""

    session_ids: list[str] = []
    project_id: str = ""
    rows: list[InboxRow] = []
    is_project: bool = False  # the project itself is chosen, not only something in it


class Part(Widget):
    """A widget that knows our app. By itself, a plain container."""

    scope = ""

    if TYPE_CHECKING:

        @property
        def app(self) -> Omniscio: ...  # type: ignore[override]

    def render(self) -> RenderResult:
        # Textual would show the name of a container that is empty.
        return Blank(self.background_colors[1])


def is_showing(widget: Widget) -> bool:
    return all(node.display for node in widget.ancestors_with_self)


def _focusable_in(widget: Widget) -> Widget | None:
    if not widget.display:
        return None
    if (target := getattr(widget, "focus_target", None)) is not None and (found := _focusable_in(target)):
        return found
    return widget if widget.focusable else next(filter(None, map(_focusable_in, widget.children)), None)


def give_focus(widget: Widget) -> None:
    """Focus a widget's `focus_target`, itself or the first thing in it that can be; at once, ahead of waiting keys."""
    if is_showing(widget) and (found := _focusable_in(widget)):
        widget.screen.set_focus(found, scroll_visible=False)


class Label(Part):
    """Words that wrap, or with the class `line` are cut short. It takes no room while it has none."""

    DEFAULT_CSS = "Label { height: auto; }"

    def __init__(self, words: Words = "", *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self.auto_links = False
        self.words = words
        self._content = content(words)
        self._wrapped = 0, self._content
        self.display = bool(self._content)

    def show(self, words: Words) -> None:
        if words != self.words:
            self.words, self._content = words, content(words)
            self._wrapped = 0, self._content
            self.display = bool(self._content)
            self.refresh(layout=not (self.has_class("line") and not self.has_class("fit")))

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return (
            self._at(width).get_height(
                {"text_wrap": self.styles.text_wrap, "text_overflow": self.styles.text_overflow}, width
            )
            if width
            else 0
        )

    def render(self) -> Content:
        return self._at(self.size.width)

    def on_resize(self) -> None:
        if self._at(self.size.width) != self._render():
            self.refresh()

    def _at(self, width: int) -> Content:
        if self.styles.text_wrap == "nowrap" or self.styles.is_auto_width or self._content.cell_length <= width:
            return self._content
        if self._wrapped[0] != width:
            self._wrapped = width, wrapped(self.words, width)
        return self._wrapped[1]

    def on_click(self, event: events.Click) -> None:
        if action := event.style.meta.get("action"):
            event.stop()
            self.app.keys.run(action, self)
