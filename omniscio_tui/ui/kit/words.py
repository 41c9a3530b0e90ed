"""Styled text as plain data. It is never parsed, and control codes are removed as it is drawn."""

from collections.abc import Iterable

from rich._wrap import divide_line
from textual.content import Content
from textual.content import Span as ContentSpan
from textual.style import Style

from omniscio_tui.model.text import clean

# Text; text and a style; or text, a style and the id of the action that a click runs.
Span = str | tuple[str, str] | tuple[str, str, str]
Words = Span | list[Span]

MUTED = "$foreground-muted"
ACCENT = "$text-primary"
KEY = "bold $text-primary"
AMBER = "$text-warning"
GOOD = "$text-success"
BAD = "$text-error"
BULLET = ("• ", AMBER)
_LONGEST_BUTTON = 32


def pieces(words: Words) -> list[tuple[str, str, str]]:
    """Each span as clean text, its style and its action."""
    spans = [(span,) if isinstance(span, str) else span for span in (words if isinstance(words, list) else [words])]
    return [(clean(text), style, action) for text, style, action, *_ in ((*span, "", "") for span in spans) if text]


def plain(words: Words) -> str:
    return "".join(text for text, _, _ in pieces(words))


def joined(parts: Iterable[Words], separator: Span) -> list[Span]:
    """The parts that are not empty, with a separator between them."""
    return [span for part in map(pieces, parts) if part for span in (separator, *part)][1:]


def clickable(action: str) -> Style:
    return Style.from_meta({"action": action})


def content(words: Words) -> Content:
    """Words in the form that Textual draws, for a border title too."""
    whole = ""
    spans: list[ContentSpan] = []
    for text, style, action in pieces(words):
        start, whole = len(whole), whole + text.expandtabs(4)
        spans += [ContentSpan(start, len(whole), each) for each in (style, action and clickable(action)) if each]
    return Content(whole, spans)


def wrapped(words: Words, width: int) -> Content:
    """`content` for this width, in which no line break parts a key from its label, or a bullet from its text."""
    whole, glued = content(words), ""
    for text, _, action in pieces(words):
        is_one_word = text == BULLET[0] or (action and len(text) <= _LONGEST_BUTTON)
        glued += text.expandtabs(4).replace(" ", "_" if is_one_word else " ")
    if glued == whole.plain or not width:
        return whole
    lines = zip(whole.split(allow_blank=True), glued.split("\n"), strict=False)
    return Content("\n").join(row.rstrip() for line, mask in lines for row in line.divide(divide_line(mask, width)))
