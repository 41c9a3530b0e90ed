"""Markdown tables: a grid while one fits, and else a short list for each row.

A table only measures its rows, and draws those that are shown, so a column that widens costs little.
"""

from collections.abc import Callable, Sequence
from itertools import zip_longest
from operator import add, le

from rich.cells import cell_len

from omniscio_tui.ui.transcript.inline import inline
from omniscio_tui.ui.transcript.rows import LazyRows, Row, Run, Span, Spans, height_of, text_of, wrap

NARROWEST_COLUMN = 10


class TableRow:
    def __init__(self, cells: Sequence[str], exact: bool, look: str) -> None:
        self.cells = [inline(cell, exact, look) for cell in cells]
        self.texts = list(map(text_of, self.cells))
        self.natural = [max(cell_len(text), 2) for text in self.texts]
        self.is_plain = all(text.isascii() and "\n" not in text for text in self.texts)
        self._measured: tuple[object, int] = None, 0

    def height(self, layout: object, measure: "Callable[[TableRow], int]") -> int:
        """It is measured again only when the layout has changed."""
        if self._measured[0] != layout:
            self._measured = layout, measure(self)
        return self._measured[1]


def table(rows: list[TableRow], aligns: tuple[str, ...], width: int, first: Spans, lead: Spans) -> Run:
    natural = [max(column) for column in zip(*[row.natural for row in rows], strict=True)]
    if widths := _share(natural, width - len(text_of(lead)) - 3 * len(natural) - 1):
        return _grid(rows, widths, aligns, first, lead)
    return _stacked(rows, width, first, lead)


def _share(natural: list[int], room: int) -> tuple[int, ...] | None:
    """Narrow columns keep their width, and the wide ones share the rest."""
    widths = list(natural)
    for placed, column in enumerate(sorted(range(len(natural)), key=natural.__getitem__)):
        widths[column] = min(natural[column], room // (len(natural) - placed))
        if widths[column] < min(natural[column], NARROWEST_COLUMN):
            return None
        room -= widths[column]
    return tuple(widths)


def _rule(corners: str, widths: tuple[int, ...], lead: Spans) -> Row:
    left, joint, right = tuple(corners)
    return Row(lead, (Span(left + joint.join("─" * (width + 2) for width in widths) + right, "faint"),))


def _grid(rows: list[TableRow], widths: tuple[int, ...], aligns: tuple[str, ...], first: Spans, lead: Spans) -> Run:
    def measure(row: TableRow) -> int:
        if row.is_plain and all(map(le, row.natural, widths)):
            return 1
        return max(map(height_of, row.texts, widths))

    heights = [row.height(widths, measure) for row in rows]
    ruled = max(heights[1:], default=1) > 1
    top, between = _rule("╭┬╮", widths, first), _rule("├┼┤", widths, lead)
    above = [[top], [between], *[[between] * ruled] * (len(rows) - 2)][: len(rows)]

    def draw(index: int) -> list[Row]:
        if index == len(rows):
            return [_rule("╰┴╯", widths, lead)]
        return above[index] + _grid_row(rows[index], widths, aligns, lead)

    return Run(LazyRows([*map(add, heights, map(len, above)), 1], draw))


def _grid_row(row: TableRow, widths: tuple[int, ...], aligns: tuple[str, ...], lead: Spans) -> list[Row]:
    rows = []
    for parts in zip_longest(*map(wrap, row.cells, widths), fillvalue=Row()):
        body = [Span("│", "faint")]
        for part, width, align in zip(parts, widths, aligns, strict=True):
            text = text_of(part.body)
            spare = width - cell_len(text.removesuffix(" "))
            left = spare if align.endswith("right") else spare // 2 if align.endswith("center") else 0
            right = spare - left + (not text.endswith(" "))
            body += [Span(" " * (left + 1)), *part.body, Span(" " * right), Span("│", "faint")]
        rows.append(Row(lead, tuple(body)))
    return rows


def _stacked(rows: list[TableRow], width: int, first: Spans, lead: Spans) -> Run:
    heading, *body = rows
    body = body or [TableRow([""] * len(heading.cells), False, "")]
    room = width - len(text_of(lead))
    labels = [(*name, Span(": ", "muted")) if text_of(name) else () for name in heading.cells]
    rule = (Span("─" * min(room, 40), "faint"),)

    def measure(row: TableRow) -> int:
        return sum(height_of(text_of(label) + text, room - 2) for label, text in zip(labels, row.texts, strict=True))

    def draw(index: int) -> list[Row]:
        if not index:
            return [Row(first, rule)]
        drawn = []
        for label, cell in zip(labels, body[index - 1].cells, strict=True):
            drawn += wrap((*label, *cell), width, lead, (*lead, Span("  ")))
        return [*drawn, Row(lead, rule)]

    return Run(LazyRows([1, *[row.height(room, measure) + 1 for row in body]], draw))
