"""Keeps track of the processes that we start, by pid and start time, so that none outlives us."""

import asyncio
import ctypes
import os
import signal
import sqlite3
import sys
import time
from asyncio.subprocess import Process
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress

import psutil

from omniscio_tui.core.database import Database, is_damage, may_pass
from omniscio_tui.core.tasks import to_the_end

SERVICE_MARKER = "OMNISCIO_STARTED_BY"
_GRACE_SECONDS = 3
_MOST_SWEEPS = 5
_PR_SET_PDEATHSIG = 1
_prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" else None


def die_with_parent() -> None:
    """Runs in a new child. Left alone, an orphaned Claude CLI would finish its turn and go on spending."""
    if _prctl:
        _prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)


def started_by_service(pid: int, home: str) -> bool:
    """Whether a process is our descendant. One that slipped its parents still carries our marker."""
    if pid == os.getpid():
        return False
    process = psutil.Process(pid)
    with suppress(psutil.AccessDenied):
        if process.environ().get(SERVICE_MARKER) == home:
            return True
    return any(parent.pid == os.getpid() for parent in process.parents())


def _descendants(pid: int) -> list[psutil.Process]:
    try:
        return psutil.Process(pid).children(recursive=True)
    except psutil.Error:
        return []


def _strays(roots: Collection[int], home: str, since: float) -> list[psutil.Process]:
    """What dead processes of ours left running, however late they started it.

    Each still carries our marker, and is in its root's session or, as the CLI's shells do, names its root.
    """
    found = []
    for process in psutil.process_iter() if roots else ():
        with suppress(psutil.Error, OSError, ValueError):
            environment = process.environ() if process.pid != os.getpid() and process.create_time() >= since else {}
            if environment.get(SERVICE_MARKER) == home and (
                os.getsid(process.pid) in roots or int(environment.get("CLAUDE_PID", "")) in roots
            ):
                found.append(process)
    return found


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


async def _poll(done: Callable[[], bool]) -> bool:
    for _ in range(_GRACE_SECONDS * 100):
        if done():
            return True
        await asyncio.sleep(0.01)
    return False


async def _end_all(processes: Iterable[psutil.Process]) -> None:
    # A session's shell may be what started this service.
    others = [process for process in processes if process.pid != os.getpid()]
    for number in (signal.SIGTERM, signal.SIGKILL):
        for process in others:
            with suppress(psutil.Error):
                process.send_signal(number)  # psutil checks that the pid has not been reused
        if await _poll(lambda: not any(map(_is_alive, others))):  # they need not be our children, with an exit to await
            return


async def _end_strays(roots: Collection[int], home: str, since: float = 0) -> None:
    # A shell can start its command between our look and our signal, so we look again.
    for _ in range(_MOST_SWEEPS):
        if not (found := await asyncio.to_thread(_strays, roots, home, since)):
            return
        await _end_all(found)


class ProcessLedger:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def add(self, pid: int) -> None:
        with suppress(psutil.Error):
            await self._record(pid, [psutil.Process(pid)])

    async def note_descendants(self, pid: int) -> None:
        descendants = await asyncio.to_thread(_descendants, pid)
        async with self._db.transaction():
            await self._db.write("DELETE FROM processes WHERE root = ? AND pid != root", pid)
            await self._record(pid, descendants)

    async def _record(self, root: int, processes: Iterable[psutil.Process]) -> None:
        for process in processes:
            with suppress(psutil.Error):
                started = process.create_time()
                await self._db.write("INSERT OR REPLACE INTO processes VALUES (?, ?, ?)", process.pid, started, root)

    async def end(self, process: Process, home: str) -> None:
        await to_the_end(self._end(process, home))
        try:
            await self._db.write("DELETE FROM processes WHERE root = ?", process.pid)
        except sqlite3.Error as error:
            if not (may_pass(error) or is_damage(error)):  # the rows then stay, and match no process
                raise

    async def _end(self, process: Process, home: str) -> None:
        left: list[psutil.Process] = []
        lately = time.time() - 2  # the system's clock, which start times are on, to within a second
        if process.returncode is None:
            left = _descendants(process.pid)
            with suppress(psutil.Error):
                # The root goes first: the CLI then stops its own shell and saves its state.
                await _end_all([psutil.Process(process.pid)])
            # Not `wait`, which also waits for whoever holds its pipes.
            await _poll(lambda: process.returncode is not None)
        elif process.returncode:  # it died, and may have left its shell running
            left = await self._recorded("WHERE root = ?", process.pid)
        await _end_all(left)
        if (process.returncode or 0) < 0:
            await _end_strays([process.pid], home)
        elif left:  # it ended in good order, so what it set free earlier, such as a server, is meant to stay
            await _end_strays([process.pid], home, since=lately)

    async def end_leftovers(self, home: str) -> None:
        roots = [row[0] for row in await self._db.rows("SELECT DISTINCT root FROM processes")]
        leftovers = await self._recorded("")
        await _end_all({*leftovers, *(child for process in leftovers for child in _descendants(process.pid))})
        await _end_strays(roots, home)
        await self._db.write("DELETE FROM processes")

    async def _recorded(self, clause: str, *values: int) -> list[psutil.Process]:
        found = []
        for pid, started in await self._db.rows(f"SELECT pid, started FROM processes {clause}", *values):
            with suppress(psutil.Error):
                # Start times are derived from the boot time, which clock corrections shift a little.
                if abs((process := psutil.Process(pid)).create_time() - started) < 1.5:
                    found.append(process)
        return found
