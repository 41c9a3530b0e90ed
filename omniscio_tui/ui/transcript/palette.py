"""Turns rows into strips in the colours of the theme."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.strip import Strip

from omniscio_tui.ui.transcript.rows import Row, restyle

# On a dark background, and on a light one.
_SYNTAX = {
    "keyword": ("#c9a0f0", "#8035b8"),
    "string": ("#a5cf8b", "#2c6e24"),
    "number": ("#f0ad7e", "#a34a08"),
    "function": ("#85b6f5", "#1c5bb8"),
    "type": ("#72ccd0", "#08696f"),
}
MARGIN = 2  # at the right: a space, then the position indicator


class Marks(NamedTuple):
    """What is painted over a row."""

    gutter: str = ""
    ranges: tuple[tuple[int, int, str], ...] = ()  # a look for some characters of its body
    thumb: bool = False
    hint: str = ""


class Palette:
    def __init__(self, variables: Mapping[str, str], background: Color) -> None:
        # A theme of the terminal's own sixteen colours has nothing to blend with.
        blends = background.ansi is None

        def colour(name: str) -> Color:
            return Color.parse(variables[name])

        def ink(name: str, strength: float = 1) -> Style:
            if blends:
                return Style(color=background.blend(colour(name), strength, 1).rich_color)
            return Style(color=colour(name).rich_color, dim=strength < 1 or None)

        def tint(name: str, strength: float) -> Style:
            return Style(bgcolor=background.blend(colour(name), strength, 1).rich_color) if blends else Style()

        light = blends and background.brightness > 0.5
        self.base = ink("foreground") + Style(bgcolor=background.rich_color)
        self._looks = {
            **{name: Style(color=pair[light]) for name, pair in _SYNTAX.items()},
            **{name: Style.parse(name) for name in ("bold", "italic", "strike", "underline")},
            "indent": Style(),
            "muted": ink("foreground", 0.76),
            "quiet": ink("foreground", 0.64),
            "faint": ink("foreground", 0.48),  # for lines and marks: too pale for words
            "comment": ink("foreground", 0.68) + Style(italic=True),
            "accent": ink("primary"),
            "bullet": ink("text-primary"),
            "heading": ink("text-primary") + Style(bold=True),
            "link": ink("text-primary") + Style(underline=True),
            "literal": Style(color=_SYNTAX["type"][light]) + tint("foreground", 0.07),
            "success": ink("text-success"),
            "error": ink("text-error"),
            "code": tint("foreground", 0.055),
            "user": tint("primary", 0.14),
            "added": tint("success", 0.16),
            "removed": tint("error", 0.16),
            "added-part": tint("success", 0.34),
            "removed-part": tint("error", 0.34),
            "selected": ink("foreground") + tint("primary", 0.42) if blends else Style(reverse=True),
            "chosen": Style(reverse=True),
            "match": ink("text-warning") + Style(reverse=True, bold=True),
            "hint": ink("text-primary") + Style(reverse=True),
        }
        self.style = lru_cache(512)(self._style)
        self.paint = lru_cache(256)(self._paint)

    def _style(self, look: str) -> Style:
        return Style.combine([self.base, *(self._looks[name] for name in look.split())])

    def _paint(self, row: Row, marks: Marks, width: int) -> Strip:
        style, body = self.style, row.body
        for start, stop, look in marks.ranges:
            body = restyle(body, start, stop, look)
        segments = [
            Segment(marks.gutter, style("accent" if "▌" in marks.gutter else "faint")),
            *[Segment(span.text, style(span.look)) for span in row.lead],
            *[Segment(span.text, style(f"{row.fill} {span.look}")) for span in body],
        ]
        hint = Segment(marks.hint, style("hint"))
        room = max(width - 1 - cell_len(marks.hint), 0)
        shown = Segment.adjust_line_length([segment for segment in segments if segment.text], room, style(row.fill))
        thumb = Segment("▐", style("faint")) if marks.thumb else Segment(" ", self.base)
        return Strip([*shown, hint, thumb] if marks.hint else [*shown, thumb], width)
