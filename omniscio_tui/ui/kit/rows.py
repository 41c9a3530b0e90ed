"""The one list. It draws only the rows on screen, and its cursor stays with a row's key as rows come and go."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar, overload

from msgspec import Struct
from textual import events
from textual.geometry import Size, clamp
from textual.message import Message
from textual.strip import Strip
from textual.style import Style
from textual.visual import Visual

from omniscio_tui.ui.extensions import load
from omniscio_tui.ui.kit.cells import Column, Piece, lay_out, to_strip
from omniscio_tui.ui.kit.part import Part
from omniscio_tui.ui.kit.words import ACCENT, MUTED, Span, Words, content, pieces, plain

T = TypeVar("T")
_WHEEL_ROWS = 3
_RIGHT_BUTTON = 3
_NOTICEABLE_SECONDS = 0.3


class Row(Struct, Generic[T]):
    key: str
    cells: Sequence[Words]
    value: T | None = None  # a row with none is a heading, which the cursor passes over
    note: Words = ""  # its second line, in a list with `notes`
    markable: bool = True


def heading(text: str) -> Row[Any]:
    return Row(f"heading:{text}", [(text, f"bold {MUTED}")])


class LazyRows(Sequence[Row[T]]):
    """The rows of some items, each made when it is first looked at. An entry may be a row already, as a heading is."""

    def __init__(self, entries: Sequence[T | Row[T]], make: Callable[[T], Row[T]]) -> None:
        self._entries, self._make = list(entries), make

    def __len__(self) -> int:
        return len(self._entries)

    @overload
    def __getitem__(self, index: int) -> Row[T]: ...
    @overload
    def __getitem__(self, index: slice) -> list[Row[T]]: ...
    def __getitem__(self, index: int | slice) -> Row[T] | list[Row[T]]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        if not isinstance(entry := self._entries[index], Row):
            entry = self._entries[index] = self._make(entry)
        return entry


class RowList(Part, Generic[T], can_focus=True):
    DEFAULT_CSS = "RowList { height: 1fr; }"
    ALLOW_SELECT = False
    base_scope = "list"

    class Moved(Message):
        """The cursor is on another row, or on none."""

    class Chosen(Message):
        def __init__(self, row: Row[Any]) -> None:
            super().__init__()
            self.row = row

    def __init__(
        self,
        *,
        columns: Sequence[Column] = (),
        empty: Words = "",
        notes: bool = False,
        marks: bool = False,
        menu: bool = True,
        click_chooses: bool = True,
        id: str | None = None,
    ) -> None:
        super().__init__(id=id)
        self.auto_links = False
        self.columns, self.empty, self.notes = columns, empty, notes
        self._allows_marks, self._has_menu, self._click_chooses = marks, menu, click_chooses
        self.rows: Sequence[Row[T]] = []
        self.marks: set[str] = set()
        self.lit = False  # draw the cursor as focused, while a box that filters the list has the keys
        self.opens = True  # Enter on a row does something
        self.cursor = 0
        self._top = 0
        self._dragged: Row[T] | None = None
        self._was_drag = False

    @property
    def current(self) -> Row[T] | None:
        return row if self.rows and (row := self.rows[self.cursor]).value is not None else None

    @property
    def value(self) -> T | None:
        return self.current.value if self.current else None

    @property
    def caption(self) -> Words:
        """The note of the row under the cursor, for a list that shows one note at a time."""
        return (plain(self.current.note if self.current else "") or " ", MUTED)

    @property
    def targets(self) -> list[T]:
        """The marked rows' values, else the one under the cursor."""
        marked = [row for row in self.rows if row.key in self.marks] if self.marks else []
        rows = marked or self.rows[self.cursor : self.cursor + 1]
        return [row.value for row in rows if row.value is not None]

    def show(self, rows: Sequence[Row[T]], *, from_top: bool = False) -> None:
        before, resized = self.current, len(rows) != len(self.rows)
        self.rows = rows
        if self.marks:
            self.marks &= {row.key for row in rows}
        found = self._index_of(before.key) if before and not from_top else 0
        index = self.cursor if found is None else found
        self._top = 0 if from_top else self._top + (self._top and index - self.cursor)
        self.cursor = self._nearest(index, 1)
        self._set_top(self._top)
        self.refresh(layout=(resized or not rows) and self.styles.is_auto_height)
        self._announce(before)
        if not rows and self.is_attached:
            self.refresh_bindings()

    def await_rows(self) -> None:
        """Say that the first rows are on their way, once they have taken long enough for that to be noticed."""

        def say_so() -> None:
            if not (self.rows or self.empty):
                self.empty = "Loading…"
                self.refresh()

        self.set_timer(_NOTICEABLE_SECONDS, say_so)

    def select(self, key: str) -> bool:
        """Put the cursor on a row, if it is in the list."""
        index = self._index_of(key)
        if index is not None:
            self.move(index - self.cursor)
        return index is not None

    def move(self, by: int) -> None:
        before = self.current
        self.cursor = self._nearest(self.cursor + by, -1 if by < 0 else 1)
        self._reveal()
        self._announce(before)

    def navigate(self, key: str) -> bool:
        """Move the cursor as this key would. Returns whether it is one that does."""
        page, everything = self._page, len(self.rows)
        steps = {"up": -1, "down": 1, "pageup": -page, "pagedown": page, "home": -everything, "end": everything}
        if key in steps:
            self.move(steps[key])
        return key in steps

    def chosen(self, row: Row[T]) -> None:
        """Enter or a click chose a row."""
        self.post_message(self.Chosen(row))

    def dropped(self, row: Row[T], onto: Row[T]) -> None:
        """A row was dragged onto another."""

    def is_shown_elsewhere(self, row: Row[T]) -> bool:
        """Whether the row stays faintly lit when the list does not have the focus."""
        return row is self.current

    def go_back(self) -> bool:
        had_marks, self.marks = bool(self.marks), set()
        self.refresh()
        return had_marks

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        row = self.current
        if not self.rows:
            return action == "choose" and bool(self._keyless_offer)
        allows = {"choose": self.opens, "mark": self._allows_marks and row and row.markable, "menu": self._has_menu}
        return row is not None and bool(allows.get(action, True))

    def action_choose(self) -> None:
        if self.current:
            self.chosen(self.current)
        elif not self.rows:
            self.app.keys.run(self._keyless_offer, self)

    def action_mark(self) -> None:
        if self.current:
            self.marks ^= {self.current.key}
            self.move(1)

    async def action_menu(self) -> None:
        await load("palette:row_menu")(self.app)

    def on_key(self, event: events.Key) -> None:
        if self.navigate({"j": "down", "k": "up"}.get(event.key, event.key)):
            event.stop()

    def on_focus(self) -> None:
        self.refresh()

    def on_blur(self) -> None:
        self.refresh()

    def on_resize(self) -> None:
        self._reveal()

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        event.stop()
        self._set_top(self._top + _WHEEL_ROWS)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        event.stop()
        self._set_top(self._top - _WHEEL_ROWS)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._dragged = self._row_under(event)

    def on_mouse_up(self, event: events.MouseUp) -> None:
        row, onto, self._dragged = self._dragged, self._row_under(event), None
        self._was_drag = False
        if row and onto and row.value is not None and row.key != onto.key:
            self._was_drag = True  # Textual follows it with a click
            self.dropped(row, onto)

    def on_leave(self) -> None:
        self._dragged = None

    def on_click(self, event: events.Click) -> None:
        event.stop()
        if row := self._row_under(event):
            if row.value is None or self._was_drag:
                return
            self.select(row.key)
        if event.button == _RIGHT_BUTTON:
            self.app.keys.run("list.menu", self)
        elif action := event.style.meta.get("action"):
            self.app.keys.run(action, self)
        elif row and event.ctrl:
            self.app.keys.run("list.mark", self)
        elif row and (self._click_chooses or event.chain > 1):
            self.chosen(row)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self.rows) * self._row_height + self._header if self.rows else max(len(self._empty_lines(width)), 1)

    def render_line(self, y: int) -> Strip:
        width, base = self.size.width - 2, self.visual_style
        index, line = divmod(y - self._header, self._row_height)
        index += self._top
        if not self.rows:
            words = self._empty_lines(self.size.width)[y : y + 1] if self.empty else []
            text = Strip.join([to_strip(self, [("▌" if words and self.has_focus else " ", ACCENT, "")], base), *words])
            return text.adjust_cell_length(self.size.width, base.rich_style)
        if y < self._header:
            titles = [(column.title, f"bold {MUTED}") for column in self.columns]
            return self._strip(" ", lay_out(titles, self.columns, width), " ", base)
        if index >= len(self.rows):
            return Strip.blank(self.size.width, base.rich_style)
        row, edge = self.rows[index], " "
        if row.value is None:
            body = lay_out(row.cells if line == self._row_height - 1 else [""], (), width)
        else:
            body = lay_out([row.note], (), width) if line else lay_out(row.cells, self.columns, width)
            if index == self.cursor and (self.has_focus or self.lit):
                # 256 colours have no faint blue.
                faint = "on $primary 18%" if self.app.console.color_system == "truecolor" else "on $foreground 16%"
                edge, base = "▌", base + self._parse(faint)
            elif self.is_shown_elsewhere(row):
                base += self._parse("on $foreground 7%")
            if row.key in self.marks and not line:
                edge, base = "✓", base + self._parse("bold" if index == self.cursor else "on $primary 10%")
        return self._strip(edge, body, self._scroll_mark(y), base)

    @property
    def _keyless_offer(self) -> str:
        """An action that the empty state offers and that has no key of its own. Enter runs it."""
        return next((action for _, _, action in pieces(self.empty) if action and not self.app.keys.of(action)), "")

    def _empty_lines(self, width: int) -> list[Strip]:
        keys, offer = self.app.keys, self._keyless_offer
        words: list[Span] = []
        for text, style, action in pieces(self.empty):
            is_offer = offer and action == offer
            words += keys.hint(offer, text, keys.name("list.choose")) if is_offer else [(text, style or MUTED, action)]
        return Visual.to_strips(self, content(words), max(width - 2, 1), None, self.visual_style)

    @property
    def _row_height(self) -> int:
        return 2 if self.notes else 1

    @property
    def _header(self) -> int:
        return any(column.title for column in self.columns)

    @property
    def _page(self) -> int:
        return max((self.size.height - self._header) // self._row_height, 1)

    def _index_of(self, key: str) -> int | None:
        if self.cursor < len(self.rows) and self.rows[self.cursor].key == key:
            return self.cursor
        return next((index for index, row in enumerate(self.rows) if row.key == key), None)

    def _nearest(self, index: int, direction: int) -> int:
        """The closest row that is not a heading, looking first in one direction."""
        index = clamp(index, 0, max(len(self.rows) - 1, 0))
        ahead, behind = range(index, len(self.rows)), range(min(index, len(self.rows) - 1), -1, -1)
        for candidates in (ahead, behind)[::direction]:
            for candidate in candidates:
                if self.rows[candidate].value is not None:
                    return candidate
        return index

    def _announce(self, before: Row[T] | None) -> None:
        if self.is_attached and (before and before.key) != (self.current and self.current.key):
            self.post_message(self.Moved())
            self.refresh_bindings()

    def _reveal(self) -> None:
        # One row above the cursor stays in view, since it may be its heading.
        self._set_top(max(min(self._top, self.cursor - 1), self.cursor - self._page + 1))

    def _set_top(self, top: int) -> None:
        self._top = clamp(top, 0, max(len(self.rows) - self._page, 0))
        self.refresh()

    def _scroll_mark(self, y: int) -> str:
        count, height = len(self.rows), self.size.height
        if count <= self._page:
            return " "
        length = max(self._page * height // count, 1)
        start = (height - length) * self._top // (count - self._page)
        return "▕" if start <= y < start + length else " "

    def _row_under(self, event: events.MouseEvent) -> Row[T] | None:
        if (offset := event.get_content_offset(self)) is None or offset.y < self._header:
            return None
        index = self._top + (offset.y - self._header) // self._row_height
        return self.rows[index] if index < len(self.rows) else None

    def _parse(self, style: str) -> Style:
        return self.app.stylesheet.parse_style(style)

    def _strip(self, edge: str, body: list[Piece], scroll_mark: str, base: Style) -> Strip:
        return to_strip(self, [(edge, ACCENT, ""), *body, (scroll_mark, MUTED, "")], base)
