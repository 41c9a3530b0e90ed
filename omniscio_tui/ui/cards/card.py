"""What all cards share. A card stands for one item for life, so an answer can only name what was on screen."""

import time
from collections.abc import Awaitable
from typing import Any

from textual.app import ComposeResult

from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.text import visible
from omniscio_tui.ui.kit.dialogs import prompt
from omniscio_tui.ui.kit.part import Label, Part, give_focus
from omniscio_tui.ui.kit.words import KEY, MUTED, Words, content, joined

_FRAME_ROWS = 5  # the border and the answers
_FEWEST_ROWS = 3


class Card(Part):
    DEFAULT_CSS = """
    Card {
        height: auto; padding: 0 1; border: round $warning 60%;
        border-title-color: $text-warning; border-title-style: bold; border-subtitle-color: $text-muted;
    }
    Card:focus-within { border: heavy $warning; }
    Card > Document, Card > RowList { height: auto; }
    """
    scope = "card"
    # A key that comes sooner than this after the card appeared was meant for whatever was there before.
    SETTLE_SECONDS = 0.5

    def __init__(self, item_id: str, title: str) -> None:
        super().__init__()
        self.item_id = item_id
        self.border_title = content(visible(title).replace("\n", " "))
        self.buttons = Label()
        self._appeared = time.monotonic()
        self._answered = False
        self._others = self._room = 0

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def answers(self) -> dict[str, tuple[str, str]]:
        """By the verb of its action, each answer's label and what more there is to say about it."""
        raise NotImplementedError

    def answer(self, verb: str, reason: str) -> Awaitable[Any]:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        yield from (*self.body(), self.buttons)

    def on_mount(self) -> None:
        self._appeared = time.monotonic()
        self.fit(self._room)
        self.app.store.watch(self, self.redraw, "settings")
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self._show_subtitle())

    def redraw(self) -> None:
        """Answers with the same explanation share a line, and it follows them."""
        by_explanation: dict[str, list[Words]] = {}
        for verb, (label, more) in self.answers().items():
            action = f"card.{verb}"
            button = joined([(self.app.keys.name(action), KEY, action), (label, "", action)], (" ", "", action))
            by_explanation.setdefault(more, []).append(button)
        lines = (line for more, buttons in by_explanation.items() for line in (joined(buttons, "   "), (more, MUTED)))
        self.buttons.show(joined(lines, "\n"))

    def fit(self, room: int) -> None:
        """Take about this many rows at most: what is longer scrolls, so that the answers stay in view."""
        self._room = room
        scrolling = [child for child in self.children if not isinstance(child, Label)]
        for child in scrolling:
            child.styles.max_height = max((room - _FRAME_ROWS) // len(scrolling), _FEWEST_ROWS)

    def show_others(self, count: int) -> None:
        self._others = count
        self._show_subtitle()

    def enter(self) -> None:
        """The user chose to come here, so their next key is meant for this card."""
        self._appeared = -self.SETTLE_SECONDS
        give_focus(self)

    def on_click(self) -> None:
        if self not in self.app.frame.focus_path:
            give_focus(self)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action in self.answers()

    async def action_yes(self) -> None:
        await self.give("yes")

    async def action_session(self) -> None:
        await self.give("session")

    async def action_always(self) -> None:
        await self.give("always")

    async def action_no(self) -> None:
        await self.give("no")

    async def action_reason(self) -> None:
        if self.is_settled():
            reason = await prompt(self.app, "Say why", "What should happen instead?", accept="Send")
            if reason is not None:
                await self.give("reason", reason)

    def is_settled(self) -> bool:
        settled = time.monotonic() - self._appeared >= self.SETTLE_SECONDS
        if not settled:
            self.app.toast("This has only just appeared. Read it, then answer.")
        return settled

    async def give(self, verb: str, reason: str = "") -> None:
        if not self._answered and self.is_settled():
            self._answered = True
            try:
                await self.answer(verb, reason)
            except OmniscioError:
                self._answered = False
                raise

    def _show_subtitle(self) -> None:
        keys = self.app.keys
        reachable = self in self.app.frame.focus_path or getattr(self.app.frame.focused, "proxy", None) is self
        way_in = "" if reachable or not self.answers() else f"{keys.name('go.card')} to answer"
        subtitle = content(joined([f"{self._others} more" if self._others else "", way_in], " · "))
        if subtitle != self._border_subtitle:
            self.border_subtitle = subtitle or None
