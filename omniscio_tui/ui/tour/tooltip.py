"""What a tour says at each stop."""

from __future__ import annotations

import re
from collections.abc import Sequence

from rich.cells import cell_len
from textual.geometry import Region

from omniscio_tui.ui.keys import Keys
from omniscio_tui.ui.kit.part import Label
from omniscio_tui.ui.kit.words import ACCENT, KEY, MUTED, Span, Words, joined, plain, wrapped

_ACTION = re.compile(r"\{(\w+\.\w+)\}")
_MOST_DOTS = 10
_SIDES, _ENDS = 6, 2  # the cells that the border and the padding take


def with_keys(text: str, keys: Keys) -> list[Span]:
    """Each "{area.verb}" that names an action becomes its key as it is bound now, or else its name."""
    spans: list[Span] = []
    for index, part in enumerate(_ACTION.split(" ".join(text.split()))):
        if index % 2 and keys.exists(part):
            spans.append((keys.hint(part)[0][0], KEY))
        else:
            spans.append(f"{{{part}}}" if index % 2 else part)
    return spans


def _spread(left: Words, right: Words, width: int) -> Words:
    gap = width - cell_len(plain(left)) - cell_len(plain(right))
    return joined([left, right], " " * gap if gap >= 2 else "\n")


class Tooltip(Label):
    """The inside of the box. The spotlight draws its border, joined to the ring."""

    DEFAULT_CSS = "Tooltip { position: absolute; padding: 0 2; background: $surface; }"
    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__(id="tour-tip")
        self._title = ""
        self._body: Words = ""
        self._index = self._count = 0
        self._buttons: Sequence[Words] = ()

    def say(self, title: str, body: Words, index: int, count: int, buttons: Sequence[Words]) -> None:
        self._title, self._body, self._index, self._count, self._buttons = title, body, index, count, buttons

    def height_at(self, width: int) -> int:
        """With its border."""
        inside = max(width - _SIDES, 1)
        return wrapped(self._words(width), inside).get_height({}, inside) + _ENDS

    def put(self, box: Region) -> None:
        self.show(self._words(box.width))
        self.styles.offset = (box.x + 1, box.y + 1)
        self.styles.width, self.styles.height = max(box.width - 2, 0), max(box.height - _ENDS, 0)

    def _words(self, box_width: int) -> Words:
        width, index, count = box_width - _SIDES, self._index, self._count
        place: list[Span] = [(f"{index + 1} of {count}", MUTED)] if count > 1 else []
        dots: list[Span] = [("●" * (index + 1), ACCENT), ("○" * (count - index - 1) + " ", MUTED)]
        if 1 < count <= _MOST_DOTS and cell_len(self._title + plain(dots + place)) + 2 <= width:
            place = dots + place
        heading = _spread((self._title, "bold"), place, width)
        return joined([heading, self._body, joined(self._buttons, "  ")], "\n\n")
