"""The card for Claude's questions, asked one after another."""

from collections.abc import Awaitable
from typing import Any

from textual import events
from textual.app import ComposeResult

from omniscio_tui.model.chat import Question, Request
from omniscio_tui.ui.cards.card import Card
from omniscio_tui.ui.kit.dialogs import prompt
from omniscio_tui.ui.kit.part import Label
from omniscio_tui.ui.kit.rows import Row, RowList
from omniscio_tui.ui.kit.words import ACCENT, KEY, MUTED, joined

_OTHER, _DONE = "other", "done"


class _Options(RowList[str]):
    key_labels = {"list.choose": "Choose"}


class QuestionCard(Card):
    def __init__(self, request: Request, plain: bool) -> None:
        super().__init__(request.id, "A question for you")
        self._questions = request.questions
        self._given: list[str] = []
        self._ticked: list[str] = []
        self._asked, self._explained = Label(), Label()
        self._options = _Options(menu=False)
        self._options.chosen = lambda row: self.app.attempt(self._choose, row)  # type: ignore[method-assign]

    @property
    def _question(self) -> Question:
        return self._questions[min(len(self._given), len(self._questions) - 1)]

    def body(self) -> ComposeResult:
        yield from (self._asked, self._options, self._explained)

    def answers(self) -> dict[str, tuple[str, str]]:
        return {"no": ("Don't answer", "")}

    def answer(self, verb: str, reason: str) -> Awaitable[Any]:
        answers = {question.question: given for question, given in zip(self._questions, self._given, strict=False)}
        return self.app.link.call("request.answer", id=self.item_id, allow=verb == "yes", answers=answers)

    def redraw(self, from_top: bool = False) -> None:
        super().redraw()
        question, count = self._question, len(self._questions)
        progress = f"{self._questions.index(question) + 1} of {count}" if count > 1 else ""
        about = joined([(progress, MUTED), ("choose any" if question.multiple else "", MUTED)], (" · ", MUTED))
        self._asked.show(joined([(question.question, "bold"), about], "  "))
        labels = [option.label for option in question.options]
        labels += [typed for typed in self._ticked if typed not in labels]
        rows = [
            Row(str(number), [[(f"{number} ", KEY), self._box(label), label]], label)
            for number, label in enumerate(labels, 1)
        ]
        rows.append(Row(_OTHER, [[(f"{len(labels) + 1} ", KEY), ("Something else…", MUTED)]], ""))
        if question.multiple:
            rows.append(Row(_DONE, [("→ Done", "bold" if self._ticked else MUTED)], ""))
        self._options.show(rows, from_top=from_top)
        self.on_row_list_moved()

    def on_row_list_moved(self, message: RowList.Moved | None = None) -> None:
        if message:
            message.stop()
        described = {option.label: option.description for option in self._question.options}
        if any(described.values()):
            self._explained.show((described.get(self._options.value or "") or " ", MUTED))
        else:
            self._explained.show("")

    def on_key(self, event: events.Key) -> None:
        rows = self._options.rows
        if event.key in "123456789" and int(event.key) <= len(rows):
            self._options.select(rows[int(event.key) - 1].key)
        elif event.key != "space" or not self._question.multiple:
            return
        event.stop()
        self._options.action_choose()

    def go_back(self) -> bool:
        """To the question before."""
        if not 0 < len(self._given) < len(self._questions):
            return False
        self._given.pop()
        self._ticked = []
        self.redraw(from_top=True)
        return True

    def _box(self, label: str) -> tuple[str, str]:
        return (("[x] " if label in self._ticked else "[ ] ") if self._question.multiple else "", ACCENT)

    async def _choose(self, row: Row[str]) -> None:
        if row not in self._options.rows or not self.is_settled():
            return
        question, text = self._question, row.value
        if row.key == _OTHER:
            text = (await prompt(self.app, "Your answer", question.question) or "").strip()
        if row.key == _DONE:
            text = ", ".join(self._ticked)
        elif question.multiple and text:
            self._ticked = (
                [each for each in self._ticked if each != text] if text in self._ticked else [*self._ticked, text]
            )
            self.redraw()
            return
        if not text:
            return
        self._given[len(self._questions) - 1 :] = []  # the last answer is given again if sending it failed
        self._given.append(text)
        if len(self._given) == len(self._questions):
            await self.give("yes")
        else:
            self._ticked = []
            self.redraw(from_top=True)
