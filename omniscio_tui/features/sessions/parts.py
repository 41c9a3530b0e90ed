"""The parts that every session shares, and the ways in which a turn ends."""

import asyncio
import sqlite3
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, Literal

from omniscio_tui.claude.credentials import Credentials
from omniscio_tui.claude.pool import Pool
from omniscio_tui.core.database import is_damage, may_pass, storage_error
from omniscio_tui.core.feature import Core
from omniscio_tui.core.hosts import EnvironmentChanges
from omniscio_tui.core.table import new_id
from omniscio_tui.features.sessions.events import StorageFailed, TurnEnded
from omniscio_tui.features.sessions.launcher import Launcher
from omniscio_tui.features.sessions.payers import Payers
from omniscio_tui.features.sessions.settings import SessionSettings
from omniscio_tui.features.sessions.store import Store
from omniscio_tui.features.sessions.transcripts import Transcripts
from omniscio_tui.features.sessions.waiting import Waiting
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.events import Toast
from omniscio_tui.model.inbox import preview_of
from omniscio_tui.model.sessions import Payer, Project, Session

_STORAGE_RETRY_SECONDS = 1


class Parts:
    def __init__(self, core: Core) -> None:
        self.core = core
        self.store = Store(core)
        self.transcripts = Transcripts(core)
        self.waiting = Waiting(core, self.transcripts)
        self.launcher = Launcher(core, self.store)
        self.payers = Payers(core)
        self.pool = Pool(lambda host: core.settings.of(SessionSettings).max_running_sessions)
        # Each is given a session's id as a message goes out, and may give context for Claude to read ahead of it.
        self.briefings: list[Callable[[str], Awaitable[str]]] = []
        self.delivering = False  # not before every feature has started, nor once they are stopping

    def is_helper(self, place: Session | Project) -> bool:
        return self.launcher.profiles[place.profile].is_helper

    def unstored(self, project: Project, **fields: Any) -> Session:
        """A session as the project would start it. `fields` override what it takes from there."""
        now, profile = self.core.clock.now(), self.launcher.profiles[fields.get("profile", project.profile)]
        inherited: dict[str, Any] = {
            "id": new_id(),
            "profile": profile.name,
            "visibility": profile.visibility,
            "host": project.host,
            "cwd": project.path,
            "account": project.account,
            "config_dir": "" if project.host else self.core.hosts.local.config_dir,
            "options": project.defaults,
            "created_at": now,
            "updated_at": now,
        }
        return Session(project_id=project.id, **(inherited | fields))

    async def payer_of(
        self, session: Session, credentials: Credentials, direnv: EnvironmentChanges | None = None
    ) -> Payer:
        """Who pays for a session on these credentials. Its folder may name a key of its own.

        `direnv` is what that folder adds, if it is known already.
        """
        if not session.host and (folder := await self.launcher.paying_folder(session)):
            with suppress(OmniscioError):  # such as a direnv that does not finish
                if payer := await self.payers.named_by(folder, credentials, direnv):
                    return payer
        return await self.payers.of(credentials, session.host)

    async def replied(self, id: str, answer: str) -> None:
        preview, now = preview_of(answer), self.core.clock.now()
        async with self.core.db.transaction():
            session = await self.store.update(id, unread=True, preview=preview, problem="", updated_at=now)
            await self.store.announce(TurnEnded(session, "done", answer))

    async def fail(self, id: str, problem: Literal["error", "interrupted"], text: str) -> None:
        async def store() -> None:
            await self.transcripts.notice(id, text, failed=True)
            session = await self.store.update(id, problem=problem, detail=text, updated_at=self.core.clock.now())
            await self.store.announce(TurnEnded(session, "failed", text))

        await self.insist(store)

    async def stopped(self, id: str, text: str) -> None:
        async with self.core.db.transaction():
            await self.transcripts.notice(id, text)
            await self.store.announce(TurnEnded(await self.store.sessions.get(id), "stopped"))

    async def close_unfinished(self, id: str) -> None:
        """A child is gone: leave no card that cannot be answered, and nothing that seems to be running."""

        async def store() -> None:
            await self.transcripts.close_open(id)
            for request in await self.waiting.open_requests(id):
                await self.waiting.withdraw(request)

        await self.insist(store)

    async def insist(self, store: Callable[[], Awaitable[object]]) -> None:
        """Run a transaction that nobody would try again, waiting out a full disk. Else a session would be stuck."""
        db, told = self.core.db, False
        while True:
            try:
                async with db.transaction():
                    await store()
                return
            except sqlite3.Error as error:
                text = storage_error(error).message
                if is_damage(error):
                    self.core.bus.publish(StorageFailed(text))
                if not (may_pass(error) and self.delivering) or db.in_transaction:
                    raise
            if not told:
                told = True
                self.core.bus.publish(Toast(text, error=True))
            self.core.bus.publish(StorageFailed(text))
            await asyncio.sleep(_STORAGE_RETRY_SECONDS)
