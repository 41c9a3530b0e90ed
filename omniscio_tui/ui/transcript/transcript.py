"""A chat's transcript: one widget however long the chat is."""

import re
import sys
from collections.abc import Callable, Iterable
from typing import NamedTuple

from textual.binding import Binding
from textual.message import Message

from omniscio_tui.model.chat import Entry
from omniscio_tui.model.events import EntryChanged, TextAdded
from omniscio_tui.model.text import clean
from omniscio_tui.ui.transcript.entries import is_row, source_text
from omniscio_tui.ui.transcript.palette import Marks
from omniscio_tui.ui.transcript.reader import Reader
from omniscio_tui.ui.transcript.rows import Sheet, text_of
from omniscio_tui.ui.transcript.scroller import Line, Place
from omniscio_tui.ui.transcript.sheets import Sheets
from omniscio_tui.ui.transcript.store import LoadDetail, LoadEntries, Store

READ_AHEAD = 40  # entries either side of a view that has left the end
CURSOR_ROWS = 3  # how far an arrow key scrolls within a long entry
NEW_OUTPUT = "↓ New output"


class Position(NamedTuple):
    """Where a reader was in a chat."""

    place: Place
    expanded: dict[int, bool]
    seen: tuple[int, int]  # the chat's extent when they were last at its end


