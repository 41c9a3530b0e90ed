"""Stored projects and sessions. Every change to a session is announced from here."""

from collections.abc import Awaitable, Callable
from typing import Any

from omniscio_tui.claude.credentials import Json
from omniscio_tui.core.feature import Core
from omniscio_tui.core.table import Table
from omniscio_tui.features.sessions.events import StatusChanged, TurnEnded
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.events import SessionChanged
from omniscio_tui.model.sessions import Project, Session

_SESSION_JSON = ("options", "tasks")


class Store:
    def __init__(self, core: Core) -> None:
        self._core = core
        self.projects = Table(core.db, "projects", Project, "project", json=("defaults",))
        self.sessions = Table(core.db, "sessions", Session, "session", json=_SESSION_JSON)
        self.shown = Table(core.db, "shown_sessions", Session, "session", json=_SESSION_JSON)
        # Called in the transaction that stores the change, so that what they store cannot be lost.
        self.followers: list[Callable[[StatusChanged | TurnEnded], Awaitable[None]]] = []

    async def announce(self, event: StatusChanged | TurnEnded) -> None:
        """Call it inside a transaction."""
        self._core.bus.publish(event)
        for follow in self.followers:
            await follow(event)

    async def get(self, id: str) -> Session:
        if (session := await self.sessions.get(id)).deleted_at:
            raise OmniscioError(f"The session {id} was deleted.", "not_found")
        return session

    async def update(self, id: str, /, **changes: Any) -> Session:
        async with self._core.db.transaction():
            before = await self.sessions.get(id)
            if not (changes := {name: value for name, value in changes.items() if getattr(before, name) != value}):
                return before
            session = await self.sessions.update(id, **changes)
            if changes.get("claude_id"):
                await self._core.db.write("INSERT OR IGNORE INTO conversations VALUES (?, ?)", session.claude_id, id)
            self._core.bus.publish(SessionChanged(session))
            if "needs_you" in (before.status, session.status):
                self._core.bus.changed("inbox")
            if changes.keys() & {"status", "reason"}:
                await self.announce(StatusChanged(session, before))
            return session

    async def update_project(self, id: str, /, **changes: Any) -> Project:
        project = await self.projects.update(id, **changes)
        self._core.bus.changed("overview")
        self._core.bus.changed("inbox")
        return project

    async def add_cost(self, session: Session, result: Json, label: str = "chat") -> None:
        """Count one turn. The CLI's own totals carry over resumes and forks, so only its per-turn figures are used."""
        now, usage = self._core.clock.now(), result.get("model_usage_since_last_result") or {}
        async with self._core.db.transaction():
            await self._core.db.write_many(
                "INSERT INTO costs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
                [
                    (now, session.id, session.project_id, session.origin, label, session.payer, model, used["costUSD"])
                    for model, used in usage.items()
                ],
            )
            if label == "chat":
                total = "SELECT total(usd) FROM costs WHERE session_id = ? AND label = 'chat'"
                await self.update(session.id, cost_usd=round(await self._core.db.value(total, session.id), 8))
