"""Measures and cuts text by terminal cells, always between whole characters."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate

from rich.cells import cell_len, get_character_cell_size

# Several code points that a terminal draws as one: a flag, or an emoji with joiners, a skin tone or a variant.
_CLUSTER = re.compile("[\U0001f1e6-\U0001f1ff]{2}|.(?:\u200d.?|[\ufe0f\U0001f3fb-\U0001f3ff])+")


def edges(text: str) -> Sequence[int]:
    """The cell at which each code point starts, and then the width of the whole."""
    if text.isascii():
        return range(len(text) + 1)
    widths = list(map(get_character_cell_size, text))
    for found in _CLUSTER.finditer(text):
        widths[found.start() : found.end()] = [cell_len(found.group())] + [0] * (len(found.group()) - 1)
    return list(accumulate(widths, initial=0))


def character_at(text: str, cell: int) -> tuple[int, int]:
    """Where the character that covers `cell` starts and stops in the text."""
    starts = edges(text)
    start = bisect_right(starts, max(cell, 0)) - 1
    return start, start if start == len(text) else bisect_right(starts, starts[start + 1]) - 1


def shorten(text: str, width: int) -> str:
    starts = edges(text)
    if starts[-1] <= width:
        return text
    return text[: bisect_right(starts, width - 1) - 1].rstrip() + "…" if width > 0 else ""


def shorten_path(path: str, width: int) -> str:
    """Keeps the end, where the file's name is."""
    starts = edges(path)
    if starts[-1] <= width:
        return path
    first_cell = starts[bisect_left(starts, starts[-1] - width + 1)] if width > 0 else None
    return "" if first_cell is None else "…" + path[character_at(path, first_cell)[0] :]


def cuts(line: str, width: int, words: bool) -> Sequence[int]:
    """Where each row of a wrapped line starts. With `words`, a row may end in one space beyond the width."""
    width = max(width, 2)
    if line.isascii() and (len(line) <= width or not words):
        return range(0, len(line) or 1, width)
    starts, found, is_ascii = edges(line), [0], line.isascii()
    while starts[-1] - starts[start := found[-1]] > width:
        stop = start + width if is_ascii else max(bisect_right(starts, starts[start] + width) - 1, start + 1)
        # Chinese and Japanese have no spaces, and break before any character.
        if words and stop < len(line) and starts[stop + 1] - starts[stop] < 2:
            space = line.rfind(" ", start, stop + 1)
            if space > start and not line[start:space].isspace():
                stop = space + 1
        if stop == len(line):
            break
        found.append(stop)
    return found
