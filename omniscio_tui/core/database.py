"""SQLite in WAL mode: one writer, one reader, numbered migrations."""

import asyncio
import logging
import sqlite3
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path
from typing import Any, Self

import aiosqlite

from omniscio_tui.core.migrate import RESTORE, find_damage, migrate
from omniscio_tui.core.tasks import to_the_end
from omniscio_tui.model.errors import OmniscioError

log = logging.getLogger(__name__)
AMONG = "IN (SELECT value FROM json_each(?))"  # its value is a JSON array, of any length
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_BUSY)
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


async def connect(path: Path, *, read_only: bool = False) -> aiosqlite.Connection:
    """A further connection, for slow reads that must not hold up the rest."""
    connection = await aiosqlite.connect(path, isolation_level=None, timeout=30)
    connection.row_factory = sqlite3.Row
    try:
        await connection.executescript(
            "PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 8388608;"
            "PRAGMA secure_delete = ON;"  # else what is erased or replaced stays in the file's free pages
            f"PRAGMA query_only = {read_only}"
        )
        await connection.create_function("casefold", 1, str.casefold, deterministic=True)  # NOCASE knows only A to Z
    except BaseException:
        await connection.close()  # its thread would keep the process alive
        raise
    return connection


def _code(error: BaseException | None) -> int:
    """SQLite's reason for an error, or for the one that led to it."""
    while error and not hasattr(error, "sqlite_errorcode"):
        error = error.__cause__
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def may_pass(error: BaseException) -> bool:
    """Whether the disk refused a write, as a full one does, so that the same write may work later."""
    return _code(error) in _NO_ROOM


def is_damage(error: BaseException) -> bool:
    return _code(error) in _DAMAGE


def storage_error(error: Exception) -> OmniscioError:
    if is_damage(error):
        return OmniscioError(f"The database is damaged, so nothing more is stored: {error}. {RESTORE}", "unavailable")
    return OmniscioError(f"Omniscio could not store that: {error}. Check the disk that holds its home.", "unavailable")


def _error(text: str, code: int) -> sqlite3.Error:
    error = sqlite3.OperationalError(text)
    error.sqlite_errorcode = code
    return error


def _damage_mark(path: Path) -> Path:
    """While this file is there, each start checks the database before it writes."""
    return path.with_name(f"{path.name}-damaged")


class Database:
    """Once it is found to be damaged it can only be read: a write could overwrite what may yet be rescued."""

    def __init__(self, path: Path, writer: aiosqlite.Connection, reader: aiosqlite.Connection) -> None:
        self._path, self._writer, self._reader = path, writer, reader
        self.damage: sqlite3.Error | None = None
        self.when_damaged: Callable[[str], object] = lambda message: None
        self._lock = asyncio.Lock()
        self._holder: asyncio.Task[Any] | None = None
        self._on_commit: list[Callable[[], object]] = []
        self._committed = False

    @classmethod
    async def open(cls, path: Path) -> Self:
        await asyncio.to_thread(migrate, path)
        mark = _damage_mark(path)
        damage = await asyncio.to_thread(find_damage, path) if mark.exists() else ""
        if not damage:
            mark.unlink(missing_ok=True)
        db = cls(path, await connect(path), await connect(path, read_only=True))
        if damage:
            db.note_damage(damage)
        return db

    def note_damage(self, found: str) -> None:
        if not self.damage:
            self.damage = _error(found, sqlite3.SQLITE_CORRUPT)
            with suppress(OSError):
                _damage_mark(self._path).touch()
            log.error("%s", message := storage_error(self.damage).message)
            self.when_damaged(message)

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Note any damage that a statement comes upon."""
        try:
            yield
        except sqlite3.Error as error:
            if is_damage(error):
                self.note_damage(str(error))
            raise

    def require_sound(self) -> None:
        if self.damage:
            raise _error(str(self.damage), sqlite3.SQLITE_CORRUPT)

    async def close(self) -> None:
        await self._reader.close()
        await self._writer.close()

    @property
    def in_transaction(self) -> bool:
        return self._holder is not None and self._holder is asyncio.current_task()

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[None]:
        """All or nothing. It nests, and holds up every other writer: never wait on another task inside it."""
        if self.in_transaction:
            yield
            return
        async with self._lock:
            self._holder, self._on_commit, self._committed = asyncio.current_task(), [], False
            only_reads = self.damage is not None
            try:
                await self._fetch(self._writer, "BEGIN IMMEDIATE")
                yield
                if not only_reads:
                    self._require_open()
                await to_the_end(self._commit())
            except BaseException:
                await self._writer.rollback()
                raise
            finally:
                self._holder = None
                for callback in self._on_commit if self._committed else ():
                    callback()

    async def _commit(self) -> None:
        with self.watching():
            await self._writer.commit()
        self._committed = True

    def _require_open(self) -> None:
        self.require_sound()
        # SQLite ends a transaction by itself on a full disk. Whoever caught that error must not store the other half.
        if not self._writer.in_transaction:
            raise _error("an earlier step could not be stored", sqlite3.SQLITE_FULL)

    def after_commit(self, callback: Callable[[], object]) -> None:
        """Call now, or inside a transaction, once it has committed."""
        if self.in_transaction:
            self._on_commit.append(callback)
        else:
            callback()

    async def write(self, sql: str, *values: Any) -> list[sqlite3.Row]:
        """Run one statement that changes data. Gives the rows of its RETURNING clause."""
        if self.in_transaction:
            self._require_open()
            return await self._fetch(self._writer, sql, values)
        async with self._lock:
            self.require_sound()
            return await self._fetch(self._writer, sql, values)

    async def write_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        async with self.transaction():
            self._require_open()
            with self.watching():
                await self._writer.executemany(sql, rows)

    async def rows(self, sql: str, *values: Any) -> list[sqlite3.Row]:
        return await self._fetch(self._writer if self.in_transaction else self._reader, sql, values)

    async def _fetch(self, connection: aiosqlite.Connection, sql: str, values: Sequence[Any] = ()) -> list[sqlite3.Row]:
        with self.watching():
            return list(await connection.execute_fetchall(sql, values))

    async def value(self, sql: str, *values: Any) -> Any:
        """The first column of the first row, or None."""
        rows = await self.rows(sql, *values)
        return rows[0][0] if rows else None
