"""The "Ask about this page" popover: a consent notice, a chat or the list of past chats."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.widget import Widget

from omniscio_tui.model.sessions import Session
from omniscio_tui.ui.ask_page.context import PageContext
from omniscio_tui.ui.chat.view import ChatView
from omniscio_tui.ui.extensions import load
from omniscio_tui.ui.kit.page import Reading
from omniscio_tui.ui.kit.panel import Panel
from omniscio_tui.ui.kit.part import Label, Selected, give_focus
from omniscio_tui.ui.kit.rows import Row, RowList
from omniscio_tui.ui.kit.times import dollars, short_time
from omniscio_tui.ui.kit.words import AMBER, KEY, MUTED, Words, content, joined
from omniscio_tui.ui.status import mark, state_of

if TYPE_CHECKING:
    from omniscio_tui.ui.app import Omniscio

_CONSENT = "ask_page_consent_given"
_MOST_ROWS = 28
_NOTICE: Words = [
    ("Before your first question\n\n", "bold"),
    "With each message, this helper captures the page behind it and sends that text to Claude. "
    "You can read the capture before you send.\n\n"
    "Your Vault, Chief of Staff's chats, secret fields and anything else marked sensitive are never captured.",
]


class _Notice(Reading):
    def check_consume_key(self, key: str, character: str | None) -> bool:
        """A question typed ahead runs no action: its question mark and Enter would accept from the list of keys."""
        return bool(character and character.isprintable())


class _HiddenChat(ChatView):
    chip: PageContext

    def compose(self) -> ComposeResult:
        """With the chip in the first frame: added as a strip, it would cost a second layout."""
        *above, composer = super().compose()
        yield from (*above, self.chip, composer)

    def selected_items(self) -> Selected:
        """Commands that pin, fork or put away a session would bring this one out of the popover."""
        return Selected()


class Popover(Panel):
    DEFAULT_CSS = """
    Popover { border-subtitle-color: $text-muted; }
    Popover > Label { padding: 0 1; }
    Popover > Reading { margin-top: 1; }
    Popover > Reading:focus { padding-left: 1; border-left: none; }
    Popover > .consent { dock: bottom; padding: 0 1 1 1; }
    """
    scope = feature = "ask_page"
    floating = True

    def __init__(self, session_id: str) -> None:
        super().__init__("✦ Ask about this page", id="ask-page")
        self._first_id = session_id
        self._buttons = Label(" ")
        self._chat: ChatView | None = None
        self._capture: PageContext | None = None
        self._history: RowList[Session] | None = None
        self._body: Widget | None = None

    @property
    def focus_target(self) -> Widget | None:
        return self._history or self._body

    @property
    def _consented(self) -> bool:
        return bool(self.app.store.settings.get(_CONSENT))

    def compose(self) -> ComposeResult:
        self._fit()
        yield from (self._buttons, self._new_body("ask_page.open", id=self._first_id))

    def on_mount(self) -> None:
        self.app.store.watch(self, self._settings_changed, "settings")
        self.screen.screen_layout_refresh_signal.subscribe(self, lambda _: self._fit())

    def selected_items(self) -> Selected:
        return Selected()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if not self._chat:
            return action == "consent"
        begun = bool(self._chat.session and self._chat.session.title)
        return {
            "consent": False,
            "context": not self._history,
            "move": begun and not self._history,
            "delete": bool(self._history and self._history.current),
        }.get(action, True)

    async def action_consent(self) -> None:
        await self.app.link.call("settings.set", values={_CONSENT: True})

    async def action_new(self) -> None:
        await self._replace_body("ask_page.new")

    async def action_context(self) -> None:
        if self._capture:
            await self._capture.toggle()

    async def action_history(self) -> None:
        if self._history:
            self.go_back()
            return
        async with self.app.moving:
            self._history = history = RowList[Session](empty="No chats yet.", menu=False, id="ask-page-history")
            history.chosen = lambda row: self.app.attempt(self._replace_body, "ask_page.open", id=row.key)  # type: ignore[method-assign]
            await self.mount(history)
            await self._list_chats()
            give_focus(self)

    async def action_delete(self) -> None:
        if not (chat := self._history and self._history.value):
            return

        async def change(operation: str) -> None:
            await self.app.link.call(operation, ids=[chat.id])
            await self._list_chats()

        await change("session.delete")
        self.app.toast(f"Deleted “{chat.title}”.", undo=partial(change, "session.restore"))

    async def action_move(self) -> None:
        app, chat = self.app, self._chat
        if chat and (project := await load("commands.projects:pick_project")(app, "Continue this chat in…")):
            session = await app.link.fetch(Session, "ask_page.move", id=chat.session_id, project=project.id)
            await app.frame.close_panel(self.panel_id)
            await app.open_session(session.id)

    def go_back(self) -> bool:
        if not (history := self._history):
            return super().go_back()
        if self._chat and self._chat.session and self._chat.session.deleted_at:
            self.app.attempt(self._replace_body, "ask_page.open")
        else:
            self._history = None
            self._arrange()
            give_focus(self)
            history.remove()
        return True

    def on_chat_view_bound(self, message: ChatView.Bound) -> None:
        message.stop()

    async def _list_chats(self) -> None:
        chats = await self.app.link.fetch(list[Session], "ask_page.history")
        if self._history and self.is_attached:
            self._history.show([self._row(chat) for chat in chats])
            self._arrange()

    def _row(self, chat: Session) -> Row[Session]:
        when = short_time(chat.updated_at, self.app.store.time_zone)
        return Row(chat.id, [[mark(state_of(chat)), " ", chat.title], (when, MUTED)], chat)

    def _new_body(self, operation: str, **arguments: str) -> Widget:
        """The chat that this operation gives, or without consent, the notice."""
        self._chat = self._capture = None
        if not self._consented:
            self._body = _Notice(_NOTICE)
            return self._body
        opener = partial(self.app.link.fetch, Session, operation, **arguments)
        chat = _HiddenChat(opener=opener, chrome=False, placeholder="Ask about this page", blank=self._greeting())
        chat.chip = PageContext(chat)
        self._chat, self._body, self._capture = chat, chat, chat.chip
        chat.observers.append(self._arrange)
        return chat

    def _greeting(self) -> Words:
        payer = self.app.store.payer
        if payer and not payer.signed_in:
            return [("You are not signed in to Claude.\n", AMBER), ("Sign in", KEY, "app.sign_in")]
        return [("What is on your mind?", KEY), ("\n\nTry “What is this session waiting on?”", MUTED)]

    async def _replace_body(self, operation: str, **arguments: str) -> None:
        async with self.app.moving:
            had_focus, old = self in self.app.frame.focus_path, [each for each in (self._body, self._history) if each]
            self._history = None
            with self.app.batch_update():
                await self.mount(self._new_body(operation, **arguments))
                if had_focus:
                    give_focus(self)
                await self.remove_children(old)
                self._arrange()

    def _settings_changed(self) -> None:
        if self._consented != bool(self._chat):
            self.app.attempt(self._replace_body, "ask_page.open")
        self._arrange()

    def _arrange(self) -> None:
        keys, session = self.app.keys, self._chat and self._chat.session
        if self._body:
            self._body.display = not self._history
        back = "Back" if self._history else ""
        labels = {"consent": "", "new": "", "history": back, "move": "Move", "delete": ""}
        hints = (keys.hint(f"ask_page.{verb}", label) for verb, label in labels.items() if self.check_action(verb, ()))
        self._buttons.show(joined([*hints, "" if self._chat else keys.hint("go.back", "Not now")], "  "))
        self._buttons.set_class(not self._chat, "consent")
        subtitle = content(f"This chat: about {dollars(session.cost_usd)}" if session and not self._history else "")
        if subtitle != self._border_subtitle:
            self.border_subtitle = subtitle or None

    def _fit(self) -> None:
        """From under the top bar, and never as far down as the composer of the page behind."""
        frame = self.app.frame
        top = frame.body.region.y + 1
        behind = (chat.composer.region for chat in self.app.chats.behind_panels())
        floor = min((composer.y for composer in behind if composer), default=frame.body.region.bottom)
        self.styles.offset = (0, top)
        self.styles.height = min(floor - top, frame.size.height * 3 // 4, _MOST_ROWS)


def build(app: Omniscio, session_id: str = "") -> Popover:
    return Popover(session_id)
