"""Equips a chat's composer, and shows above it what bears on the next message."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from typing import TYPE_CHECKING

from omniscio_tui.model.attachments import MOST_IN_A_MESSAGE
from omniscio_tui.model.chat import Attachment
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.events import EntryChanged
from omniscio_tui.model.numbers import counted
from omniscio_tui.model.sessions import Session
from omniscio_tui.model.text import one_line
from omniscio_tui.model.triage import UsageLimit
from omniscio_tui.model.workbench import MODES, SHELL_TOOL
from omniscio_tui.ui.at_hand import is_ordinary
from omniscio_tui.ui.kit.part import Label
from omniscio_tui.ui.kit.words import ACCENT, AMBER, BAD, MUTED, Words, joined
from omniscio_tui.ui.limits import is_near, limit_words
from omniscio_tui.ui.writing import slash
from omniscio_tui.ui.writing.completion import Completer
from omniscio_tui.ui.writing.paths import files_in, is_attachable

if TYPE_CHECKING:
    from omniscio_tui.ui.chat.view import ChatView

_RECENT_ENTRIES = 60
_OPENING_SECONDS = 3


class Aids(Label):
    DEFAULT_CSS = "Aids { max-height: 4; }"

    def __init__(self, chat: ChatView) -> None:
        super().__init__()
        self._chat = chat
        self._attaching = asyncio.Lock()  # a message that is sent right after a drop waits for it
        self._limits: list[UsageLimit] = []
        self._has_session = asyncio.Event()
        chat.composer.completer, chat.composer.history = Completer(chat), self._history
        chat.composer.paste_filter = self._take_drop
        chat.interceptors.append(self._intercept)

    @property
    def attachments(self) -> list[Attachment]:
        return list(self._chat.extras.get("attachments", ()))

    @property
    def shell_is_running(self) -> bool:
        recent = self._chat.transcript.recent(_RECENT_ENTRIES)
        return any(entry.state == "open" and entry.tool and entry.tool.name == SHELL_TOOL for entry in recent)

    def on_mount(self) -> None:
        self._chat.observers.append(self._redraw)
        self.app.store.listen(self, EntryChanged, self._entry_changed)
        self._redraw()

    def on_unmount(self) -> None:
        self._chat.observers.remove(self._redraw)

    def find(self, text: str) -> list[str]:
        """The files that the user named, on this machine."""
        session = self._chat.session
        if paths := files_in(text, session.cwd if session and not session.host else ""):
            return paths
        raise OmniscioError(f"There is no file at {one_line(text)}." if text.strip() else "Type or drop a path.")

    async def attach(self, paths: list[str]) -> None:
        async with self._attaching:
            if len(self.attachments) + len(paths) > MOST_IN_A_MESSAGE:
                raise OmniscioError(f"A message takes at most {MOST_IN_A_MESSAGE} attachments.", "too_large")
            added = [await self.app.link.fetch(Attachment, "attachment.add", path=path) for path in paths]
            await self._hold([*self.attachments, *added])

    async def detach(self) -> None:
        async with self._attaching:
            await self._hold(self.attachments[:-1])

    async def _load_unsent(self) -> None:
        async with self._attaching:
            stored = await self.app.link.fetch(list[Attachment], "attachment.unsent", id=self._chat.session_id)
            if stored or self.attachments:
                await self._hold([*stored, *self.attachments])

    async def _hold(self, attachments: list[Attachment]) -> None:
        chat = self._chat
        chat.extras["attachments"] = list(dict.fromkeys(attachments))
        self._redraw()
        if self._has_session.is_set():
            await chat.app.link.call("attachment.keep", id=chat.session_id, attachments=self.attachments)

    def _take_drop(self, text: str) -> bool:
        paths = [] if self._chat.draft.startswith(("!", "/attach")) else files_in(text)
        if taken := bool(paths) and all(map(is_attachable, paths)):
            self.app.attempt(self.attach, paths)
        return taken

    async def _history(self) -> list[str]:
        return await self.app.link.fetch(list[str], "compose.history", id=self._chat.session_id)

    async def _intercept(self, text: str) -> bool:
        async with self._attaching:
            pass
        if not text.startswith(("!", "/")):
            return False
        chat = self._chat
        with suppress(TimeoutError):  # typed ahead of a chat that is still opening, it must not go to Claude
            await asyncio.wait_for(self._has_session.wait(), _OPENING_SECONDS)
        if chat.session_id and not chat.session:
            raise OmniscioError("This chat has not opened yet.")
        if text.startswith("!"):
            if runs := is_ordinary(chat.session):
                await chat.app.link.call("shell.run", id=chat.session_id, command=text[1:])
                chat.show_latest()
            return runs
        name, rest, *_ = *text.strip().split(maxsplit=1), ""
        if name == "/attach" and rest:
            await self.attach(self.find(rest))
            return True
        return await slash.answer(chat, name[1:], rest)

    def _entry_changed(self, event: EntryChanged) -> None:
        if event.entry.tool and event.entry.tool.name == SHELL_TOOL:
            self.call_later(self._redraw)  # once the transcript has it too

    async def _load_limits(self) -> None:
        self._limits = await self.app.link.fetch(list[UsageLimit], "usage.limits", session_id=self._chat.session_id)
        self._redraw()

    def _redraw(self) -> None:
        chat, hint = self._chat, self.app.keys.hint
        if chat.session and not self._has_session.is_set():
            self._has_session.set()
            self.app.store.follow(self, self._load_limits, "limits")
            self.app.attempt(self._load_unsent)
        names = ", ".join(one_line(each.name, 30) for each in self.attachments)
        lines: list[Words] = [
            [("○ ", ACCENT), "Running  ", *hint("writing.stop_shell", "to stop")] if self.shell_is_running else "",
            names and [("+ ", ACCENT), f"{names}  ", *hint("writing.detach", "remove")],
            *(limit_words(limit, self.app.store.time_zone) for limit in self._limits if is_near(limit)),
            self._standing(chat.session) if chat.session and not chat.plain else "",
        ]
        self.show(joined(lines, "\n"))

    def _standing(self, session: Session) -> Words:
        """The options that are not the usual ones, and what else is at hand."""
        options, hint = session.options, self.app.keys.hint
        mode = "" if options.mode in ("", "default") else MODES[options.mode]
        chosen: list[Words] = [
            (mode, BAD if options.mode == "bypassPermissions" else AMBER, "options.session"),
            (options.effort and f"{options.effort} effort", MUTED, "options.session"),
            (counted(len(options.extra_dirs), "extra folder") if options.extra_dirs else "", MUTED, "options.session"),
            hint("options.session") if mode or options.effort or options.extra_dirs else "",
            hint("options.tasks", counted(len(session.tasks), "background task"), "/tasks") if session.tasks else "",
            hint("worktree.review") if session.branch else "",
        ]
        return joined(chosen, (" · ", MUTED))


def equip(chat: ChatView) -> None:
    if chat.is_attached:
        chat.add_strip(Aids(chat))
