"""A connection for queries that may be slow, so that they hold up nothing else."""

import asyncio
import sqlite3
import time
from typing import Any

import aiosqlite

from omniscio_tui.core.database import connect
from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.model.errors import OmniscioError

_STEPS_BETWEEN_LOOKS = 20_000


def _contains(text: str | None, part: str) -> bool:
    return text is not None and part.casefold() in text.casefold()


class SlowReader(Feature):
    """Its queries may use `contains(text, part)`, which ignores case in every alphabet."""

    time_limit = 5.0

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._connection: aiosqlite.Connection | None = None
        self._in_turn = asyncio.Lock()
        self._deadline = 0.0

    async def stop(self) -> None:
        self._deadline = 0
        async with self._in_turn:
            if self._connection:
                await self._connection.close()

    async def rows(self, sql: str, *values: Any) -> list[sqlite3.Row]:
        async with self._in_turn:
            connection = self._connection or await self._open()
            self._deadline = time.monotonic() + self.time_limit
            try:
                with self.core.db.watching():
                    return list(await connection.execute_fetchall(sql, values))
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_INTERRUPT:
                    raise
                raise OmniscioError("That search took too long. Add a word or a filter.", "limited") from error

    async def _open(self) -> aiosqlite.Connection:
        self._connection = connection = await connect(self.core.home.database, read_only=True)
        await connection.set_progress_handler(lambda: time.monotonic() > self._deadline, _STEPS_BETWEEN_LOOKS)
        await connection.create_function("contains", 2, _contains, deterministic=True)
        return connection
