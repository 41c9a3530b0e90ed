"""How a draft and its suggestions are drawn."""

from itertools import pairwise

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Offset, Size
from textual.strip import Strip

from omniscio_tui.model.text import one_line
from omniscio_tui.ui.composer.draft import FOLD, Draft
from omniscio_tui.ui.composer.suggestions import Suggestions
from omniscio_tui.ui.composer.wrapping import Wrapping
from omniscio_tui.ui.terminal.editor import Editor
from omniscio_tui.ui.transcript.cells import shorten, shorten_path

_MAX_ROWS = 8
_DOT = " · "
_AROUND_A_LABEL = 3
_CURSOR = Style(reverse=True)


class DraftView(Editor):
    """Draws by line and owns its scroll offset, so only a change of height starts a layout pass."""

    ALLOW_SELECT = False
    COMPONENT_CLASSES = {"composer--hint", "composer--selection", "composer--fold", "composer--chosen"}
    DEFAULT_CSS = """
    DraftView {
        height: auto;
        padding: 0 1;
        border: round $primary 40%;
        border-subtitle-color: $text-muted;
        pointer: text;
        &:focus { border: round $primary; }
        & > .composer--hint { color: $text-muted; }
        & > .composer--selection { background: $primary 40%; }
        & > .composer--fold { color: $text-primary; text-style: bold; }
        & > .composer--chosen { background: $primary 25%; text-style: bold; }
    }
    """

    def __init__(self, placeholder: str, id: str | None) -> None:
        super().__init__(id=id)
        self._placeholder = placeholder
        self._draft = Draft()
        self._wrapping = Wrapping(self._draft)
        self._suggestions = Suggestions()
        self._top = 0
        self._height = 1
        self._width = 80
        self._looks: dict[str, Style] = {}
        self.auto_links = False

    @property
    def placeholder(self) -> str:
        return self._placeholder

    @placeholder.setter
    def placeholder(self, text: str) -> None:
        self._placeholder = text
        self.refresh()

    @property
    def cursor_on_screen(self) -> Offset:
        column, row = self._wrapping.place(self._draft.cursor)
        return self.content_region.offset + Offset(column, row - self._top + self._suggestions.height)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        self._width = width
        self._height = self._wanted_height()
        return self._height

    def _wanted_height(self) -> int:
        self._wrapping.update(self._width)
        return self._suggestions.height + min(len(self._wrapping.rows), _MAX_ROWS)

    def _redraw(self) -> None:
        height = self._wanted_height()
        resized, self._height = height != self._height, height
        size = self.size
        self._follow_cursor(height if resized else size.height)
        if resized:
            self.refresh(layout=True)
        else:
            self.refresh(size.region)  # without the border

    def _follow_cursor(self, height: int) -> None:
        _, row = self._wrapping.place(self._draft.cursor)
        shown, total = max(1, height - self._suggestions.height), len(self._wrapping.rows)
        self._top = max(0, min(self._top, row, total - shown), row - shown + 1)
        position = self._suggestions.position or (f"{row + 1}/{total}" if total > shown else None)
        if position != self.border_subtitle:
            self.border_subtitle = position

    def _scroll_rows(self, by: int) -> None:
        hidden = len(self._wrapping.rows) + self._suggestions.height - self.size.height
        self._top = max(0, min(self._top + by, hidden))
        self.refresh()

    def on_resize(self) -> None:
        self._width = self.size.width
        self._redraw()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._looks = {}

    def _look(self, part: str = "") -> Style:
        if part not in self._looks:
            self._looks[part] = self.get_component_rich_style(f"composer--{part}") if part else self.rich_style
        return self._looks[part]

    def _offset_at(self, cell: Offset) -> int:
        return self._wrapping.offset(max(0, cell.x), cell.y - self._suggestions.height + self._top)

    def render_line(self, y: int) -> Strip:
        row = y - self._suggestions.height + self._top
        if y < self._suggestions.height:
            segments = self._suggestion(self._suggestions.top + y)
        elif row >= len(self._wrapping.rows):
            segments = []
        else:
            has_cursor = self.has_focus and row == self._wrapping.place(self._draft.cursor)[1]
            segments = self._row(row, has_cursor) if self._draft.text else self._hint(has_cursor)
        return Strip(segments).adjust_cell_length(self._width, self._look())

    def _hint(self, has_cursor: bool) -> list[Segment]:
        cursor = Segment(" ", self._look() + _CURSOR if has_cursor else self._look())
        hint = one_line(self._placeholder)
        while cell_len(hint) >= self._width and _DOT in hint:  # its tips go whole, the last first
            hint = hint.rpartition(_DOT)[0]
        return [cursor, Segment(shorten(hint, self._width - 1), self._look("hint"))]

    def _suggestion(self, index: int) -> list[Segment]:
        item, chosen = self._suggestions.items[index], index == self._suggestions.index
        room = self._width - _AROUND_A_LABEL
        column = min(self._suggestions.label_width, room // 2)
        label = shorten_path(one_line(item.label or item.text), room)
        label = f"{'›' if chosen else ' '} {set_cell_size(label, max(column, cell_len(label)))} "
        help = shorten(f" {one_line(item.help)}".rstrip(), self._width - cell_len(label))
        return [Segment(label, self._look("chosen" if chosen else "")), Segment(help, self._look("hint"))]

    def _row(self, row: int, has_cursor: bool) -> list[Segment]:
        draft = self._draft
        start, stop = self._wrapping.rows[row]
        first, last = draft.selection
        edges = {start, stop, first, last, draft.right() if has_cursor else stop}
        edges.update(edge for fold in FOLD.finditer(draft.text, start, stop) for edge in fold.span())
        segments = []
        for left, right in pairwise(sorted(edge for edge in edges if start <= edge <= stop)):
            text = draft.text[left:right]
            style = self._look("selection" if first <= left < last else "fold" if FOLD.match(text) else "")
            segments.append(
                Segment(draft.shown(text), style + _CURSOR if has_cursor and left == draft.cursor else style)
            )
        if has_cursor and draft.cursor == stop:
            segments.append(Segment(" ", self._look() + _CURSOR))
        return segments
