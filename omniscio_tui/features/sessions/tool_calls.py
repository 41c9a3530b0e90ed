"""Words and diffs for the CLI's tool calls."""

import difflib
import os
import re
from typing import Any

from omniscio_tui.claude.credentials import Json
from omniscio_tui.model.chat import Halt
from omniscio_tui.model.text import one_line, unquoted

EDITING_TOOLS = ("Edit", "Write")
# The CLI's reasons why a call did not run to its end. "user-rejected" is also its word for a turn that was stopped.
HALTS: dict[str, Halt] = {
    "permission-rule": "denied",
    "automode-blocked": "denied",
    "user-rejected": "stopped",
    "cancelled": "stopped",
    "interrupted": "stopped",
}
_PATH_FIELDS = ("file_path", "notebook_path")
_TELLING_FIELDS = ("command", "pattern", "url", "query", "skill", "subject", "description", "path", "operation")
# What the CLI tells the model before a subagent's report, which it indents.
_HAND_BACK = re.compile(r"(?: *<tools-used-before-summary>.*\n\s*)?\[Subagent hand-back\].*The report follows:\n")


def relative(path: str, cwd: str) -> str:
    return path.removeprefix(cwd.rstrip(os.sep) + os.sep)


def summary(given: Json, cwd: str) -> str:
    """The one thing that says most about a call."""
    for field in (*_PATH_FIELDS, *_TELLING_FIELDS):
        if isinstance(value := given.get(field), str):
            return one_line(relative(value, cwd) if field in _PATH_FIELDS else value)
    match given:
        case {"questions": [{"question": str(question)}, *_]}:
            return one_line(question)
        case {"plan": str(plan)}:
            return one_line(plan.strip().partition("\n")[0].lstrip("# "))
        case {"taskId": str(number), "status": str(status)}:
            return one_line(f"{number} {status.replace('_', ' ')}")
    return one_line(next((value for value in given.values() if isinstance(value, str)), ""))


def result_text(content: Any) -> str:
    if isinstance(content, list):
        content = "\n".join(block.get("text") or f"[{block.get('type')}]" for block in content)
        if preamble := _HAND_BACK.match(content):
            content = re.sub(r"(?m)^  ", "", content[preamble.end() :])
    return unquoted(str(content or "").removeprefix("<tool_use_error>").removesuffix("</tool_use_error>"))


def _lines(text: str) -> list[str]:
    # Not splitlines: a form feed or a lone carriage return is part of its line.
    return text.removesuffix("\n").split("\n") if text else []


def unified_diff(before: str, after: str, path: str) -> str:
    return "\n".join(difflib.unified_diff(_lines(before), _lines(after), path, path, lineterm=""))


def proposed_diff(given: Json, current: str, cwd: str) -> str:
    """What an Edit or a Write would do to a file that now holds `current`."""
    path, current = relative(given.get("file_path", ""), cwd), current.replace("\r\n", "\n")
    if "content" in given:
        return unified_diff(current, given["content"], path)
    old, new = given.get("old_string", ""), given.get("new_string", "")
    if old not in current:
        return unified_diff(old, new, path)
    return unified_diff(current, current.replace(old, new, -1 if given.get("replace_all") else 1), path)


def applied_diff(outcome: Any, cwd: str) -> str:
    """What an Edit or a Write did, from the CLI's own record of it."""
    if not (isinstance(outcome, dict) and "structuredPatch" in outcome):
        return ""
    path = relative(outcome.get("filePath", ""), cwd)
    if outcome.get("type") == "create":
        return unified_diff("", outcome.get("content", ""), path)
    lines = [f"--- {path}", f"+++ {path}"]
    for hunk in outcome["structuredPatch"]:
        lines += ["@@ -{oldStart},{oldLines} +{newStart},{newLines} @@".format(**hunk), *hunk["lines"]]
    return "\n".join(lines) if outcome["structuredPatch"] else ""
