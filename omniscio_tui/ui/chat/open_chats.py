"""What outlives a chat view: which chats are watched, where each was scrolled to, and drafts on their way."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from omniscio_tui.model.errors import OmniscioError

if TYPE_CHECKING:
    from omniscio_tui.ui.app import Omniscio
    from omniscio_tui.ui.chat.view import ChatView
    from omniscio_tui.ui.transcript import Position

_PARTING_SECONDS = 2


class OpenChats:
    def __init__(self, app: Omniscio) -> None:
        self._app = app
        self.views: list[ChatView] = []
        self.positions: dict[str, Position | None] = {}
        self.unsaved: dict[str, str] = {}  # drafts that the service has not confirmed

    def current(self) -> ChatView | None:
        focused = (view for view in self.views if view in self._app.frame.focus_path)
        return next(focused, None) or next(self.behind_panels(), None)

    def behind_panels(self) -> Iterator[ChatView]:
        """The chats in the current view: not those in a panel, nor in a view that a tour has hidden."""
        return (view for view in self.views if self._app.frame.view in view.ancestors)

    async def watch(self) -> None:
        await self._app.link.call("chat.watch", ids=sorted({view.session_id for view in self.views} - {""}))

    async def save_draft(self, session_id: str, text: str) -> None:
        self.unsaved[session_id] = text
        with suppress(OmniscioError):  # it stays here, and is tried again when the chat next opens
            await self._app.link.call("chat.draft", id=session_id, text=text)
            if self.unsaved.get(session_id) == text:
                del self.unsaved[session_id]

    async def save_drafts(self) -> None:
        """Before the screen closes."""
        for view in self.views:
            view.sender.leave()
        drafts = self.unsaved | {view.session_id: view.draft for view in self.views if view.sender.draft_changed}
        with suppress(TimeoutError):
            saving = asyncio.gather(*(self.save_draft(*draft) for draft in drafts.items() if draft[0]))
            await asyncio.wait_for(saving, _PARTING_SECONDS)
