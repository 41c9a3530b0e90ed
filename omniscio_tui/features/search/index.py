"""Ranks one searchable body of text for a query. `indexer.py` says what it needs in the database."""

import asyncio
import json
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from omniscio_tui.core.database import AMONG
from omniscio_tui.core.feature import Core
from omniscio_tui.features.search import words
from omniscio_tui.features.search.embedder import FETCHING
from omniscio_tui.features.search.indexer import Indexer
from omniscio_tui.features.search.reader import SlowReader
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.search import MatchedBy, SearchStatus

CANDIDATES = 2000  # ranking every hit of a common word is what makes FTS5 slow
LEAST_COSINE = 0.25
_SHORT_BACKLOG = 300
_FEW_WORDS, _CLOSEST = 3, 3


@dataclass(frozen=True)
class Scope:
    """Which rows a search may give. In this SQL, `hit.id` is the row's id, and `values` fill each plain `?`."""

    joins: str = ""
    where: str = "1"
    values: Sequence[Any] = ()
    group: str = "hit.id"  # only the best row of each group is given
    rows_of: str = ""  # selects the ids of the rows of a JSON array of groups; with it, words may lie in different rows


@dataclass
class Hit:
    id: int
    matched_by: MatchedBy
    snippet: str = ""
    words: list[str] = field(default_factory=list)


