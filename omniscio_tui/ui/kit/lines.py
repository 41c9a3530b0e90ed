"""A text box of several lines. It is apart from `inputs` because Textual's text area is slow to import."""

from textual import events
from textual.content import Content
from textual.widgets import TextArea

from omniscio_tui.model.text import clean
from omniscio_tui.ui.kit.inputs import run_binding


class LinesBox(TextArea):
    DEFAULT_CSS = """
    LinesBox { height: auto; min-height: 3; max-height: 10; background: $panel; }
    LinesBox, LinesBox:focus { border: none; padding: 0 1; }
    LinesBox:focus { padding: 0 1 0 0; border-left: outer $primary; }
    LinesBox:light .text-area--cursor { background: $primary; }
    LinesBox .text-area--placeholder { color: $foreground-muted; text-style: italic; }
    """

    def __init__(self, value: str = "", placeholder: str = "", *, id: str | None = None) -> None:
        super().__init__(clean(value), placeholder=Content(clean(placeholder)), highlight_cursor_line=False, id=id)
        self.cursor_blink = False

    @property
    def value(self) -> str:
        return self.text

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Paste):
            event.text = clean(event.text.replace("\r\n", "\n").replace("\r", "\n"))
        if not await run_binding(self, event):
            await super().on_event(event)
