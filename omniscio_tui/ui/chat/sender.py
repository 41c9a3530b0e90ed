"""Gets what is typed in a chat to the service: its messages, in order, and its draft."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from textual.timer import Timer

from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.sessions import Session

if TYPE_CHECKING:
    from omniscio_tui.ui.chat.view import ChatView

Opener = Callable[[], Awaitable[Session]]
Creator = Callable[[str], Awaitable[Session]]
_DRAFT_SECONDS = 0.5


class Sender:
    def __init__(self, chat: ChatView, opener: Opener | None, create: Creator | None) -> None:
        self._chat, self._app = chat, chat.app
        self._opener, self._create = opener, create
        self.outbox: list[str] = []  # typed and sent, but not stored yet
        self._in_turn = asyncio.Lock()
        self._draft_timer: Timer | None = None
        self._saved_draft = self._found_draft = ""
        self._has_stored_draft = self._warmed = False

    @property
    def draft_changed(self) -> bool:
        return self._chat.draft != self._saved_draft

    def leave(self) -> None:
        """Another screen may have cleared the stored draft since, so what was typed here counts as unsaved."""
        if self._chat.draft not in ("", self._found_draft):
            self._saved_draft = ""

    def open(self) -> None:
        if self._opener:
            self._app.attempt(self._find_session, None)

    def send(self, text: str, intercept: bool) -> None:
        chat = self._chat
        self.outbox.append(text)
        chat.redraw()
        self._app.attempt(self._send, text, chat.context() if chat.context else "", intercept)

    def edited(self) -> None:
        if not self._draft_timer:
            self._draft_timer = self._chat.set_timer(_DRAFT_SECONDS, self.save_draft)
        if self._chat.session and not self._warmed:
            self._warmed = True
            self._app.attempt(self._warm)

    def take_up(self, stored_draft: str) -> None:
        """The chat has loaded. The first time, its draft goes before anything that was typed ahead."""
        chat = self._chat
        if not self._has_stored_draft and (earlier := self._app.chats.unsaved.get(chat.session_id, stored_draft)):
            chat.composer.text, self._found_draft = earlier + chat.draft, earlier
        self._saved_draft, self._has_stored_draft = stored_draft, True
        self.save_draft()

    def save_draft(self) -> None:
        chat, chats, self._draft_timer = self._chat, self._app.chats, None
        # Until the stored draft has been read, saving would replace it.
        if chat.session_id and self.draft_changed and (self._has_stored_draft or chat not in chats.views):
            self._saved_draft = chats.unsaved[chat.session_id] = chat.draft
            self._app.attempt(chats.save_draft, chat.session_id, chat.draft)

    async def _send(self, text: str, context: str, intercept: bool) -> None:
        chat = self._chat
        try:
            for interceptor in chat.interceptors if intercept else ():
                if await interceptor(text):
                    return
            extras, chat.extras = chat.extras, {}
            try:
                await self._find_session(text)
                async with self._in_turn:
                    # A message typed ahead of the chat's loading is not the stored draft.
                    message = {"text": text, "context": context, "from_draft": self._has_stored_draft}
                    await self._app.link.call("session.send", id=chat.session_id, **message, **extras)
            except OmniscioError:
                chat.extras = extras | chat.extras
                raise
            self._saved_draft, self._warmed = "", False
            self._app.chats.unsaved.pop(chat.session_id, None)
            chat.show_latest()
        except OmniscioError as error:
            chat.give_back(text)
            self._app.toast(f"{error.message} What you wrote is back in the box.", error=True)
        finally:
            self.outbox.remove(text)
            self.save_draft()
            chat.redraw()

    async def _find_session(self, first_message: str | None) -> None:
        async with self._in_turn:
            if self._chat.session_id:
                return
            if self._opener:
                self._chat.bind(await self._opener())
            elif self._create and first_message is not None:
                self._chat.bind(await self._create(first_message))
            else:
                raise OmniscioError("This chat has no session.")

    async def _warm(self) -> None:
        with suppress(OmniscioError):  # sending will say what is wrong
            await self._app.link.call("chat.warm", id=self._chat.session_id)
