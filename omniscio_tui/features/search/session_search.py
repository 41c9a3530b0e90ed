"""Search across all sessions, and find within one."""

import json
from datetime import date, datetime, time
from typing import Annotated, Any

from msgspec import Meta

from omniscio_tui.core.audience import seen_by
from omniscio_tui.core.database import AMONG
from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.core.operations import OWNER, Caller, Kind, operation
from omniscio_tui.features.search.index import Index, Scope
from omniscio_tui.features.search.reader import SlowReader
from omniscio_tui.features.sessions import Sessions, TurnEnded
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.search import QUERY_LIMIT, Results, SearchResult, SearchStatus

Query = Annotated[str, Meta(max_length=QUERY_LIMIT)]
_JOINS = "CROSS JOIN entries ON entries.id = hit.id CROSS JOIN shown_sessions AS shown ON shown.id = entries.session_id"
_MESSAGES_OF = f"SELECT id FROM entries WHERE session_id {AMONG}"
_DETAILS = f"""
SELECT entries.id AS entry_id, sessions.id, title, project_id, projects.name AS project, seq, role, at
FROM entries JOIN sessions ON sessions.id = session_id JOIN projects ON projects.id = project_id
WHERE entries.id {AMONG}"""
_FIND = """
SELECT seq FROM entries
WHERE session_id = ?1 AND seq >= 0 AND state != 'dropped' AND (?3 OR role NOT IN ('tool', 'thinking')) AND (
    contains(text, ?2) OR contains(json_extract(coalesce(whole_tool, tool), '$.output'), ?2)
    OR contains(json_extract(coalesce(whole_tool, tool), '$.diff'), ?2))
ORDER BY seq"""


class SessionSearch(Feature):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._sessions, self._reader = core.use(Sessions), core.use(SlowReader)
        self.index = Index(core, "messages")
        core.bus.subscribe(TurnEnded, lambda _: self.index.catch_up())

    async def opened(self) -> None:
        self.index.catch_up()

    @operation("sessions.search", Kind.READ, route="GET /sessions/search", outside=True)
    async def search(
        self,
        q: Query,
        project: str = "",
        since: date | None = None,
        until: date | None = None,
        limit: Annotated[int, Meta(ge=1, le=100)] = 20,
        by_meaning: bool = True,
        caller: Caller = OWNER,
    ) -> list[SearchResult]:
        """Find past sessions by what was said in them, by keyword and by meaning: the best first, each with a snippet
        and a link. `project` is an id, folder or name; `since` and `until` are days, both included.
        If only keywords answered, `note` says so.
        """
        if since and until and since > until:
            raise OmniscioError("The first day is after the last.")
        zone = self.core.settings.zone
        filters: dict[str, Any] = {
            f"{seen_by(caller, 'shown')} = ?": None if caller.is_owner else True,
            # The helper's chat that asks holds the very words that it asks for.
            "shown.id != ?": caller.session_id if caller.session_id and caller.agent != "outside" else None,
            "shown.project_id = ?": (await self._sessions.project(project)).id if project else None,
            "entries.at >= ?": since and datetime.combine(since, time.min, zone).timestamp(),
            "entries.at <= ?": until and datetime.combine(until, time.max, zone).timestamp(),
        }
        used = {clause: value for clause, value in filters.items() if value is not None}
        scope = Scope(_JOINS, " AND ".join(used) or "1", list(used.values()), group="shown.id", rows_of=_MESSAGES_OF)
        hits = await self.index.search(q, scope, limit, by_meaning=by_meaning)
        note = (await self.status()).note if by_meaning else ""
        details = [dict(row) for row in await self.core.db.rows(_DETAILS, json.dumps([hit.id for hit in hits]))]
        by_entry = {row.pop("entry_id"): row for row in details}
        results = Results(
            SearchResult(
                **row,
                link=f"omniscio://session/{row['id']}",
                snippet=hit.snippet,
                words=hit.words if caller.is_owner else [],
                matched_by=hit.matched_by,
                note=note,
            )
            for hit in hits
            if (row := by_entry.get(hit.id))
        )
        results.note = note
        return results

    @operation("search.status", Kind.READ)
    async def status(self) -> SearchStatus:
        """Whether search by meaning is ready. Until it is, only keywords are matched."""
        return await self.index.status()

    @operation("chat.find", Kind.OWNER, outside=True)
    async def find(self, id: str, q: Query, tools: bool = True) -> list[int]:
        """The places of a chat's messages that hold a text, in any case."""
        return [row[0] for row in await self._reader.rows(_FIND, id, q, tools)] if q.strip() else []
