"""Text boxes that hold no control codes and never blink."""

from typing import Any

from textual import events
from textual.geometry import Region
from textual.widget import Widget
from textual.widgets import Input

from omniscio_tui.model.text import clean
from omniscio_tui.ui.kit.rows import RowList


async def run_binding(box: Widget, event: events.Event) -> bool:
    """Textual would look up a key's binding only after it has bubbled, by when later letters have been typed."""
    if isinstance(event, events.Key) and not event.is_printable:
        for binding in box._bindings.key_to_bindings.get(event.key, ()):
            if await box.app.run_action(binding.action, box):
                return True
    return False


class TextBox(Input):
    """One line. A secret one is masked and never captured. With `steers`, the arrow keys move in that list."""

    DEFAULT_CSS = """
    TextBox, TextBox:focus { height: 1; border: none; padding: 0 1; background: $panel; }
    TextBox:focus { padding: 0 1 0 0; border-left: outer $primary; background-tint: transparent; }
    TextBox > .input--placeholder { color: $foreground-muted; text-style: italic; }
    """

    def __init__(
        self,
        value: str = "",
        placeholder: str = "",
        *,
        secret: bool = False,
        steers: RowList[Any] | None = None,
        id: str | None = None,
    ) -> None:
        classes = "sensitive" if secret else ""
        super().__init__(
            clean(value), clean(placeholder), password=secret, select_on_focus=False, id=id, classes=classes
        )
        self.cursor_blink = False
        self._steered = steers

    def on_resize(self) -> None:
        """Textual follows the cursor only as it moves, which leaves it out of sight after a long first value."""
        self.scroll_to_region(Region(self._cursor_offset, 0, 1, 1), force=True, animate=False)

    def on_focus(self) -> None:
        self._light_list(True)

    def on_blur(self) -> None:
        self._light_list(False)

    def on_unmount(self) -> None:
        self._light_list(False)

    def _light_list(self, lit: bool) -> None:
        if self._steered is not None and self._steered.can_focus:
            self._steered.lit = lit
            self._steered.refresh()

    def replace(self, text: str, start: int, end: int) -> None:
        super().replace(clean(text), start, end)

    async def on_event(self, event: events.Event) -> None:
        key = event.key if isinstance(event, events.Key) else ""
        steered = self._steered and key not in ("home", "end") and self._steered.navigate(key)
        if not (steered or await run_binding(self, event)):
            await super().on_event(event)
