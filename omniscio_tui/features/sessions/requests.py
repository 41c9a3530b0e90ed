"""Reads the CLI's permission requests as cards, and words the owner's answers for it."""

import asyncio
import json
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import msgspec

from omniscio_tui.claude.credentials import Json
from omniscio_tui.claude.rules import literal
from omniscio_tui.core.hosts import Host
from omniscio_tui.core.table import new_id
from omniscio_tui.features.sessions import tool_calls
from omniscio_tui.model.chat import Choice, Question, Request
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.sessions import Options, Session

Scope = Literal["once", "session", "project"]
_TITLES = {"Bash": "Run a command", "WebFetch": "Open a web page", "WebSearch": "Search the web"}
_NO_PLAN = "The plan is in Claude's reply."
_VERBS = ("Read", *tool_calls.EDITING_TOOLS)
_EDITS_HERE = {"toolName": "Edit", "ruleContent": "/**"}  # a leading slash means the project's folder


@dataclass(frozen=True)
class Answer:
    allow: bool
    scope: Scope = "once"
    reason: str = ""
    answers: dict[str, str] | None = None
    mode: Literal["", "acceptEdits"] = ""


def _rule_text(rule: Json) -> str:
    return f"{rule['toolName']}({rule['ruleContent']})" if rule.get("ruleContent") else str(rule["toolName"])


def _grantable(asked: Json) -> list[Json]:
    """The rules that would spare this prompt next time. The CLI also suggests wider things, such as a new mode."""
    suggestions = asked.get("permission_suggestions") or []
    rules = [
        rule
        for suggestion in suggestions
        if suggestion.get("type") == "addRules" and suggestion.get("behavior") == "allow"
        for rule in suggestion["rules"]
    ]
    is_edit_here = asked["tool_name"] in tool_calls.EDITING_TOOLS and [s.get("type") for s in suggestions] == [
        "setMode"
    ]
    return [_EDITS_HERE] if is_edit_here else rules


def _in_words(given: Json) -> str:
    return "\n".join(
        f"{name}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
        for name, value in given.items()
    )


@dataclass(frozen=True)
class OpenRequest:
    request: Request
    cli_id: str
    given: Json
    rules: list[Json]

    @classmethod
    async def read(cls, frame: Json, session: Session, host: Host, *, may_grant: bool, at: float) -> "OpenRequest":
        asked = frame["request"]
        tool, given = asked["tool_name"], asked["input"]
        request = Request(id=new_id("req-"), session_id=session.id, kind="permission", tool=tool, title="", at=at)
        rules = []
        if tool == "AskUserQuestion":
            request.kind, request.questions = "question", [_question(asked) for asked in given["questions"]]
            request.title = request.questions[0].question
        elif tool == "ExitPlanMode":
            request.kind, request.title, request.body = "plan", "Approve the plan", given.get("plan") or _NO_PLAN
        else:
            what = f"{tool} {tool_calls.summary(given, session.cwd)}" if tool in _VERBS else f"Use {tool}"
            request.title = _TITLES.get(tool, what)
            if tool in tool_calls.EDITING_TOOLS:
                request.diff = await _diff(given, session, host)
            if not request.diff:
                is_plain = tool == "Bash" and not given.get("dangerouslyDisableSandbox")
                request.body = given.get("command", "") if is_plain else _in_words(given)
            rules = _grantable(asked) if may_grant else []
            request.rules = tuple(map(_rule_text, rules))
            request.session_rules = tuple(map(_rule_text, _for_session(rules, session.cwd)))
        return cls(request, frame["request_id"], given, rules)

    def response(self, answer: Answer, cwd: str) -> Json:
        if not answer.allow:
            return {"behavior": "deny", "message": answer.reason or "The user said no."}
        response: Json = {"behavior": "allow"}
        if self.request.kind == "question":
            answers = answer.answers or {}
            if missing := [q.question for q in self.request.questions if not answers.get(q.question, "").strip()]:
                raise OmniscioError(f"This needs an answer, not an approval: {missing[0]}")
            response["updatedInput"] = {**self.given, "answers": answers}
        elif self.request.kind == "plan" and answer.mode:
            response["updatedPermissions"] = [{"type": "setMode", "mode": answer.mode, "destination": "session"}]
        elif answer.scope != "once":
            if not self.rules:
                raise OmniscioError("This can only be allowed once.")
            always = answer.scope == "project"
            rules, where = (self.rules, "localSettings") if always else (_for_session(self.rules, cwd), "session")
            response["updatedPermissions"] = [
                {"type": "addRules", "rules": rules, "behavior": "allow", "destination": where}
            ]
        return response

    def remember(self, options: Options) -> Options:
        """The CLI forgets a session's grants when it restarts, so we keep them."""
        allowed = dict.fromkeys((*options.allowed_tools, *self.request.session_rules))
        return msgspec.structs.replace(options, allowed_tools=tuple(allowed))


def _for_session(rules: list[Json], cwd: str) -> list[Json]:
    # Outside the project's own settings file, the folder must be named in full.
    return [{**rule, "ruleContent": f"{literal(cwd)}/**"} if rule is _EDITS_HERE else rule for rule in rules]


def _question(asked: Json) -> Question:
    choices = [Choice(option["label"], option.get("description", "")) for option in asked.get("options", [])]
    return Question(asked["question"], asked.get("header", ""), choices, bool(asked.get("multiSelect")))


async def _diff(given: Json, session: Session, host: Host) -> str:
    current = None
    with suppress(OmniscioError):
        current = await host.read(given.get("file_path", ""))
    text = (current or b"").decode(errors="replace")
    return await asyncio.to_thread(tool_calls.proposed_diff, given, text, session.cwd)
