"""Importing Claude Code's history, continuing it, and handing a session to Claude Code's own screen."""

from __future__ import annotations

import asyncio
import os
from functools import partial
from typing import TYPE_CHECKING

from omniscio_tui.model.history import IMPORTED, Handover, shells_config_dir
from omniscio_tui.model.sessions import WORKING, Session, place
from omniscio_tui.ui.commands.projects import ask_trust
from omniscio_tui.ui.extensions import load

if TYPE_CHECKING:
    from omniscio_tui.ui.app import Omniscio
    from omniscio_tui.ui.chat.view import ChatView

_ELSEWHERE = (
    "Two Claudes in one conversation would lose each other's messages.\n\n"
    "A fork knows all that was said so far, and leaves the other terminal alone."
)


def can_offer(app: Omniscio) -> bool:
    if any(session.origin == IMPORTED for session in app.store.sessions.values()):
        return False
    return os.path.isdir(f"{shells_config_dir() or os.path.expanduser('~/.claude')}/projects")  # noqa: PTH111, PTH112


async def offer(app: Omniscio) -> None:
    await app.open_page("history", start=True)


async def refresh(app: Omniscio) -> None:
    await app.link.call("history.refresh")


async def guard_chat(chat: ChatView) -> None:
    chat.interceptors.append(partial(_intercept, chat, asyncio.Lock()))
    if (session := chat.session or chat.app.store.sessions.get(chat.session_id)) and session.origin == IMPORTED:
        await chat.app.link.call("history.catch_up", id=session.id)


async def _is_trusted(app: Omniscio, session: Session) -> bool:
    project = app.store.projects.get(session.project_id)
    if not project or project.trusted:
        return True
    return bool(await ask_trust(app, place(project.host, project.path)))


async def _intercept(chat: ChatView, in_turn: asyncio.Lock, text: str) -> bool:
    """Before a message goes out: is its folder trusted, and has another terminal got the conversation?"""
    app = chat.app
    async with in_turn:  # so that messages keep their order
        if not (session := chat.session) or session.status in WORKING:
            return False
        if await _is_trusted(app, session):
            if not (session.claude_id and await app.link.call("history.catch_up", id=session.id)):
                return False
            confirm = load("kit.dialogs:confirm")
            if await confirm(app, "Open in another terminal", _ELSEWHERE, yes="Send it in a fork", no="Cancel"):
                fork = await app.link.fetch(Session, "session.fork", id=session.id)
                await app.link.call("session.send", id=fork.id, text=text, **chat.extras)
                await app.open_session(fork.id)
                return True
        chat.give_back(text)
        return True


def can_hand_over(app: Omniscio) -> bool:
    session = app.current_chat and app.current_chat.session
    return bool(session and session.claude_id and session.profile == "project")


async def hand_over(app: Omniscio) -> None:
    session = app.current_chat and app.current_chat.session
    if not (session and await _is_trusted(app, session)):
        return
    command = await app.link.fetch(Handover, "history.hand_over", id=session.id)
    removals = [word for name, value in command.env.items() if value is None for word in ("-u", name)]
    changes = {name: value for name, value in command.env.items() if value is not None}
    try:
        status = app.run_in_terminal(["env", *removals, *command.argv], changes, command.cwd)
    finally:
        await app.link.call("history.take_back", id=session.id)
    app.toast(f"Claude Code ended with status {status}." if status else "Back from Claude Code.", error=bool(status))