class Index(Indexer):
    """`Changed("search")` says when a search would find more than it did."""

    patience = 10.0  # how long a search waits for a backlog, or for the model

    def __init__(self, core: Core, name: str) -> None:
        super().__init__(core, name)
        self._reader = core.use(SlowReader)
        self._late: asyncio.Task[list[int]] | None = None  # a question that a search stopped waiting for

    async def search(self, query: str, scope: Scope, limit: int, *, by_meaning: bool = True) -> list[Hit]:
        """Rows with all of the words come first, then groups with all of them, then what is close in meaning.

        They are not blended: mixing in weak keyword ranks buries good matches by meaning.
        """
        if not words.terms(query):
            return []
        await asyncio.wait([self.catch_up()], timeout=self.patience)
        hits: dict[Any, Hit] = {}
        for match in dict.fromkeys([words.expression(query), words.expression(query, unfinished=True)]):
            if len(hits) < limit:
                rows = await (self._with_words(match, scope, limit) if match else self._with_signs(query, scope, limit))
                await self._add(hits, rows, limit, "keywords", query, match)
        each, close = words.expressions(query, unfinished=True), []
        if by_meaning and each and await self._prepare_meaning(wait=len(hits) < limit):
            close = await self._close_in_meaning(query, scope, limit)
        if len(each) > _FEW_WORDS:  # any long chat has the words of a sentence somewhere
            await self._add(hits, close[:_CLOSEST], limit, "meaning", query)
        if scope.rows_of and len(each) > 1 and len(hits) < limit:
            rows = await self._with_scattered_words(each, scope)
            await self._add(hits, rows, limit, "keywords", query, " OR ".join(each))
        await self._add(hits, close, limit, "meaning", query)
        return list(hits.values())

    async def status(self) -> SearchStatus:
        embedder, only = self._embedder, "Searching by keyword only."
        if not embedder.is_on:
            return SearchStatus("off", f"{only} Search by meaning is turned off.")
        if embedder.problem:
            return SearchStatus("unavailable", f"{only} {embedder.problem}")
        if not embedder.has_model:
            if _is_running(self._embedding):
                return SearchStatus("fetching", f"{only} {FETCHING}")
            return SearchStatus("not_fetched", f"{only} The model for search by meaning has not been fetched yet.")
        if _is_running(self._late):
            return SearchStatus("busy", f"{only} The model is slow to answer while this machine is busy.")
        if waiting := await self._backlog():
            return SearchStatus("reading", f"Search by meaning has {waiting:,} more to read. Keywords find them all.")
        return SearchStatus("ready", "")

    async def _with_words(self, match: str, scope: Scope, limit: int) -> list[sqlite3.Row]:
        return await self._reader.rows(
            f"""SELECT member, id, 0, min(score) AS best FROM (
                SELECT {scope.group} AS member, hit.id, hit.score FROM (
                    SELECT rowid AS id, bm25({self._words}, 3, 1, 0.5) AS score
                    FROM {self._words} WHERE {self._words} MATCH ?
                ) AS hit {scope.joins} WHERE {scope.where} ORDER BY hit.id DESC LIMIT {CANDIDATES}
            ) GROUP BY member ORDER BY best, id DESC LIMIT ?""",
            *(match, *scope.values, limit),
        )

    async def _with_scattered_words(self, each: list[str], scope: Scope) -> list[sqlite3.Row]:
        """The groups that hold the rarest word, narrowed by each of the others."""
        table, reader = self._words, self._reader
        count = f"SELECT count(*) FROM (SELECT 1 FROM {table} WHERE {table} MATCH ? LIMIT {CANDIDATES})"
        counts = {match: (await reader.rows(count, match))[0][0] for match in each}
        rarest, *others = sorted(counts, key=counts.__getitem__)
        rows = await self._with_words(rarest, scope, CANDIDATES)
        while rows and others:
            holding = await reader.rows(
                f"""SELECT DISTINCT {scope.group} FROM (
                    SELECT rowid AS id FROM {table} WHERE {table} MATCH ? AND +rowid IN ({scope.rows_of})
                ) AS hit {scope.joins} WHERE {scope.where}""",
                *(others.pop(0), json.dumps([row[0] for row in rows]), *scope.values),
            )
            members = {row[0] for row in holding}
            rows = [row for row in rows if row[0] in members]
        return rows

    async def _with_signs(self, query: str, scope: Scope, limit: int) -> list[sqlite3.Row]:
        """Punctuation and emoji are not in the index, so they are sought in the text, newest first."""
        return await self._reader.rows(
            f"""SELECT member, max(id) AS newest, 0 FROM (
                SELECT {scope.group} AS member, hit.id
                FROM (SELECT rowid AS id FROM {self._words} WHERE instr(text, ?)) AS hit {scope.joins}
                WHERE {scope.where} ORDER BY hit.id DESC LIMIT {CANDIDATES}
            ) GROUP BY member ORDER BY newest DESC LIMIT ?""",
            *(" ".join(words.terms(query)), *scope.values, limit),
        )

    async def _prepare_meaning(self, *, wait: bool) -> bool:
        if not self._embedder.is_usable:
            return False
        embedding = self._start_embedding()
        if not (wait and self._embedder.has_model) or _is_running(self._late):
            return False
        if await self._backlog() <= _SHORT_BACKLOG:
            await asyncio.wait([embedding], timeout=self.patience)
        return True

    async def _close_in_meaning(self, query: str, scope: Scope, limit: int) -> list[sqlite3.Row]:
        # Left to finish rather than cancelled, which would end the worker just as it gets going.
        asking = self._core.tasks.spawn(self._nearest(query))
        await asyncio.wait([asking], timeout=self.patience)
        if not asking.done():
            self._late = asking
            asking.add_done_callback(lambda _: self._core.bus.changed("search"))
            return []
        return await self._reader.rows(
            f"""SELECT {scope.group} AS member, hit.id, hit.start, min(closest.key) AS best
            FROM json_each(?) AS closest CROSS JOIN search_vectors AS hit ON hit.serial = closest.value {scope.joins}
            WHERE {scope.where} GROUP BY member ORDER BY best LIMIT ?""",
            *(json.dumps(asking.result()), *scope.values, limit),
        )

    async def _nearest(self, query: str) -> list[int]:
        try:
            return await self._embedder.nearest(self._name, query, CANDIDATES, LEAST_COSINE)
        except OmniscioError:  # `status` says what went wrong
            return []

    async def _add(
        self, hits: dict[Any, Hit], rows: list[sqlite3.Row], limit: int, by: MatchedBy, query: str, match: str = ""
    ) -> None:
        """Add the groups that are new, each with its snippet."""
        new = [row for row in rows if row[0] not in hits][: limit - len(hits)]
        texts = await self._texts([row[1] for row in new], match) if new else {}
        for member, id, start, *_ in new:
            text, marked = words.unmarked(texts.get(id, ""))
            if by == "keywords":  # what matched inside a longer name is not marked
                marked = marked or words.terms(query)
            # Masked before it is cut, or half of a secret could show.
            hits[member] = Hit(id, by, words.snippet(self._core.secrets.redact(text), marked, start), marked)

    async def _texts(self, ids: list[int], match: str) -> dict[int, str]:
        table = self._words
        if match:
            # One pass over the matches: seeking each row would run the query again for every one.
            rows = await self._reader.rows(
                f"SELECT rowid, highlight({table}, 1, ?, ?) FROM {table}"
                f" WHERE {table} MATCH ? AND rowid BETWEEN ? AND ? AND +rowid {AMONG}",
                *(words.MARK, words.END_MARK, match, min(ids), max(ids), json.dumps(ids)),
            )
        else:
            rows = await self._reader.rows(f"SELECT rowid, text FROM {table} WHERE rowid {AMONG}", json.dumps(ids))
        return {row[0]: row[1] for row in rows}


def _is_running(task: asyncio.Task[Any] | None) -> bool:
    return task is not None and not task.done()
