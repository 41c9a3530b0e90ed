"""How each kind of entry looks."""

import json
from collections.abc import Callable, Sequence

from rich.cells import cell_len

from omniscio_tui.model.chat import Entry, EntryDetail, ToolCall
from omniscio_tui.model.numbers import counted
from omniscio_tui.model.text import clean, one_line
from omniscio_tui.model.workbench import SHELL_TOOL
from omniscio_tui.ui.transcript.cells import shorten, shorten_path
from omniscio_tui.ui.transcript.diff import diff_runs, tally
from omniscio_tui.ui.transcript.listing import listing
from omniscio_tui.ui.transcript.markdown import Markdown
from omniscio_tui.ui.transcript.rows import Row, Run, Span, Spans, text_of, wrap

SHORT_DIFF_LINES = 20

_MARKS = {"open": Span("○ ", "accent"), "done": Span("✓ ", "success"), "failed": Span("✗ ", "error")}
_HALTED = Span("− ", "muted")
_RAIL = Span("│ ", "faint")
_PLAIN_WORDS = {
    ("Read", "Grep", "Glob"): ("Looking it up…", "Looked it up"),
    ("WebFetch", "WebSearch"): ("Checking the web…", "Checked the web"),
    ("mcp__",): ("Checking with the app…", "Checked with the app"),
    ("",): ("Working on it…", "Finished a step"),
}


def is_row(entry: Entry) -> bool:
    """Whether it is one of the one-line rows, which sit together without gaps."""
    return entry.role in ("tool", "thinking")


def _is_halted(entry: Entry) -> bool:
    return entry.state == "failed" and bool(entry.tool and entry.tool.halt)


def _mark(entry: Entry) -> Span:
    return _HALTED if _is_halted(entry) else _MARKS[entry.state]


def plain_words(entry: Entry) -> str:
    """What a tool's row says in a chat that shows no tool names."""
    if entry.state == "failed":
        return "One step was left undone" if _is_halted(entry) else "One step did not work"
    name = entry.tool.name if entry.tool else ""
    doing, done = next(words for names, words in _PLAIN_WORDS.items() if name.startswith(names))
    return doing if entry.state == "open" else done


def source_text(entry: Entry) -> str:
    """An entry as it is copied or saved."""
    call = entry.tool
    return clean("\n".join(filter(None, (entry.text, call.diff, call.output))) if call else entry.text)


