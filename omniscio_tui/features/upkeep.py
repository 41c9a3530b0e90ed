"""Checks on the installation, and backups."""

import asyncio
import json
import shutil
import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

from omniscio_tui.core.database import storage_error
from omniscio_tui.core.feature import Feature
from omniscio_tui.core.migrate import RESTORE, back_up, find_damage
from omniscio_tui.core.operations import Kind, operation
from omniscio_tui.core.other_homes import remember_copies
from omniscio_tui.core.table import new_id
from omniscio_tui.features.sign_in import SignIn
from omniscio_tui.model.checks import Check
from omniscio_tui.model.errors import OmniscioError

# What belongs to a running service or can be made again, and the sign-ins of Claude, which we never copy.
_NOT_BACKED_UP = ("omniscio*.db*", "service.*", "ssh-*", "run", "search-model", "accounts")
_LITTLE_ROOM = 50_000_000


class Upkeep(Feature):
    @operation("doctor", Kind.OWNER, outside=True)
    async def doctor(self) -> list[Check]:
        """Check the Claude CLI, the sign-in, the database, the disk, the settings and the control port."""
        checks = [await self._database(), self._disk(), self._settings(), self._port()]
        try:
            return [await self._claude(), await self._sign_in(), *checks]
        except sqlite3.Error as error:  # no process starts unless it can be recorded
            return [Check("Claude CLI", "problem", "Not checked", storage_error(error).message), *checks]

    async def _claude(self) -> Check:
        host = self.core.hosts.local
        remedy = "Install Omniscio again, or name a working CLI: omniscio settings set claude_path PATH"
        try:
            program = await host.claude()
            done = await host.run([program, "--version"], str(self.core.home.workspaces))
        except OmniscioError as error:
            return Check("Claude CLI", "problem", error.message, remedy)
        if done.status:
            return Check("Claude CLI", "problem", f"{program} fails: {done.errors.strip()}", remedy)
        return Check("Claude CLI", "ok", f"{done.output.strip()} at {program}")

    async def _sign_in(self) -> Check:
        if (payer := await self.core.use(SignIn).payer()).signed_in:
            return Check("Sign-in", "ok", payer.label)
        remedy = "Run `omniscio` and choose Sign in. Or set ANTHROPIC_API_KEY and run `omniscio stop`."
        return Check("Sign-in", "problem", payer.label, remedy)

    async def _database(self) -> Check:
        path = self.core.home.database
        if found := await asyncio.to_thread(find_damage, path):
            self.core.db.note_damage(found)
        if damage := found or self.core.db.damage:
            return Check("Database", "problem", f"{path} is damaged, so nothing more is stored: {damage}", RESTORE)
        return Check("Database", "ok", f"{path}, {path.stat().st_size / 1e6:.1f} MB")

    def _disk(self) -> Check:
        free = shutil.disk_usage(self.core.home.path).free
        if free < _LITTLE_ROOM:
            remedy = "Free some room on the disk that holds the home. Until then, new messages may be refused."
            return Check("Disk", "problem", f"Only {free / 1e6:.1f} MB is free", remedy)
        return Check("Disk", "ok", f"{free / 1e9:.1f} GB free")

    def _settings(self) -> Check:
        if problem := self.core.settings.problem:
            return Check("Settings", "problem", problem, "Correct the file. It is read again at the next command.")
        return Check("Settings", "ok", str(self.core.home.settings))

    def _port(self) -> Check:
        port = json.loads(self.core.home.service_info.read_bytes())["port"]
        if (wanted := self.core.settings.values()["control_port"]) in (0, port):
            return Check("Control port", "ok", f"127.0.0.1:{port}")
        remedy = "Read the port from service.json, or free it (or change control_port) and run `omniscio stop`."
        return Check("Control port", "note", f"{wanted} was not free, so it is 127.0.0.1:{port}", remedy)

    @operation("backup", Kind.OWNER, outside=True)
    async def backup(self, path: str) -> str:
        """Copy the home to a new folder, which then works as a home itself. Claude's sign-ins are left out."""
        home, destination = self.core.home, Path(path).expanduser()
        if not destination.is_absolute() or destination.resolve().is_relative_to(home.path):
            raise OmniscioError("Give the full path of a folder outside the home.")
        if destination.exists():
            raise OmniscioError(f"{destination} already exists. Name a new folder.", "conflict")
        try:
            damage = await asyncio.to_thread(self._copy, destination)
        except (OSError, sqlite3.OperationalError) as error:
            raise OmniscioError(f"No backup was made at {destination}: {error}.", "unavailable") from error
        if damage:
            self.core.db.note_damage(damage)
            raise OmniscioError(f"No backup was made, as the database is damaged: {damage}. {RESTORE}", "conflict")
        self.core.bus.changed("backups")
        return str(destination)

    def _copy(self, destination: Path) -> str:
        """If the database is damaged it copies nothing, and says how."""
        home = self.core.home
        # Half a backup must not pass for a whole one, even after a kill.
        partial = destination.with_name(f"{destination.name}.partial-{new_id()}")
        partial.mkdir(mode=0o700, parents=True)
        with suppress(OSError):  # a home whose disk is full must still be saved
            remember_copies(home, destination, partial)
        try:
            # The database goes first, so that every file that it names is there to be copied.
            back_up(home.database, database := partial / home.database.name)
            if damage := find_damage(database):
                return damage
            with closing(sqlite3.connect(database)) as copy:
                copy.executescript("DELETE FROM processes")  # the copy's service would end them as its leftovers
            _copy_files(home.path, partial, _NOT_BACKED_UP)
            partial.rename(destination)
            return ""
        finally:
            shutil.rmtree(partial, ignore_errors=True)


def _copy_files(source: Path, destination: Path, left_out: Sequence[str] = ()) -> None:
    """Sessions go on working meanwhile, so files may vanish. Their pipes and sockets are passed over."""
    for path in source.iterdir():
        if any(map(path.match, left_out)):
            continue
        with suppress(FileNotFoundError):
            if path.is_symlink() or path.is_file():
                shutil.copy2(path, destination, follow_symlinks=False)
            elif path.is_dir():
                (folder := destination / path.name).mkdir()
                _copy_files(path, folder)
                shutil.copystat(path, folder)
