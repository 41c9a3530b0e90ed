"""A side question about a session, beside it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from textual.app import ComposeResult

from omniscio_tui.model.events import SessionChanged
from omniscio_tui.model.sessions import Session
from omniscio_tui.model.text import one_line
from omniscio_tui.ui.chat.view import ChatView
from omniscio_tui.ui.kit.dialogs import confirm
from omniscio_tui.ui.kit.panel import Panel
from omniscio_tui.ui.kit.part import Label, give_focus
from omniscio_tui.ui.kit.times import dollars
from omniscio_tui.ui.kit.words import KEY, MUTED, Words, content, joined

if TYPE_CHECKING:
    from omniscio_tui.ui.app import Omniscio

_GREETING: Words = [
    ("Ask a side question\n\n", KEY),
    ("Claude knows this session so far. The session will not see this, and no file can be changed.", MUTED),
]
_unasked: dict[str, str] = {}  # by parent: a first question that was typed before there was an aside to keep it


async def may_erase(app: Omniscio) -> bool:
    text = "Its questions and answers go for good. The session is not affected."
    return await confirm(app, "Erase this aside?", text, yes="Erase it", no="Keep it")


class AsidePanel(Panel):
    DEFAULT_CSS = """
    AsidePanel { border-subtitle-color: $text-muted; }
    AsidePanel > Label { padding: 0 2; }
    """
    scope = "aside_panel"

    def __init__(self, parent_id: str, parent_title: str) -> None:
        super().__init__(f"Aside · {one_line(parent_title)}", id="aside")
        self.parent_id = parent_id
        self._buttons = Label()
        self.focus_target = self._new_chat("")

    def compose(self) -> ComposeResult:
        yield from (self._buttons, self.focus_target)

    def on_mount(self) -> None:
        self.focus_target.composer.text = _unasked.pop(self.parent_id, "")
        self.app.store.listen(self, SessionChanged, self._session_changed)
        self.app.attempt(self._take_up)

    def on_unmount(self) -> None:
        if self.focus_target.draft and not self.focus_target.session_id:
            _unasked[self.parent_id] = self.focus_target.draft

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("promote", "new") or bool(self.focus_target.session_id)

    async def action_dismiss(self) -> None:
        app, id = self.app, self.focus_target.session_id
        if id and not await may_erase(app):
            return
        self.focus_target.composer.text = ""
        await app.frame.close_panel(self.panel_id)
        if id:
            await app.link.call("aside.dismiss", id=id)

    async def action_new(self) -> None:
        if not await may_erase(self.app):
            return
        async with self.app.moving:
            id = self.focus_target.session_id
            await self._replace_chat("")
            await self.app.link.call("aside.dismiss", id=id)

    async def action_promote(self) -> None:
        app, chat = self.app, self.focus_target
        async with app.moving:
            await app.chats.save_draft(chat.session_id, chat.draft)
            session = await app.link.fetch(Session, "aside.promote", id=chat.session_id)
        await app.frame.close_panel(self.panel_id)
        await app.open_session(session.id)

    async def _take_up(self) -> None:
        """Show the aside that was left earlier, if there is one. The panel does not wait for this to take typing."""
        app = self.app
        if kept := await app.link.call("aside.find", parent_id=self.parent_id):
            async with app.moving:
                if self.is_attached and not self.focus_target.session_id:
                    await self._replace_chat(kept["id"])

    async def _replace_chat(self, id: str) -> None:
        had_focus = self in self.app.frame.focus_path
        old, self.focus_target = self.focus_target, self._new_chat(id)
        with self.app.batch_update():
            await self.mount(self.focus_target)
            self.focus_target.composer.text += old.draft
            if had_focus:
                give_focus(self)
            await old.remove()

    def _new_chat(self, id: str) -> ChatView:
        chat = ChatView(id, create=self._branch_off, chrome=False, placeholder="Ask on the side", blank=_GREETING)
        chat.observers.append(self._redraw)
        return chat

    async def _branch_off(self, question: str) -> Session:
        return await self.app.link.fetch(Session, "aside.open", parent_id=self.parent_id)

    def _session_changed(self, event: SessionChanged) -> None:
        if event.session.deleted_at and event.session.id in (self.parent_id, self.focus_target.session_id):
            self.app.attempt(self.app.frame.close_panel, self.panel_id)

    def _redraw(self) -> None:
        keys, verbs = self.app.keys, ("dismiss", "promote") if self.focus_target.session_id else ()
        self._buttons.show(
            joined([keys.hint("aside.toggle", "Close"), *(keys.hint(f"aside_panel.{verb}") for verb in verbs)], "  ")
        )
        session = self.focus_target.session
        subtitle = content(f"This aside: about {dollars(session.cost_usd)}" if session else "Read-only")
        if subtitle != self._border_subtitle:
            self.border_subtitle = subtitle


def build(app: Omniscio, parent_id: str, parent_title: str) -> AsidePanel:
    return AsidePanel(parent_id, parent_title)