class Transcript(Reader):
    scope = "transcript"
    DEFAULT_CSS = "Transcript { height: 1fr; }"
    BINDINGS = [
        Binding("up", "step(-1)", show=False),
        Binding("down", "step(1)", show=False),
        Binding("shift+up", "extend(-1)", show=False),
        Binding("shift+down", "extend(1)", show=False),
    ]
    GUTTER = 2

    class LinkOpened(Message):
        """The user chose a link, here or in a document. The address is outside text, of any scheme."""

        def __init__(self, url: str) -> None:
            super().__init__()
            self.url = url

    def __init__(
        self, load_entries: LoadEntries, load_detail: LoadDetail, *, plain: bool = False, id: str | None = None
    ) -> None:
        super().__init__(follows=True, id=id or "transcript")
        self._loaders, self.plain = (load_entries, load_detail), plain
        self._flip: Callable[[Entry], object] | None = None
        self.show(0, [])

    def show(self, count: int, entries: Iterable[Entry], position: Position | None = None) -> None:
        """Shows a chat of `count` entries, of which any may be given."""
        if self.is_mounted:
            self.workers.cancel_group(self, "fetch")
        self._store = Store(*self._loaders, lambda fetch: self._in_background(fetch, "fetch"), self._fetched)
        self._store.entries.update({entry.seq: entry for entry in entries})
        self._sheets = Sheets(self._store, self.plain, dict(position.expanded) if position else {})
        self._scroller.count, self._scroller.place = count, position.place if position else None
        self._seen = position.seen if position else self._extent()
        self._cursor = self._spot = self._selection = self._pressed = None
        self._selected_from: int | None = None
        self._matches: tuple[int, re.Pattern[str]] | None = None
        self._sought: int | None = None  # the entry to go to once it has loaded
        self._redraw()

    @property
    def position(self) -> Position | None:
        """For `show`, to come back to the same place. None while the view follows the end."""
        place = self._scroller.place
        return None if place is None else Position(place, dict(self._sheets.expanded), self._seen)

    @property
    def selected_entry(self) -> Entry | None:
        return None if self._cursor is None else self._store.entries.get(self._cursor)

    def recent(self, n: int) -> list[Entry]:
        """The last `n` entries, oldest first, without those that were dropped or are not loaded."""
        count = self._scroller.count
        entries = map(self._store.entries.get, range(max(count - n, 0), count))
        return [entry for entry in entries if entry and entry.state != "dropped"]

    def apply(self, event: EntryChanged | TextAdded) -> None:
        if isinstance(event, TextAdded):
            self._store.add_text(event.seq, event.offset, event.added)
        elif event.entry.seq >= 0:
            self._store.put(event.entry)
            self._scroller.count = max(self._scroller.count, event.entry.seq + 1)
            self._store.trim(self._scroller.top[0], self._scroller.count)
        self._redraw_soon()

    def overlay(self, seq: int, markdown: str | None) -> None:
        """Shows other text in an entry's place, or the entry again for None."""
        if markdown is None:
            self._sheets.overlays.pop(seq, None)
        else:
            self._sheets.overlays[seq] = markdown
        self._fetched(seq)

    def offer_flip(self, flip: Callable[[Entry], object] | None) -> None:
        """Puts a ⇄ beside each finished answer, and calls `flip` with the one whose ⇄ is clicked."""
        if (flip is None) != (self._flip is None):
            self._redraw_soon()
        self._flip = flip

    def _flippable(self, line: Line) -> Entry | None:
        """The answer that begins on this line, if it has a ⇄."""
        entry = self._store.entries.get(line.seq) if self._flip and line.line == 1 else None
        return entry if entry and entry.role == "assistant" and entry.state == "done" else None

    def overlay_at(self, seq: int) -> str | None:
        return self._sheets.overlays.get(seq)

    def go_to(self, seq: int, highlight: str = "") -> None:
        """Shows an entry, with the words of `highlight` marked in it."""
        if not self._scroller.count:
            return
        seq = min(max(seq, 0), self._scroller.count - 1)
        words = sorted({word.strip('"') for word in highlight.split()} - {""}, key=len, reverse=True)
        self._matches = (seq, re.compile("|".join(map(re.escape, words)), re.IGNORECASE)) if words else None
        self._cursor = self._sought = seq
        self._spot = self._selection = None
        self._scroller.place = Place(seq)
        self._store.retry()
        self._redraw()

    def _sheet(self, seq: int) -> Sheet | None:
        return self._sheets.get(seq, self._scroller.width) if self._scroller.width else None

    async def _loaded_sheet(self, seq: int) -> Sheet | None:
        if seq not in self._store.entries:
            await self._store.load_window(seq)
        return self._sheet(seq)

    def _fetched(self, seq: int | None) -> None:
        if seq is not None:
            self._sheets.outdate(seq)
        self._redraw_soon()

    def _extent(self) -> tuple[int, int]:
        last = self._store.entries.get(self._scroller.count - 1)
        return self._scroller.count, len(last.text) if last else 0

    def _locate(self) -> None:
        scroller = self._scroller
        if self._sought is not None:
            self._seek(self._sought)
        super()._locate()
        self._store.trim(scroller.top[0], scroller.count)
        if scroller.place is None:
            self._seen = self._extent()
        elif scroller.lines:
            first, last = scroller.top[0] - READ_AHEAD, scroller.lines[-1].seq + READ_AHEAD
            for seq in range(max(first, 0), min(last, scroller.count)):
                self._store.get(seq)
        if self.has_focus and self._cursor is None and scroller.lines:
            self._cursor = scroller.lines[-1].seq

    def _seek(self, seq: int) -> None:
        entry = self._store.get(seq)
        if entry is None:
            return
        line = self._first_match(seq)
        if line is None and self._matches and is_row(entry):
            self._sheets.expanded[entry.id] = True
            self._sheets.outdate(seq)
            line = self._first_match(seq)
        if line is None and self._store.is_fetching(entry):
            return
        self._sought = None
        in_first_view = line is None or line < self._scroller.height - 2
        self._scroller.anchor((seq, 0 if in_first_view or not line else line - self._scroller.height // 3))

    def _first_match(self, seq: int) -> int | None:
        sheet = self._sheet(seq)
        return sheet.find(self._matches[1]) if sheet and self._matches else None

    def _marks(self, line: Line) -> Marks:
        ranges = super()._marks(line).ranges
        if self._matches and self._matches[0] == line.seq:
            ranges += tuple((*found.span(), "match") for found in self._matches[1].finditer(text_of(line.row.body)))
        here = line.seq == self._cursor and self.has_focus and bool(line.line or line.row.body or line.row.lead)
        cursor = "▌" if here else " "
        return Marks(f"⇄{cursor}" if self._flippable(line) else f"{cursor} ", ranges)

    def _hint(self) -> str:
        behind = self._scroller.place is not None and self._extent() > self._seen
        return super()._hint() or (NEW_OUTPUT if behind else "")

    def _thumb(self) -> range:
        return range(0) if self._scroller.place is None else super()._thumb()

    def _moved(self) -> None:
        self._sought = None
        self._store.retry()
        super()._moved()

    def _link_message(self, url: str) -> Message:
        return self.LinkOpened(url)

    async def _whole_text(self) -> tuple[str, str]:
        entry = self.selected_entry
        if entry is None or (self.plain and is_row(entry)):
            return "", "txt"
        if entry.seq in self._sheets.overlays:
            return clean(self._sheets.overlays[entry.seq]), "md"
        if self._spot and self._spot.step is not None:
            return source_text((await self._loaders[1](self._spot.step)).entry), "txt"
        return source_text(await self._store.whole(entry)), "md" if entry.role == "assistant" else "txt"

    def on_focus(self) -> None:
        if self._scroller.place is None or all(line.seq != self._cursor for line in self._scroller.lines):
            self._cursor = self._spot = None

    def _clicked(self, line: Line, link: str) -> None:
        hint = self._frame[self._pointer.y][1].hint
        if hint.strip() == NEW_OUTPUT and self._pointer.x >= self._frame_size.width - 1 - len(hint):
            self.action_end()
        else:
            super()._clicked(line, link)
            self._toggle(line)
            if self._flip and self._pointer.x < self.GUTTER and (answer := self._flippable(line)):
                self._flip(answer)

    def _toggle(self, line: Line) -> None:
        if line.row.toggles is None:
            return
        self._scroller.anchor(min(self._scroller.top, (line.seq, line.line)))
        self._sheets.expanded[line.row.toggles] = not line.row.expanded
        self._sheets.outdate(line.seq)
        self._selection = None
        if sheet := self._sheet(line.seq):
            self._scroller.reveal((line.seq, line.line), 1 if line.row.expanded else sheet.height - line.line)
        self._moved()

    def _row_to_toggle(self) -> Line | None:
        if self._cursor is None or not (sheet := self._sheet(self._cursor)) or not sheet.runs:
            return None
        line = next(self._scroller.walk((self._cursor, self._spot.line if self._spot else sheet.starts[1])), None)
        return line if line and line.row.toggles is not None else None

    def action_open(self) -> None:
        if line := self._row_to_toggle():
            self._toggle(line)
        else:
            super().action_open()

    def action_deselect(self) -> None:
        self._matches = None
        super().action_deselect()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if (action == "open" and self._row_to_toggle()) or (action == "deselect" and self._matches):
            return True
        return super().check_action(action, parameters)

    def _neighbour(self, seq: int, direction: int) -> int | None:
        while 0 <= (seq := seq + direction) < self._scroller.count and (entry := self._store.get(seq)):
            if self._sheets.shows(entry):
                return seq
        return None

    def action_step(self, direction: int) -> None:
        """Moves the cursor to the next entry, after scrolling through what is left of a long one."""
        self._selection = self._spot = self._selected_from = None
        scroller = self._scroller
        if not scroller.lines:
            return
        edge = scroller.lines[-1 if direction > 0 else 0]
        if self._cursor is None or all(line.seq != self._cursor for line in scroller.lines):
            self._cursor = scroller.lines[0 if direction > 0 else -1].seq
        elif edge.seq == self._cursor and scroller.step(edge[:2], direction)[0] == edge.seq:
            scroller.scroll(direction * CURSOR_ROWS)
        elif (seq := self._neighbour(self._cursor, direction)) is not None:
            self._move_cursor(seq, direction)
        self._moved()

    def _move_cursor(self, seq: int, direction: int) -> None:
        self._cursor = seq
        if sheet := self._sheet(seq):
            # An entry too long to show whole comes in from the side that the cursor came from.
            rows = sheet.height if sheet.height <= self._scroller.height else CURSOR_ROWS
            self._scroller.reveal((seq, 0 if direction > 0 else sheet.height - rows), rows)

    def action_extend(self, direction: int) -> None:
        """Selects whole entries, from where the cursor was."""
        if self._cursor is None:
            return
        if self._selection is None or self._selected_from is None:
            self._selected_from = self._cursor
        elif (seq := self._neighbour(self._cursor, direction)) is not None:
            self._move_cursor(seq, direction)
        first, last = sorted((self._selected_from, self._cursor))
        self._spot, self._selection = None, ((first, 0, 0), (last, sys.maxsize, 0))
        self._moved()

    def action_end(self) -> None:
        self._cursor = self._spot = None
        super().action_end()

    def action_start(self) -> None:
        self.go_to(0)

    def action_previous_prompt(self) -> None:
        self._in_background(lambda: self._go_to_prompt(-1), "fetch")

    def action_next_prompt(self) -> None:
        self._in_background(lambda: self._go_to_prompt(1), "fetch")

    async def _go_to_prompt(self, direction: int) -> None:
        seq = self._scroller.top[0] if self._cursor is None else self._cursor
        while 0 <= (seq := seq + direction) < self._scroller.count:
            if seq not in self._store.entries:
                await self._store.load_window(seq)
            if self._store.entries[seq].role == "user":
                self.go_to(seq)
                return
