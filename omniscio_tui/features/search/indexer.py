"""Keeps the words and vectors of one searchable body of text up to date.

An index named `notes` needs these in a migration (007_search.sql is the example):

- `notes_words`, an FTS5 table with the columns `title, text, parts`;
- `notes_source`, a view with an integer `id`, `title`, `text` and `priority`. Higher priorities are embedded first, and
  0 is never embedded. Higher ids count as newer;
- triggers that put the id of each added, changed or deleted row in `search_stale`.
"""

import asyncio
import json
import sqlite3
from contextlib import suppress

from omniscio_tui.core.database import AMONG
from omniscio_tui.core.feature import Core
from omniscio_tui.features.search import words
from omniscio_tui.features.search.embedder import Embedder
from omniscio_tui.model.errors import OmniscioError

_INDEX_BATCH, _EMBED_BATCH = 500, 8
_PASSAGE_CHARACTERS, _MOST_PASSAGES = 800, 4


class Indexer:
    def __init__(self, core: Core, name: str) -> None:
        self._core, self._db, self._name, self._words = core, core.db, name, f"{name}_words"
        self._embedder = core.use(Embedder)
        self._indexing: asyncio.Task[None] | None = None
        self._embedding: asyncio.Task[None] | None = None

    def catch_up(self) -> asyncio.Task[None]:
        """Index the words of what has changed, in the background. A search does this by itself."""
        if not self._indexing or self._indexing.done():
            self._indexing = self._core.tasks.spawn(self._index_stale())
        return self._indexing

    def _start_embedding(self) -> asyncio.Task[None]:
        if not self._embedding or self._embedding.done():
            self._embedding = self._core.tasks.spawn(self._embed_waiting())
        return self._embedding

    async def _backlog(self) -> int:
        return int(await self._db.value("SELECT count(*) FROM search_unembedded WHERE name = ?", self._name))

    async def _index_stale(self) -> None:
        db, name = self._db, self._name
        while stale := await db.rows("SELECT id FROM search_stale WHERE name = ? LIMIT ?", name, _INDEX_BATCH):
            ids = json.dumps([row[0] for row in stale])
            async with db.transaction():
                source = await db.rows(f"SELECT id, title, text, priority FROM {name}_source WHERE id {AMONG}", ids)
                rows = await asyncio.to_thread(_index_rows, source)
                for table in ("search_stale", "search_unembedded", "search_vectors"):
                    await db.write(f"DELETE FROM {table} WHERE name = ? AND id {AMONG}", name, ids)
                await db.write(f"DELETE FROM {self._words} WHERE rowid {AMONG}", ids)
                await db.write_many(f"INSERT INTO {self._words} (rowid, title, text, parts) VALUES (?, ?, ?, ?)", rows)
                waiting = [(name, id, priority) for id, _, _, priority in source if priority]
                await db.write_many("INSERT INTO search_unembedded VALUES (?, ?, ?)", waiting)

    async def _embed_waiting(self) -> None:
        changed = not self._embedder.has_model
        with suppress(OmniscioError):  # `status` says what went wrong
            if changed:
                await self._embedder.embed([])
            while batch := await self._waiting("ORDER BY priority DESC, id DESC LIMIT ?", _EMBED_BATCH):
                changed = True
                await self._embed(batch)
        if changed:
            self._core.bus.changed("search")

    async def _waiting(self, clause: str, value: object) -> list[tuple[int, str, str]]:
        rows = await self._db.rows(
            f"SELECT rowid, title, substr(text, 1, ?) FROM {self._words}"
            f" WHERE rowid IN (SELECT id FROM search_unembedded WHERE name = ? {clause})",
            *(_PASSAGE_CHARACTERS * _MOST_PASSAGES * 3, self._name, value),
        )
        return [(id, words.unmarked(title)[0], words.unmarked(text)[0]) for id, title, text in rows]

    async def _embed(self, batch: list[tuple[int, str, str]]) -> None:
        passages = [(id, start, passage) for id, title, text in batch for start, passage in _passages(title, text)]
        vectors = await self._embedder.embed([passage for _, _, passage in passages])
        async with self._db.transaction():
            now = await self._waiting(f"AND id {AMONG}", json.dumps([id for id, _, _ in batch]))
            unchanged = {row[0] for row in now if row in batch}
            await self._db.write_many(
                "INSERT INTO search_vectors VALUES (NULL, ?, ?, ?, ?)",
                [
                    (self._name, id, start, vector)
                    for (id, start, _), vector in zip(passages, vectors, strict=True)
                    if id in unchanged
                ],
            )
            done = json.dumps(list(unchanged))
            await self._db.write(f"DELETE FROM search_unembedded WHERE name = ? AND id {AMONG}", self._name, done)


def _index_rows(source: list[sqlite3.Row]) -> list[tuple[int, str, str, str]]:
    return [(id, *words.columns(title, text)) for id, title, text, _ in source]


def _passages(title: str, text: str) -> list[tuple[int, str]]:
    """The model reads a few sentences at a time, so a long text is embedded in pieces."""
    starts = range(0, len(text), _PASSAGE_CHARACTERS)[:_MOST_PASSAGES]
    pieces = [(start, text[start : start + _PASSAGE_CHARACTERS]) for start in starts]
    return pieces if text.startswith(title.removesuffix("…")) else [(0, title), *pieces]
