"""Our copy of the notes, for listing and search. It catches up with the folder when asked, so nothing polls."""

import asyncio
import json
import os

from omniscio_tui.core.database import AMONG
from omniscio_tui.core.feature import Core
from omniscio_tui.features.search import Index, Scope
from omniscio_tui.features.vault.folder import Folder
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.text import one_line, run_on
from omniscio_tui.model.vault import NoteSummary

_BATCH = 200


def _stamp(file: os.stat_result) -> str:
    return f"{file.st_ino} {file.st_size} {file.st_mtime_ns} {file.st_ctime_ns}"


def _rows(folder: Folder, files: list[tuple[str, os.stat_result]]) -> list[tuple[object, ...]]:
    rows: list[tuple[object, ...]] = []
    for name, file in files:
        try:
            text = folder.read(name).text
            snippet = one_line(run_on(text[:2000].lstrip("# \n").removeprefix(name.rpartition("/")[2] + "\n")), 100)
        except OmniscioError as error:  # it is still listed, and found by its name
            text, snippet = "", error.message
        rows.append((name, _stamp(file), file.st_mtime, snippet, text))
    return rows


class Catalogue:
    def __init__(self, core: Core) -> None:
        self._db, self._index = core.db, Index(core, "notes")
        self._following = asyncio.Lock()

    async def follow(self, folder: Folder) -> None:
        """Read again only the files that have changed."""
        async with self._following:
            files = await asyncio.to_thread(folder.scan)
            known = {row[0]: row[1] for row in await self._db.rows("SELECT name, stamp FROM notes")}
            current = {name for name, file in files.items() if known.get(name) == _stamp(file)}
            gone, new = list(known.keys() - current), [each for each in files.items() if each[0] not in current]
            if gone:
                await self._db.write(f"DELETE FROM notes WHERE name {AMONG}", json.dumps(gone))
            new.sort(key=lambda each: each[1].st_mtime)  # the index takes higher ids for newer
            for start in range(0, len(new), _BATCH):
                rows = await asyncio.to_thread(_rows, folder, new[start : start + _BATCH])
                await self._db.write_many("INSERT INTO notes VALUES (NULL, ?, ?, ?, ?, ?)", rows)
            if gone or new:
                self._index.catch_up()

    async def latest(self, limit: int) -> list[NoteSummary]:
        query = "SELECT name, modified_at, snippet FROM notes ORDER BY modified_at DESC, name LIMIT ?"
        return [NoteSummary(*row) for row in await self._db.rows(query, limit)]

    async def search(self, query: str, limit: int) -> list[NoteSummary]:
        hits = await self._index.search(query, Scope("CROSS JOIN notes ON notes.id = hit.id"), limit)
        ids = json.dumps([hit.id for hit in hits])
        rows = await self._db.rows(f"SELECT id, name, modified_at FROM notes WHERE id {AMONG}", ids)
        found = {id: (name, modified_at) for id, name, modified_at in rows}
        return [NoteSummary(*found[hit.id], hit.snippet) for hit in hits if hit.id in found]
