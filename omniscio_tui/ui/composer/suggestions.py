"""What the composer offers: completions of the text before the cursor, and earlier messages."""

from collections.abc import Sequence
from typing import NamedTuple

_SHOWN = 6


class Completion(NamedTuple):
    text: str  # what is inserted
    replaces: int = 0  # how many characters before the cursor it takes the place of
    label: str = ""  # what the list shows, if not the text
    help: str = ""


class Suggestions:
    """A list of completions, one of them highlighted."""

    def __init__(self, items: Sequence[Completion] = (), before_cursor: str = "") -> None:
        self.items = items
        self.before_cursor = before_cursor  # the text that they were made for
        self.index = 0
        self.top = 0
        self.height = min(len(items), _SHOWN)

    @property
    def label_width(self) -> int:
        """Of the longest label on show, so that what is said about each starts in one column."""
        return max(len(item.label or item.text) for item in self.items[self.top : self.top + self.height])

    @property
    def position(self) -> str:
        return f"{self.index + 1} of {len(self.items)}" if len(self.items) > self.height else ""

    def step(self, by: int) -> None:
        self.index = (self.index + by) % len(self.items)
        self.top = max(min(self.top, self.index), self.index - self.height + 1)

    def chosen(self, before_cursor: str) -> tuple[int, str]:
        """Where the highlighted completion starts, and its text. More may have been typed since it was offered."""
        item = self.items[self.index]
        return min(len(before_cursor), max(0, len(self.before_cursor) - item.replaces)), item.text


class Recall:
    """A walk through earlier messages, newest first, that ends back at the unsent draft."""

    def __init__(self, unsent: str, earlier: Sequence[str]) -> None:
        self._texts = [unsent, *earlier]
        self._index = 0

    def step(self, back: int) -> str | None:
        if not 0 <= self._index + back < len(self._texts):
            return None
        self._index += back
        return self._texts[self._index]

    @property
    def at_unsent(self) -> bool:
        return self._index == 0
