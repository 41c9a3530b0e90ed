"""Laid-out text: spans make a row, rows make a run, and runs make the sheet of one entry.

Nothing here has a colour. A span names its looks, and the palette turns those into a style when it is painted.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import accumulate
from typing import Literal, NamedTuple

from msgspec import Struct

from omniscio_tui.ui.transcript.cells import cuts

TAB_SIZE = 4


class Span(NamedTuple):
    text: str
    look: str = ""  # names from the palette, separated by spaces
    link: str = ""


Spans = tuple[Span, ...]


def text_of(spans: Iterable[Span]) -> str:
    return "".join([span.text for span in spans])


class Row(Struct, frozen=True, cache_hash=True):
    lead: Spans = ()  # bars, bullets and line numbers: one cell a character, and never selected
    body: Spans = ()
    fill: str = ""  # the look behind the body, up to the right edge
    wrapped: bool = False  # it continues the row above
    toggles: int | None = None  # the id of the entry that it expands
    expanded: bool = False
    awaits: str = ""  # the language whose highlighter has yet to load


class Run:
    """The rows of one paragraph, table or stretch of code. A text has the same runs at every width."""

    # On the label of a code block: its language, and the runs that hold its lines.
    code: "tuple[str, Sequence[Run]] | None" = None
    # Set on runs that make their rows only when shown. They hold no links.
    source: str | None = None

    def __init__(self, rows: Sequence[Row]) -> None:
        self._rows = rows
        self.height = len(rows)

    @property
    def rows(self) -> Sequence[Row]:
        return self._rows


class LazyRows(Sequence[Row]):
    """Rows in groups of known heights. `draw` makes those of a group, given its index, when one is first wanted."""

    def __init__(self, heights: Iterable[int], draw: Callable[[int], Sequence[Row]]) -> None:
        self._starts, self._draw = list(accumulate(heights, initial=0)), cache(draw)

    def __len__(self) -> int:
        return self._starts[-1]

    def __getitem__(self, line: int) -> Row:  # type: ignore[override]
        line = range(len(self))[line]
        group = bisect_right(self._starts, line) - 1
        return self._draw(group)[line - self._starts[group]]


class Spot(NamedTuple):
    """Something inside an entry that the keyboard cursor can rest on."""

    kind: Literal["link", "code", "step"]
    line: int
    height: int
    link: str = ""
    step: int | None = None
    code: tuple[str, Sequence[Run]] | None = None

    @property
    def place(self) -> tuple[int, str]:
        return self.line, self.link


class Sheet:
    def __init__(self, runs: Sequence[Run]) -> None:
        self.runs = runs
        self.starts = list(accumulate([run.height for run in runs], initial=0))
        self.height = self.starts[-1]

    def run_at(self, line: int) -> int:
        return min(bisect_right(self.starts, line), len(self.runs)) - 1

    def rows_from(self, line: int) -> Iterator[Row]:
        for index in range(max(self.run_at(line), 0), len(self.runs)):
            rows = self.runs[index].rows
            yield from map(rows.__getitem__, range(max(line - self.starts[index], 0), len(rows)))

    def find(self, pattern: re.Pattern[str]) -> int | None:
        """The first line with a match."""
        for start, run in zip(self.starts, self.runs, strict=False):
            if run.source is None or pattern.search(run.source):
                for line, row in enumerate(run.rows, start):
                    if pattern.search(text_of(row.body)):
                        return line
        return None

    @cached_property
    def spots(self) -> list[Spot]:
        found: list[Spot] = []
        for start, run in zip(self.starts, self.runs, strict=False):
            if run.code:
                found.append(Spot("code", start, 2 + sum(part.height for part in run.code[1]), code=run.code))
            for line, row in enumerate(run.rows if run.source is None else (), start):
                if row.toggles is not None and row.lead:
                    found.append(Spot("step", line, 1, step=row.toggles))
                for link in dict.fromkeys(span.link for span in row.body if span.link):
                    if found and found[-1].link == link and found[-1].line + found[-1].height == line and row.wrapped:
                        found[-1] = found[-1]._replace(height=found[-1].height + 1)
                    else:
                        found.append(Spot("link", line, 1, link=link))
        return found


def split(spans: Iterable[Span], starts: Sequence[int]) -> list[Spans]:
    """The spans in pieces, one beginning at each of `starts` (the first of which is 0)."""
    pieces: list[list[Span]] = [[]]
    offset = 0
    for text, look, link in spans:
        taken = 0
        while len(pieces) < len(starts) and (cut := starts[len(pieces)] - offset) < len(text):
            if cut > taken:
                pieces[-1].append(Span(text[taken:cut], look, link))
            pieces.append([])
            taken = cut
        if text:
            pieces[-1].append(Span(text[taken:], look, link))
        offset += len(text)
    return [*map(tuple, pieces), *[()] * (len(starts) - len(pieces))]


def restyle(spans: Spans, start: int, stop: int, look: str) -> Spans:
    """The spans with one more look on the characters from `start` to `stop`."""
    before, inside, after = split(spans, (0, start, stop))
    return (*before, *[span._replace(look=f"{span.look} {look}") for span in inside], *after)


def lines_of(spans: Iterable[Span]) -> list[Spans]:
    lines: list[list[Span]] = [[]]
    for text, look, link in spans:
        for index, part in enumerate(text.split("\n")):
            if index:
                lines.append([])
            if part:
                lines[-1].append(Span(part, look, link))
    return list(map(tuple, lines))


def wrap(spans: Iterable[Span], width: int, first: Spans = (), rest: Spans = ()) -> list[Row]:
    """Prose wrapped at words. The first row is led by `first`, and the others by `rest`."""
    rows: list[Row] = []
    room = width - len(text_of(rest))
    for line in lines_of(spans):
        for index, body in enumerate(split(line, cuts(text_of(line), room, words=True))):
            rows.append(Row(rest if rows else first, body, wrapped=index > 0))
    return rows


def height_of(text: str, room: int) -> int:
    """How many rows `wrap` makes of a text."""
    return sum([len(cuts(line, room, words=True)) for line in text.split("\n")])
