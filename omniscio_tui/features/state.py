"""What the app looks like right now, in one document of bounded size."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from datetime import datetime
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.core.operations import Kind, operation
from omniscio_tui.features.inbox import Inbox, SessionSource
from omniscio_tui.features.sessions import Sessions
from omniscio_tui.model.inbox import PREVIEW_LIMIT, InboxRow
from omniscio_tui.model.sessions import Reason, Status
from omniscio_tui.model.text import one_line

Entry = Mapping[str, Any]
Contributor = Callable[[], Awaitable[Sequence[Entry]]]
_MOST_INBOX_ROWS = 5000
# The index sessions_by_urgency repeats these two clauses word for word.
_SESSIONS = "WHERE visibility = 'listed' AND title != '' AND hold != 'archived'"
_URGENT_FIRST = "ORDER BY status = 'needs_you' DESC, status IN ('starting', 'running') DESC, updated_at DESC, id"
_TOTALS = """SELECT coalesce(sum(total * NOT archived), 0), coalesce(sum(total * archived), 0),
    coalesce(sum(total * waiting), 0)
    FROM session_totals WHERE project_id IN (SELECT id FROM projects WHERE NOT hidden)"""
_PRIVATE = "WHERE status = 'needs_you' AND snoozed_until IS NULL AND visibility = 'private'"


class SessionState(Struct):
    id: str
    title: str
    project_id: str
    status: Status
    reason: Reason | None
    cost_usd: float
    snoozed_until: float | None
    updated_at: float


class ProjectState(Struct):
    id: str
    name: str
    path: str
    host: str
    trusted: bool


class InboxState(Struct):
    id: str
    channel: str
    sender: str
    time: float
    status: str
    preview: str
    session_id: str


class AppState(Struct):
    now: str
    sessions: list[SessionState]
    projects: list[ProjectState]
    accounts: list[dict[str, Any]]
    integrations: list[dict[str, Any]]
    settings: dict[str, Any]
    inbox: list[InboxState]
    totals: dict[str, int]
    next_offset: int | None  # null on the last page


def _inbox_state(row: InboxRow) -> InboxState:
    text = one_line(": ".join(filter(None, (row.title, row.preview))), PREVIEW_LIMIT)
    return InboxState(row.id, row.source, one_line(row.sender, PREVIEW_LIMIT), row.at, row.status, text, row.session_id)


async def _gather(contributors: list[Contributor]) -> list[dict[str, Any]]:
    return [dict(entry) for contribute in contributors for entry in await contribute()]


class State(Feature):
    """Other features add to `accounts` and `integrations`. What they give is read by agents: never a secret."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._store, self._inbox = core.use(Sessions).store, core.use(Inbox)
        self.accounts: list[Contributor] = []
        self.integrations: list[Contributor] = []

    @operation("state", Kind.READ, route="GET /state")
    async def state(
        self,
        limit: Annotated[int, Meta(ge=1, le=200)] = 50,
        offset: Annotated[int, Meta(ge=0, le=1_000_000_000)] = 0,
    ) -> AppState:
        """What is going on right now: sessions (those that need attention first), projects, accounts, integrations,
        settings and the inbox. `limit` and `offset` page every list, and `totals` counts them. Archived sessions
        are only counted. Over HTTP, times are Unix seconds.
        """
        page = slice(offset, offset + limit)
        sessions = await self._store.shown.select(f"{_SESSIONS} {_URGENT_FIRST} LIMIT ? OFFSET ?", limit, offset)
        projects = await self._store.projects.select("WHERE NOT hidden ORDER BY position")
        accounts, integrations = await _gather(self.accounts), await _gather(self.integrations)
        [(current, archived, waiting)] = await self.core.db.rows(_TOTALS)
        inbox, more, more_that_count = await self._inbox_rows(page.stop)
        unfetched = max(waiting - sum(row.source == "session" for row in inbox), 0)
        needs_you = sum(row.counts for row in inbox) + unfetched + more_that_count
        lengths = {
            "sessions": current,
            "projects": len(projects),
            "accounts": len(accounts),
            "integrations": len(integrations),
            "inbox": len(inbox) + unfetched + more,
        }
        return AppState(
            now=datetime.fromtimestamp(self.core.clock.now(), self.core.settings.zone).isoformat(timespec="seconds"),
            sessions=msgspec.convert(sessions, list[SessionState], from_attributes=True),
            projects=msgspec.convert(projects[page], list[ProjectState], from_attributes=True),
            accounts=accounts[page],
            integrations=integrations[page],
            settings=self.core.settings.whitelisted(),
            inbox=[_inbox_state(row) for row in inbox[page]],
            totals=lengths | {"needs_you": needs_you, "archived_sessions": archived},
            next_offset=page.stop if page.stop < max(lengths.values()) else None,
        )

    async def _inbox_rows(self, needed: int) -> tuple[list[InboxRow], int, int]:
        """At least the first `needed` rows, then how many messages are left out, and how many of those count."""
        private = await self._store.shown.count(_PRIVATE)
        rows: list[InboxRow] = []
        more = more_that_count = 0
        for source in self._inbox.sources:
            if totals := await source.totals():
                rows += (first := await source.rows(needed))
                more += totals[0] - len(first)
                more_that_count += totals[1] - sum(row.counts for row in first)
                continue
            limit = needed + private if isinstance(source, SessionSource) else _MOST_INBOX_ROWS
            rows += [row for row in await source.rows(limit) if not row.private]
        return sorted(rows, key=lambda row: (row.counts, row.at), reverse=True), more, more_that_count
