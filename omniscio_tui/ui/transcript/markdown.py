"""Markdown laid out as it streams in. Only the blocks that more text could still change are parsed again."""

import re
from functools import lru_cache
from itertools import takewhile
from typing import TYPE_CHECKING, Literal, NamedTuple

from omniscio_tui.model.text import clean, visible
from omniscio_tui.ui.transcript.inline import LONGEST_PARAGRAPH, inline, parser
from omniscio_tui.ui.transcript.listing import Listing, listing
from omniscio_tui.ui.transcript.rows import Row, Run, Span, Spans, text_of, wrap
from omniscio_tui.ui.transcript.table import TableRow, table

if TYPE_CHECKING:
    from markdown_it.token import Token

_BULLETS = "•◦▪"
_TASKS = {"[ ] ": "□ ", "[x] ": "✓ ", "[X] ": "✓ "}
_HEADINGS = {"h1": "heading underline", "h2": "heading"}
_MARKER = r"(?: *(?:>|(?:[-+*]|\d+[.)])(?= {1,4}\S)))"
_CELL_BORDER = re.compile(r"(?<!\\)\|")


class _Start(NamedTuple):
    """Where parsing can begin again: at a block however deeply nested, or inside a paragraph that is shown as it is."""

    line: int
    run: int  # the gap before it is laid out already
    context: tuple[str, ...] = ()  # made-up lines that open the quotes and items that it is in
    leads: Spans = ()
    numbers: tuple[int | None, ...] = ()
    within: Literal["", "list", "paragraph"] = ""  # what it carries on


class _Held(NamedTuple):
    """What was read from the whole lines of a growing fence or table, so that they need not be parsed again."""

    lines: list[str]
    code: list[Listing]
    rows: list[TableRow]


_NOTHING_HELD = _Held([], [], [])


class Markdown:
    def __init__(self, width: int, lead: Spans = (), *, exact: bool = False, look: str = "") -> None:
        self.width, self.lead, self.exact, self.look = width, lead, exact, look
        self._restart()

    def _restart(self) -> None:
        self._taken = ""  # the whole lines of the source that have been read
        self._settled: list[Run] = []
        self._lines: list[str] = []  # those of them that are not settled yet, made safe
        self._held: dict[int, _Held] = {}  # by the line that opens the block; its lines are taken out of `_lines`
        self._start: _Start | None = None  # that of `_lines`, which begin with its context

    def runs(self, source: str) -> list[Run]:
        """The layout of `source`. It is quick when that extends the source of the last call."""
        if not source.startswith(self._taken):
            self._restart()
        # A control sequence never spans lines, and the unfinished line is read afresh each time.
        *whole, unfinished = (visible if self.exact else clean)(source[len(self._taken) :]).split("\n")
        self._taken = source[: source.rfind("\n") + 1]
        self._lines += whole
        lines = [*self._lines, unfinished]
        tokens: list[Token] = []
        parser().block.parse("\n".join(lines), parser(), {}, tokens)
        blocks = _Blocks(self, lines, self._held)
        blocks.add(tokens, self._start)
        runs = [*self._settled, *blocks.runs]
        self._settle(blocks)
        return runs[1:]  # every block comes after a gap

    def _settle(self, blocks: "_Blocks") -> None:
        # A block is finished once the next has two whole lines: it takes the second to tell a table from prose.
        finished = [start for start in blocks.starts if start.line + 2 <= len(self._lines)]
        if blocks.growing:
            opening, first, more = blocks.growing
            held = self._held.get(opening, _NOTHING_HELD)
            self._held[opening] = _Held(held.lines + more.lines, held.code + more.code, held.rows + more.rows)
            del self._lines[first : first + len(more.lines)]
        if finished:
            self._start = start = finished[-1]
            self._settled += blocks.runs[: start.run]
            self._lines[: start.line] = start.context
            shift = start.line - len(start.context)
            self._held = {opening - shift: held for opening, held in self._held.items() if opening >= start.line}


