"""The card for a permission, or for a plan."""

import re
from collections.abc import Awaitable
from typing import Any

from rich.cells import cell_len
from textual.app import ComposeResult

from omniscio_tui.model.chat import Request
from omniscio_tui.model.text import visible
from omniscio_tui.ui.cards.card import Card
from omniscio_tui.ui.cards.rules import in_words
from omniscio_tui.ui.kit.part import Label
from omniscio_tui.ui.kit.words import MUTED
from omniscio_tui.ui.transcript.document import Document

_PLAIN_TITLES = {"Read": "Open a file of yours", "Grep": "Search your files", "Glob": "Search your files"}
_FIELD_NAME = re.compile(r"^(?:file_path|path|url|query|pattern|prompt): ", re.MULTILINE)
_FILE_NAME = re.compile(r"^\+\+\+ (.+)", re.MULTILINE)
_TITLE_MARGIN = 4
_RULES_ON_OWN_LINES = 3


class RequestCard(Card):
    def __init__(self, request: Request, plain: bool) -> None:
        super().__init__(request.id, "Can I do this for you?" if plain else request.title)
        self.request, self._plain = request, plain
        self._path = Label()

    def body(self) -> ComposeResult:
        request, document = self.request, Document()
        if self._plain:
            yield Label((visible(_PLAIN_TITLES.get(request.tool, request.title)), "bold"))
        if request.kind == "plan":
            document.show_markdown(request.body)
        elif request.diff:
            yield self._path
            document.show_diff(request.diff, headings=False)
        else:
            body = _FIELD_NAME.sub("", request.body) if self._plain and request.tool != "Bash" else request.body
            document.show_text(body, "bash" if request.tool == "Bash" else "")
        yield document

    def on_resize(self) -> None:
        """The file is named again only if the title cannot show all of its name."""
        if named := _FILE_NAME.search(self.request.diff):
            title = self.request.title
            is_in_title = named[1] in title and (self._plain or cell_len(title) <= self.size.width - _TITLE_MARGIN)
            self._path.show("" if is_in_title else (visible(named[1]), MUTED))

    def answers(self) -> dict[str, tuple[str, str]]:
        request = self.request
        if self._plain:
            return {"yes": ("Yes", ""), "no": ("No", "")}
        if request.kind == "plan":
            labels = {
                "yes": "Approve",
                "always": "Approve and accept edits",
                "no": "Reject",
                "reason": "Ask for changes",
            }
            return {verb: (label, "") for verb, label in labels.items()}
        answers: dict[str, tuple[str, str]] = {
            "yes": ("Allow once", ""),
            "no": ("Deny", ""),
            "reason": ("Deny and say why", ""),
        }
        # The session's rules allow the same, and only spell the project's folder out.
        between = "\n" if len(request.rules) <= _RULES_ON_OWN_LINES else "; "
        allowed = between.join(visible(" · ".join(filter(None, (rule, in_words(rule))))) for rule in request.rules)
        if request.session_rules:
            answers["session"] = "For this session", allowed
        if request.rules:
            answers["always"] = "Always in this project", allowed
        return answers

    def answer(self, verb: str, reason: str) -> Awaitable[Any]:
        wider = {"session": {"scope": "session"}, "always": {"scope": "project"}}
        if self.request.kind == "plan":
            wider = {"always": {"mode": "acceptEdits"}}
        allow = verb not in ("no", "reason")
        return self.app.link.call("request.answer", id=self.item_id, allow=allow, reason=reason, **wider.get(verb, {}))