class EntryLayout:
    """Lays out one entry at one width, again each time that it changes."""

    def __init__(
        self, width: int, plain: bool, expanded: dict[int, bool], detail: Callable[[Entry], EntryDetail | None]
    ) -> None:
        self._width, self._plain, self._expanded, self._detail = width, plain, expanded, detail
        self._streams: dict[tuple[int, Spans], Markdown] = {}

    def runs(self, entry: Entry, lead: Spans = ()) -> list[Run]:
        if not is_shown(entry, self._plain):
            return []
        if is_row(entry):
            return [self._plain_row(entry)] if self._plain else self._row(entry, lead)
        if entry.clipped and (detail := self._detail(entry)):
            entry = detail.entry
        if entry.role == "user":
            return self._user(entry, lead)
        if entry.role == "notice":
            mark, look = (_MARKS["failed"], "error") if entry.state == "failed" else (Span("· ", "muted"), "muted")
            text = Span(clean(entry.text).strip().expandtabs(), look)
            return [Run(wrap([text], self._width, (*lead, mark), (*lead, Span("  "))))]
        return self._markdown(entry, entry.text, lead)

    def overlay(self, entry: Entry, markdown: str) -> list[Run]:
        mark = Run([Row(body=(Span("shown in place of the original", "muted italic"),))])
        return [mark, *self._markdown(entry, markdown, ())]

    def _markdown(self, entry: Entry, source: str, lead: Spans, look: str = "") -> list[Run]:
        return self._streams.setdefault((entry.id, lead), Markdown(self._width, lead, look=look)).runs(source)

    def _user(self, entry: Entry, lead: Spans) -> list[Run]:
        lead = (*lead, Span("┃ ", "user accent"))
        text = clean(entry.text).strip("\n")
        runs: list[Run] = [*listing(text, self._width, lead, "user")] if text else []
        for name in entry.attachments:
            runs += listing(f"+ {one_line(name)}", self._width, lead, "user muted")
        return runs

    def _plain_row(self, entry: Entry) -> Run:
        return Run([Row(body=(_mark(entry), Span(plain_words(entry), "muted")))])

    def _row(self, entry: Entry, lead: Spans) -> list[Run]:
        expanded = is_expanded(entry, self._expanded)
        head = [Span("▾ " if expanded else "▸ ", "muted")]
        if call := entry.tool:
            name = one_line(call.name.removeprefix("mcp__").replace("__", " "))
            head += [_mark(entry), Span(shorten(name, self._width // 2), "bold")]
            summary, notes = Span(one_line(entry.text, 400), "muted"), _notes(entry, call)
        else:
            head.append(Span("Thinking…" if entry.state == "open" else "Thought", "muted italic"))
            summary, notes = Span("" if expanded else one_line(entry.text, 400), "quiet italic"), []
        room = self._width - cell_len(text_of([*lead, *head, *notes])) - 2
        cut = shorten_path if call and "file_path" in call.input else shorten
        body = (*head, summary._replace(text="  " + cut(summary.text, room)), *notes)
        runs = [Run([Row(lead, body, toggles=entry.id, expanded=expanded)])]
        return runs + self._inside(entry, lead) if expanded else runs

    def _inside(self, entry: Entry, lead: Spans) -> list[Run]:
        rail = (*lead, _RAIL)
        steps: list[Entry] = []
        if (entry.clipped or (entry.tool and entry.tool.step_count)) and (detail := self._detail(entry)):
            entry, steps = detail.entry, detail.steps
        call = entry.tool
        if not call:
            return self._markdown(entry, entry.text, rail, "muted")
        if call.diff:
            given = diff_runs(clean(call.diff), self._width, (*lead, Span("  ")), headings=False, path=entry.text)
        else:
            given = [] if call.name == SHELL_TOOL and "\n" not in entry.text else self._input(call, rail)
        output = clean(call.output).rstrip() if entry.state == "failed" or not call.diff else ""
        look = "error" if entry.state == "failed" and not call.halt else ""
        sections: list[Sequence[Run]] = [
            given,
            [run for step in steps for run in self.runs(step, rail)],
            listing(output, self._width, rail, look) if output else [],
            [Run([Row(rail, (Span("…", "muted"),))])] if entry.clipped else [],
        ]
        return [run for section in sections if section for run in (Run([Row(rail)]), *section)][1:]

    def _input(self, call: ToolCall, rail: Spans) -> list[Run]:
        runs: list[Run] = []
        for name, value in call.input.items():
            text = clean(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, indent=2))
            if name == "command":
                runs += listing(text, self._width, rail, "code", "bash")
            elif name == "plan":
                runs += Markdown(self._width, rail).runs(text)
            else:
                runs += listing(f"{one_line(name)}: {text}", self._width, rail, "muted")
        return runs


def is_shown(entry: Entry, plain: bool) -> bool:
    if entry.state == "dropped" or (plain and entry.role == "thinking"):
        return False
    if entry.role == "thinking" and entry.state == "open":
        return True
    return bool(entry.tool or entry.attachments or (entry.text and not entry.text.isspace()))


def is_expanded(entry: Entry, chosen: dict[int, bool]) -> bool:
    diff = entry.tool.diff if entry.tool else ""
    short = bool(diff) and diff.count("\n") <= SHORT_DIFF_LINES and len(diff) < 200 * SHORT_DIFF_LINES
    users_own = entry.tool is not None and entry.tool.name == SHELL_TOOL
    return chosen.get(entry.id, users_own or (short and not entry.clipped and entry.state != "failed"))


def _notes(entry: Entry, call: ToolCall) -> list[Span]:
    more = "+" if entry.clipped else ""
    if entry.state == "failed":
        return [Span(f"  {call.halt}", "muted") if call.halt else Span("  failed", "error")]
    if call.diff:
        added, removed = tally(call.diff)
        return [Span(f"  +{added:,}", "success"), Span(f" −{removed:,}", "error"), Span(" …" if more else "", "quiet")]
    if call.step_count:
        return [Span(f"  {counted(call.step_count, 'step')}", "quiet")]
    # Read numbers the empty line after a file's last line feed too.
    lines = call.output.rstrip().count("\n") + 1 - (call.name == "Read" and call.output.endswith("\t"))
    return [Span(f"  {lines:,}{more} lines", "quiet")] if lines > 1 else []