class _Blocks:
    """Turns block tokens into runs."""

    def __init__(self, markdown: Markdown, lines: list[str], held: dict[int, _Held]) -> None:
        self.runs: list[Run] = []
        self.starts: list[_Start] = []
        # If the last thing is a fence or a table: the line that opens it, and what can be held from which line on.
        self.growing: tuple[int, int, _Held] | None = None
        self._markdown, self._width, self._lines, self._held = markdown, markdown.width, lines, held
        self._first: list[Span] = []  # what leads the next row, one span for each open quote or item
        self._rest: list[Span] = []
        self._numbers: list[int | None] = []  # the next number of each open list
        self._openers: list[str] = []  # for each open quote or item, its first line up to its content; empty if unsure
        self._opened_at: list[int | None] = []  # the line of each open item, and None for a quote

    def add(self, tokens: "list[Token]", start: _Start | None) -> None:
        first, last_line = (self._resume(tokens, start), len(start.context)) if start else (0, -1)
        for index, token in enumerate(tokens[first:], first):
            if token.map and token.type not in ("inline", "thead_open", "tbody_open", "tr_open"):
                self.growing = None
                if (line := token.map[0]) > last_line:
                    if token.level == 0 or not self._lines[line - 1].strip("> \t"):
                        self.runs.append(Run([Row(self._fit(self._rest))]))
                    if token.type != "list_item_open":
                        self._may_start(line)
                    elif "|" not in self._lines[line]:  # with nothing before it, it could be the heading of a table
                        self._may_start(line, "list")
                    last_line = line
            self._add(token, tokens, index)

    def _may_start(self, line: int, within: Literal["", "list", "paragraph"] = "") -> None:
        if all(self._openers) and self._first == self._rest:
            # An empty heading takes in no line that follows, and a word takes in those of a paragraph.
            context = [f"{opener}#" for opener in self._openers]
            if within == "paragraph":
                context[-1:] = ["".join(self._openers[-1:]) + "x"]
            self.starts.append(_Start(line, len(self.runs), (*context,), (*self._rest,), (*self._numbers,), within))

    def _resume(self, tokens: "list[Token]", start: _Start) -> int:
        """Takes up the state at a start, and gives the index of the first token after its context."""
        self._first, self._rest, self._numbers = list(start.leads), list(start.leads), list(start.numbers)
        self._openers = [line[:-1] for line in start.context][: len(start.leads)]
        self._opened_at = [None if opener.rstrip().endswith(">") else -1 for opener in self._openers]
        line = len(start.context) - (start.within == "paragraph")
        index = next(
            index
            for index, token in enumerate(tokens)
            if token.map and token.map[0] >= line and (start.within != "paragraph" or token.type == "inline")
        )
        if start.within == "paragraph":
            self._dump(tokens[index].content.partition("\n")[2], line + 1, LONGEST_PARAGRAPH)
        return index + bool(start.within)

    def _add(self, token: "Token", tokens: "list[Token]", index: int) -> None:
        match token.type:
            case "paragraph_open":
                quoted = any(span.look == "faint" for span in self._rest)
                self._prose(tokens[index + 1], "muted italic" if quoted else self._markdown.look)
            case "heading_open":
                self._prose(tokens[index + 1], _HEADINGS.get(token.tag, "bold"))
            case "fence" | "code_block":
                self._code(token)
            case "hr":
                first, _ = self._leads()
                self.runs.append(Run([Row(first, (Span("─" * (self._width - len(text_of(first))), "faint"),))]))
            case "table_open":
                self._table(token, list(takewhile(lambda inner: inner.type != "table_close", tokens[index:])))
            case "bullet_list_open":
                self._numbers.append(None)
            case "ordered_list_open":
                self._numbers.append(int(token.attrs.get("start", 1)))
            case "bullet_list_close" | "ordered_list_close":
                self._numbers.pop()
            case "list_item_open":
                marker = self._marker(tokens[index + 1 : index + 3])
                self._enter(token, Span(marker, "bullet"), Span(" " * len(marker), "indent"))
            case "blockquote_open":
                self._enter(token, Span("▎ ", "faint"), Span("▎ ", "faint"))
            case "list_item_close" | "blockquote_close":
                if self._first != self._rest:
                    self.runs.append(Run([Row(self._leads()[0])]))
                del self._first[-1], self._rest[-1], self._openers[-1], self._opened_at[-1]

    def _enter(self, token: "Token", first: Span, rest: Span) -> None:
        self._first.append(first)
        self._rest.append(rest)
        line = _line_of(token)
        # On this line stand the marks of every open quote, and of the items that begin here.
        marks = 1 + sum(at in (None, line) for at in self._opened_at)
        found = re.match(f"{_MARKER}{{{marks}}} {{0,4}}", self._lines[line])
        is_quote = token.type == "blockquote_open"
        self._openers.append("" if not found else f"{found[0].rstrip()} " if is_quote else found[0])
        self._opened_at.append(None if is_quote else line)
        if token.level + 1 >= parser().options["maxNesting"]:  # the parser skips whatever lies deeper
            self._literal(self._source(token))

    def _marker(self, inside: "list[Token]") -> str:
        if (number := self._numbers[-1]) is not None:
            self._numbers[-1] = number + 1
            return f"{number}. "
        if inside[0].type in ("paragraph_open", "heading_open") and (box := _TASKS.get(inside[1].content[:4])):
            inside[1].content = inside[1].content[4:]
            return box
        return _BULLETS[(len(self._numbers) - 1) % len(_BULLETS)] + " "

    def _fit(self, lead: list[Span]) -> Spans:
        """Deep nesting gives up its outer indents before it squeezes out the text."""
        while lead and len(text_of(lead)) > self._width // 2:
            lead = lead[1:]
        return (*self._markdown.lead, *lead)

    def _leads(self) -> tuple[Spans, Spans]:
        first, self._first = self._first, list(self._rest)
        return self._fit(first), self._fit(self._rest)

    def _source(self, token: "Token") -> list[str]:
        return self._lines[slice(*token.map)] if token.map else []

    def _literal(self, lines: list[str]) -> None:
        self.runs += listing("\n".join(lines), self._width, self._leads()[1])

    def _prose(self, text: "Token", look: str) -> None:
        if len(text.content) > LONGEST_PARAGRAPH:
            self._dump(text.content, _line_of(text), 0)
        else:
            self.runs.append(_paragraph(text.content, look, self._width, *self._leads(), self._markdown.exact))

    def _dump(self, text: str, line: int, before: int) -> None:
        """A paragraph that is too long to format, from a line with so many characters before it."""
        for part in listing(text, self._width, self._leads()[1]):
            if before > LONGEST_PARAGRAPH:  # else it could yet turn out short, by losing its last line to a table
                self._may_start(line, "paragraph")
            self.runs.append(part)
            line, before = line + part.line_count, before + len(part.source.strip())

    def _code(self, token: "Token") -> None:
        first, lead = self._leads()
        opening = _line_of(token)
        language = token.info.strip().partition(" ")[0].lower()
        text = token.content.removesuffix("\n")
        parts = listing(text, self._width, lead, "code", language) if token.content else []
        every = [*self._held.get(opening, _NOTHING_HELD).code, *parts]
        pad = Span("  ", "code")
        names = wrap([Span(token.info.strip().replace("\t", " "), "muted")], self._width, (*first, pad), (*lead, pad))
        label = Run([Row(row.lead, row.body, "code") for row in names])
        label.code = language, every
        self.runs += [label, *every, Run([Row(lead, fill="code")])]
        if token.type == "fence":
            stop = opening + 1 + sum(part.line_count for part in parts[:-1])
            self.growing = opening, opening + 1, _Held(self._lines[opening + 1 : stop], parts[:-1], [])

    def _table(self, token: "Token", inside: "list[Token]") -> None:
        aligns = tuple(str(cell.attrs.get("style", "")) for cell in inside if cell.type == "th_open")
        opening, source = _line_of(token), self._source(token)
        held = self._held.get(opening, _NOTHING_HELD)
        # The parser drops the cells of a row that has more than the heading.
        if any(len(_CELL_BORDER.findall(line.strip("> \t").strip("|"))) >= len(aligns) for line in source[2:]):
            self._literal([*source[:2], *held.lines, *source[2:]])
            return
        texts = [cell.content for cell in inside if cell.type == "inline"]
        heading, *body = (
            TableRow(texts[start : start + len(aligns)], self._markdown.exact, "" if start else "bold")
            for start in range(0, len(texts), len(aligns))
        )
        self.runs.append(table([heading, *held.rows, *body], aligns, self._width, *self._leads()))
        if token.level == 0:
            self.growing = opening, opening + 2, _Held(source[2:-1], [], body[:-1])


def _line_of(token: "Token") -> int:
    return token.map[0] if token.map else 0


@lru_cache(1024)
def _paragraph(source: str, look: str, width: int, first: Spans, rest: Spans, exact: bool) -> Run:
    return Run(wrap(inline(source, exact, look), width, first, rest))
