"""Storing and finding memories, and what the owner does with them."""

import json
from typing import Annotated

from msgspec import Meta

from omniscio_tui.core.database import AMONG
from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.core.operations import Kind, operation
from omniscio_tui.core.table import Table
from omniscio_tui.features.search import Index, Scope
from omniscio_tui.features.search.session_search import Query
from omniscio_tui.features.sessions import Sessions
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.mempalace import MEMORY_CHARACTERS, MOST_BY_ONE_SESSION, MOST_MEMORIES, Memory, MemoryList
from omniscio_tui.model.text import clean

# The comparison of openings is there for its index.
_SAME = "SELECT id FROM memories WHERE project_id = ?1 AND substr(text, 1, 40) = substr(?2, 1, 40) AND text = ?2"
_MOST_FOUND = 100


class Memories(Feature):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._sessions, self._db = core.use(Sessions), core.db
        self._table = Table(core.db, "named_memories", Memory, "memory")
        self._index = Index(core, "memories")

    def checked(self, text: str) -> str:
        """The text as it would be stored."""
        if len(text) > MEMORY_CHARACTERS:
            raise OmniscioError(f"A memory takes at most {MEMORY_CHARACTERS:,} characters.", "too_large")
        if not (text := self.core.secrets.redact(clean(text)).strip()):
            raise OmniscioError("The memory is empty.")
        return text

    async def add(self, text: str, project_id: str, session_id: str = "") -> Memory:
        """What is known already is not stored twice."""
        text = self.checked(text)
        async with self._db.transaction():
            if not (id := await self._db.value(_SAME, project_id, text)):
                await self._require_room(session_id)
                insertion = "INSERT INTO memories VALUES (NULL, ?, ?, ?, NULL, ?) RETURNING id"
                id = (await self._db.write(insertion, project_id, session_id, self.core.clock.now(), text))[0][0]
                self._changed()
            return await self._table.get(id)

    async def find(self, query: str, limit: int, project_id: str = "") -> list[Memory]:
        """The best matches, or with no query the latest. With a project, only its own and the global ones."""
        within = "(?1 = '' OR project_id IN ('', ?1))"
        if not query.strip():
            return await self._table.select(f"WHERE {within} ORDER BY id DESC LIMIT ?2", project_id, limit)
        scope = Scope("CROSS JOIN memories ON memories.id = hit.id", within.replace("?1", "?"), [project_id] * 2)
        ids = [hit.id for hit in await self._index.search(query, scope, limit)]
        found = await self._table.select(f"WHERE id {AMONG}", json.dumps(ids))
        return sorted(found, key=lambda memory: ids.index(memory.id))

    @operation("memory.list", Kind.OWNER, outside=True)
    async def list_memories(
        self, q: Query = "", limit: Annotated[int, Meta(ge=1, le=MOST_MEMORIES)] = 500
    ) -> MemoryList:
        """MemPalace's latest memories, or with `q` those that match it by keyword or meaning."""
        if not q.strip():
            return MemoryList(await self.find("", limit), await self._total())
        found = await self.find(q, min(limit, _MOST_FOUND))
        return MemoryList(found, await self._total(), (await self._index.status()).note)

    @operation("memory.add", Kind.OWNER)
    async def add_by_hand(self, text: str, project: str = "") -> Memory:
        """Write a memory yourself, for a project's sessions or with no `project` for all."""
        return await self.add(text, await self._project_id(project))

    @operation("memory.edit", Kind.OWNER)
    async def edit(self, id: int, text: str, project: str | None = None) -> Memory:
        """Change a memory's text. A `project` moves it there, and an empty one makes it global."""
        async with self._db.transaction():
            project_id = (await self._table.get(id)).project_id
            if project not in (None, project_id):  # its own may have been taken off the list
                project_id = await self._project_id(project or "")
            await self._db.write(
                "UPDATE memories SET text = ?, project_id = ?, edited_at = ? WHERE id = ?",
                *(self.checked(text), project_id, self.core.clock.now(), id),
            )
            self._changed()
            return await self._table.get(id)

    @operation("memory.forget", Kind.OWNER)
    async def forget(self, ids: list[int]) -> None:
        """Erase memories. This cannot be undone."""
        await self._db.write(f"DELETE FROM memories WHERE id {AMONG}", json.dumps(ids))
        self._changed()

    async def _project_id(self, project: str) -> str:
        return project and (await self._sessions.project(project)).id

    async def _total(self) -> int:
        return int(await self._db.value("SELECT count(*) FROM memories"))

    async def _require_room(self, session_id: str) -> None:
        if await self._total() >= MOST_MEMORIES:
            raise OmniscioError(f"MemPalace is full at {MOST_MEMORIES:,} memories. Some must be forgotten.", "refused")
        if session_id and await self._table.count("WHERE session_id = ?", session_id) >= MOST_BY_ONE_SESSION:
            raise OmniscioError(f"One session can keep at most {MOST_BY_ONE_SESSION} memories.", "refused")

    def _changed(self) -> None:
        self._db.after_commit(self._index.catch_up)  # it holds a copy of each text
        self.core.bus.changed("memories")
