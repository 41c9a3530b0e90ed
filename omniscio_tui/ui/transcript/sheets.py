"""The laid-out entries of one chat."""

from collections import OrderedDict
from functools import partial

from omniscio_tui.model.chat import Entry
from omniscio_tui.ui.transcript.entries import EntryLayout, is_row, is_shown, plain_words
from omniscio_tui.ui.transcript.rows import Row, Run, Sheet
from omniscio_tui.ui.transcript.store import Store

MOST_SHEETS = 400

_GAP, _NO_GAP = Run([Row()]), Run([])
_NOTHING = Sheet([])


class Sheets:
    def __init__(self, store: Store, plain: bool, expanded: dict[int, bool]) -> None:
        self.expanded = expanded  # by entry id, for the rows that the user has opened or closed
        self.overlays: dict[int, str] = {}
        self._store, self._plain, self._width = store, plain, 0
        self._kept: OrderedDict[int, tuple[EntryLayout, Entry | None, Sheet]] = OrderedDict()

    def get(self, seq: int, width: int) -> Sheet | None:
        entry = self._store.get(seq)
        if entry is None:
            return None
        if width != self._width:
            self._width = width
            self._kept.clear()
        if self._repeats(entry):
            return _NOTHING
        gap = _NO_GAP if is_row(entry) and self._row_before(seq) else _GAP
        if seq in self._kept:
            self._kept.move_to_end(seq)
            layout, laid_out, sheet = self._kept[seq]
            if laid_out is entry and (not sheet.runs or sheet.runs[0] is gap):
                return sheet
        else:
            layout = EntryLayout(width, self._plain, self.expanded, partial(self._store.detail, seq=seq))
        runs = layout.overlay(entry, self.overlays[seq]) if seq in self.overlays else layout.runs(entry)
        sheet = Sheet([gap, *runs] if runs else [])
        self._kept[seq] = layout, entry, sheet
        if len(self._kept) > MOST_SHEETS:
            self._kept.popitem(last=False)
        return sheet

    def shows(self, entry: Entry) -> bool:
        return is_shown(entry, self._plain) and not self._repeats(entry)

    def _repeats(self, entry: Entry) -> bool:
        """In plain words, steps of one kind in a row would all read the same, so the first stands for them."""
        before = self._row_before(entry.seq) if self._plain and entry.tool and entry.state == "done" else None
        return before is not None and plain_words(before) == plain_words(entry)

    def _row_before(self, seq: int) -> Entry | None:
        while (entry := self._store.entries.get(seq := seq - 1)) is not None:
            if is_shown(entry, self._plain):
                return entry if is_row(entry) else None
        return None

    def outdate(self, seq: int) -> None:
        if seq in self._kept:
            layout, _, sheet = self._kept[seq]
            self._kept[seq] = layout, None, sheet
