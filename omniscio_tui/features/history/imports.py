"""Imports a Claude Code folder, and keeps up with it afterwards."""

import asyncio
import os
import sqlite3
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from omniscio_tui.core.database import storage_error
from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.core.operations import Kind, operation
from omniscio_tui.features.history.copier import Copier, is_transcript, stamp_of
from omniscio_tui.features.history.watcher import Watcher
from omniscio_tui.features.search import SessionSearch
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.history import IMPORTED, HistoryStatus, Progress, Unreadable
from omniscio_tui.model.text import one_line

_REPORT_SECONDS = 0.5
_MOST_REPORTED = 1000


@dataclass
class Listing:
    folders: list[Path] = field(default_factory=list)
    changed: list[tuple[float, str]] = field(default_factory=list)  # when, and the path
    present: set[str] = field(default_factory=set)
    unreadable: list[Unreadable] = field(default_factory=list)


def _list_transcripts(projects: Path, stamps: dict[str, str]) -> Listing:
    listing = Listing([projects])

    def entries(folder: Path) -> list[os.DirEntry[str]]:
        try:
            return list(os.scandir(folder))
        except OSError as error:
            listing.unreadable.append(
                Unreadable(one_line(str(folder), 1000), f"It could not be read: {error.strerror}.")
            )
            return []

    listing.folders += [Path(entry) for entry in entries(projects) if entry.is_dir() and entry.name.isprintable()]
    for entry in (entry for folder in listing.folders[1:] for entry in entries(folder)):
        with suppress(OSError):  # the CLI has just cleared it away
            if is_transcript(entry.name) and entry.is_file():
                listing.present.add(entry.path)
                if stamps.get(entry.path) != stamp_of(found := entry.stat()):
                    listing.changed.append((found.st_mtime, entry.path))
    listing.changed.sort()  # oldest first, since search takes later entries for newer ones
    return listing


