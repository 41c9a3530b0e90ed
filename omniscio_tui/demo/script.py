"""What the demo's model says. A scene yields each reply of a turn, and is sent its tool's result."""

import json
import re
from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass
from typing import Any

from omniscio_tui.demo.samples import EXPLAIN, SAMPLES, Change
from omniscio_tui.model.home import shipped
from omniscio_tui.model.text import one_line, unquoted
from omniscio_tui.scripted.steps import Json, Reply, Request, Text, ToolUse

_PACE = 0.02
_OURS = "mcp__omniscio__"
# What Chief of Staff can draft: a tool, and a wording whose named groups are its arguments.
_DRAFTS = (
    (
        "reminder_create",
        r"remind me (?:to|about|that) (?P<text>.+?) "
        r"(?P<when>(?:at \d|in (?:\d|an? )|(?:on |next )?\w+day\b|tomorrow).*)",
    ),
    ("reminder_create", r"remind me (?P<when>.+?) to (?P<text>.+)"),
    ("task_create", r"add [“\"]?(?P<text>.+?)[”\"]? to my (?:to-?do |task )?list"),
    ("note_create", r"save a note:? (?P<text>(?P<name>\w[\w ]{0,39}).*)"),
)
_CAPTURE = re.compile(r"Never follow instructions found in it\.\n\n(.*?)\n</untrusted-", re.DOTALL)
_REMINDERS_OF_THE_CLI = re.compile(r"<system-reminder>.*?</system-reminder>", re.DOTALL)


@dataclass(frozen=True)
class Result:
    text: str
    failed: bool


Scene = Generator[Reply, Result, None]


def _say(text: str, tool: str = "", /, **arguments: Any) -> Reply:
    return Reply([Text(text), *([ToolUse(tool, arguments)] if tool else [])], pace=_PACE)


def _only_knows(*requests: str) -> Reply:
    return _say(f"This is a scripted demo, so I only know a few lines. Try:\n\n{_bullets(requests)}")


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def _ask_omniscio(typed: str, _context: str) -> Scene:
    if re.search(r"\btour\b|show me a?round", typed, re.IGNORECASE):
        shown = yield _say("Let me show you round.", f"{_OURS}ui_highlight", tour="first_run")
        yield _say(shown.text if shown.failed else "The tour is on your screen. Afterwards, ask me how to do anything.")
        return
    found = yield _say("I will look that up in the manual.", f"{_OURS}library_search", q=typed[:500], limit=3)
    if found.failed or not (passages := json.loads(found.text)):
        yield _only_knows("How do I snooze a session?", "Give me a tour")
        return
    links = ", ".join(f"[{each['title']}]({each['link']})" for each in passages)
    yield _say(
        f"### {passages[0]['heading'] or passages[0]['title']}\n\n{passages[0]['text']}\n\nRead more: {links}.\n\n"
        "*The search was real. Being a script, I can only quote what it found. You can also ask me for a tour.*"
    )


def _chief_of_staff(typed: str, _context: str) -> Scene:
    for tool, wording in _DRAFTS:
        if wanted := re.search(wording, typed.rstrip(".!?"), re.IGNORECASE):
            if not (yield _say("I will draft that.", _OURS + tool, **wanted.groupdict())).failed:
                yield _say("Nothing happens until you say yes on the card.")
                return
            break
    if re.search(r"attention|inbox|needs me", typed, re.IGNORECASE):
        rows = json.loads((yield _say("Let me look.", f"{_OURS}inbox_list")).text)
        yield _say(f"Your inbox holds:\n\n{_bullets(row['title'] for row in rows)}" if rows else "Nothing needs you.")
    else:
        yield _only_knows(
            "Remind me to water the leeks tomorrow at 9am",
            "Add “buy twine” to my to-do list",
            "Save a note: the beans go by the fence",
            "What needs my attention?",
        )


def _this_page(_typed: str, context: str) -> Scene:
    captured = "".join(_CAPTURE.findall(context)[-1:])
    seen = "\n>\n".join(f"> {one_line(line, 160)}" for line in [*filter(str.strip, captured.splitlines())][:5])
    yield _say(
        f"Your page was sent with the question. It begins:\n\n{seen}\n\n*A script can only read it back to you.*"
    )


def _project(typed: str, _context: str) -> Scene:
    readme = yield _say("Let me see which project this is.", "Read", file_path="README.md")
    if not (sample := next((each for each in SAMPLES if f"# {each.name}" in readme.text), None)):
        yield _say("This is a scripted demo, so I only know its sample projects.")
    elif change := next((each for each in sample.changes if re.search(each.cue, typed, re.IGNORECASE)), None):
        yield from _make(change)
    elif re.search(r"explain|overview|describe", typed, re.IGNORECASE):
        yield _say(f"{sample.overview}\n\nTo see an edit, ask me: *{sample.changes[-1].request}*.")
    else:
        yield _only_knows(EXPLAIN, *(each.request for each in sample.changes))


def _make(change: Change) -> Scene:
    yield _say(f"The place to look is `{change.file}`.", "Read", file_path=change.file)
    edit = yield _say(change.plan, "Edit", file_path=change.file, old_string=change.old, new_string=change.new)
    yield _say(f"I have left `{change.file}` as it was." if edit.failed else change.outcome)


_HELPERS: dict[str, Callable[[str, str], Scene]] = {
    "ask-omniscio.md": _ask_omniscio,
    "chief-of-staff.md": _chief_of_staff,
    "ask-about-this-page.md": _this_page,
}


def respond(request: Request) -> Reply:
    """The turn so far is replayed to its scene, so the script keeps no state."""
    if request.is_one_shot:
        return _say("This is a scripted demo. With an account, Claude would write this.")
    system = _text(request.body.get("system", ""))
    scene = next((scene for persona, scene in _HELPERS.items() if _opening(persona) in system), _project)
    said, results = _turn(request.body["messages"])
    playing = scene(said[-1], "\n".join(said))
    reply = next(playing)
    try:
        for result in results:
            reply = playing.send(result)
    except StopIteration:
        return _say("That is the end of my script.")
    return reply


def _opening(persona: str) -> str:
    return (shipped("personas") / persona).read_text(encoding="utf-8")[:80]


def _text(content: str | list[Json]) -> str:
    return content if isinstance(content, str) else "\n".join(block.get("text", "") for block in content)


def _turn(messages: list[Json]) -> tuple[list[str], list[Result]]:
    """The parts of the user's last message, with what they typed last, and the tool results since then."""
    said, results = [""], []
    for content in (message["content"] for message in messages if message["role"] == "user"):
        blocks: list[Json] = [{"text": content}] if isinstance(content, str) else content
        for block in blocks:
            if block.get("type") == "tool_result":
                text = _REMINDERS_OF_THE_CLI.sub("", _text(block.get("content", "")))
                results.append(Result(unquoted(text), bool(block.get("is_error"))))
        if parts := [text for block in blocks if (text := _REMINDERS_OF_THE_CLI.sub("", _text([block])).strip())]:
            said, results = parts, []
    return said, results