class Imports(Feature):
    gather_seconds = 1.0  # a session in a terminal writes in bursts

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._copier, self._index = core.use(Copier), core.use(SessionSearch).index
        self._watcher = Watcher(self._noticed)
        self._followed: dict[Path, str] = {}  # each `projects` folder, and its CLAUDE_CONFIG_DIR
        self._to_scan: set[Path] = set()
        self._to_copy: set[Path] = set()
        self._unreadable_folders: dict[Path, list[Unreadable]] = {}
        self._progress = Progress()
        self._work: asyncio.Task[None] | None = None

    async def opened(self) -> None:
        for (config_dir,) in await self.core.db.rows("SELECT id FROM history_folders"):
            self._followed[self.core.hosts.local.claude_folder(config_dir) / "projects"] = config_dir
        self._scan_all(0)

    async def stop(self) -> None:
        self._followed.clear()
        self._watcher.close()

    def is_busy(self) -> bool:
        return self._progress.running

    @operation("history.import", Kind.OWNER, outside=True)
    async def start_import(self, config_dir: str = "") -> None:
        """Start importing Claude Code's history, and follow it from now on. `config_dir` is its CLAUDE_CONFIG_DIR."""
        if not (projects := self.core.hosts.local.claude_folder(config_dir) / "projects").is_absolute():
            raise OmniscioError("Give the folder's full path.")
        try:
            os.scandir(projects).close()
        except PermissionError as error:
            raise OmniscioError(f"{projects} could not be read: {error.strerror}.", "refused") from error
        except (OSError, ValueError) as error:
            raise OmniscioError(f"There is no Claude Code history in {projects.parent}.", "not_found") from error
        await self.core.db.write("INSERT OR IGNORE INTO history_folders VALUES (?)", config_dir)
        self._followed[projects] = config_dir
        if not self._progress.running:
            self._progress = Progress(running=True)
        self._scan_all(0)

    @operation("history.refresh", Kind.OWNER, outside=True)
    async def refresh(self) -> None:
        """Start looking for new history in the folders that are followed, unless we hear of every change anyway."""
        if self._progress.failure or not self._watcher.misses_nothing:
            self._scan_all(0)

    @operation("history.unfollow", Kind.OWNER, outside=True)
    async def unfollow(self) -> None:
        """Stop keeping up with Claude Code's history. What was imported stays."""
        await self.core.db.write("DELETE FROM history_folders")
        await self.stop()
        self.core.bus.changed("history")

    @operation("history.status", Kind.OWNER, outside=True)
    async def status(self, wait: bool = False) -> HistoryStatus:
        """How the import stands, and what could not be read. With `wait`, once it has ended or got a little further."""
        if wait and self._work:
            await asyncio.wait([self._work], timeout=_REPORT_SECONDS)
        db = self.core.db
        imported = await db.value("SELECT count(*) FROM shown_sessions WHERE origin = ?", IMPORTED)
        files = await db.rows("SELECT id, problem FROM history_files WHERE problem != '' LIMIT ?", _MOST_REPORTED)
        folders = [each for projects in self._followed for each in self._unreadable_folders.get(projects, ())]
        followed = [str(projects.parent) for projects in self._followed]
        return HistoryStatus(self._progress, followed, imported, [*folders, *(Unreadable(*row) for row in files)])

    def _noticed(self, path: Path | None) -> None:
        if path is None or self._progress.failure:  # which left files unread that may never change again
            self._scan_all(self.gather_seconds)
        elif path.parent in self._followed:  # a new project
            self._to_scan.add(path.parent)
        elif is_transcript(path.name):
            self._to_copy.add(path)
        self._begin(self.gather_seconds)

    def _scan_all(self, delay: float) -> None:
        self._to_scan |= self._followed.keys()
        self._begin(delay)

    def _begin(self, delay: float) -> None:
        if (self._to_scan or self._to_copy) and not self._work:
            self._work = self.core.tasks.spawn(self._catch_up(delay))

    async def _catch_up(self, delay: float) -> None:
        try:
            await asyncio.sleep(delay)
            self._progress.failure = ""
            paths, self._to_copy = [str(path) for path in self._to_copy], set()
            await self._copy_all(paths)
            while self._to_scan:
                await self._copy_all(await self._scan(self._to_scan.pop()))
        except sqlite3.OperationalError as error:
            self._progress.failure = storage_error(error).message
        finally:
            self._work = None
            if self._progress.running or self._progress.failure:
                self._progress.running = False
                self.core.bus.changed("history")
        self._begin(self.gather_seconds)

    async def _scan(self, projects: Path) -> list[str]:
        within = "substr(id, 1, length(?1)) = ?1"
        rows = await self.core.db.rows(f"SELECT id, stamp, problem FROM history_files WHERE {within}", f"{projects}/")
        stamps = {row[0]: row[1] for row in rows}
        listing = await asyncio.to_thread(_list_transcripts, projects, stamps)
        if projects in self._followed and self._watcher.watch(listing.folders):
            listing = await asyncio.to_thread(_list_transcripts, projects, stamps)  # for what came before the watch
        self._unreadable_folders[projects] = listing.unreadable
        gone = [(id,) for id, _, problem in rows if problem and id not in listing.present]
        await self.core.db.write_many("DELETE FROM history_files WHERE id = ?", gone)
        return [path for _, path in listing.changed]

    async def _copy_all(self, paths: list[str]) -> None:
        progress = self._progress if self._progress.running else Progress()
        progress.total += len(paths)
        reported, unreported = time.monotonic(), 0
        for number, path in enumerate(map(Path, paths), 1):
            if (config_dir := self._followed.get(path.parent.parent)) is None:
                continue
            copied = await self._copier.copy(path, config_dir)
            progress.done += 1
            progress.sessions += copied.sessions
            progress.messages += copied.messages
            unreported += copied.messages
            if unreported and (number == len(paths) or time.monotonic() > reported + _REPORT_SECONDS):
                await asyncio.wait([self._index.catch_up()])
                reported, unreported = time.monotonic(), 0
                for topic in ("history", "overview", "search"):
                    self.core.bus.changed(topic)
