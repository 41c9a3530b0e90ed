"""This machine, as a host."""

import asyncio
import json
import os
import shutil
from asyncio.subprocess import PIPE, Process
from collections.abc import Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from omniscio_tui.core.environment import overlay, users_own
from omniscio_tui.core.hosts import OUTPUT_LIMIT, EnvironmentChanges, Host
from omniscio_tui.core.processes import SERVICE_MARKER, ProcessLedger, die_with_parent
from omniscio_tui.core.settings import General
from omniscio_tui.core.settings_store import SettingsStore
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.home import Home, expanded, write_private


def bundled_claude() -> Path | None:
    """Found without importing the SDK, which takes over a second."""
    package = find_spec("claude_agent_sdk")
    path = Path(package.origin).parent / "_bundled" / "claude" if package and package.origin else None
    return path if path and path.is_file() else None


class LocalHost(Host):
    name = ""

    def __init__(self, home: Home, settings: SettingsStore, ledger: ProcessLedger) -> None:
        self._settings, self._ledger, self._home = settings, ledger, str(home.path)
        self._private = home.path / "run"
        self._agent_link = home.sockets / "ssh-agent"
        self.environment = users_own(os.environ) | {
            "OMNISCIO_HOME": str(home.path),
            "SSH_AUTH_SOCK": str(self._agent_link),
            SERVICE_MARKER: str(home.path),
        }
        self.user_home = Path(self.environment.get("HOME", "~")).expanduser()
        self.config_dir = self.environment.get("CLAUDE_CONFIG_DIR", "")  # empty for the CLI's default

    def claude_folder(self, config_dir: str) -> Path:
        """Where a CLI with this CLAUDE_CONFIG_DIR keeps its files."""
        return Path(config_dir) if config_dir else self.user_home / ".claude"

    async def recover(self) -> None:
        """Clear away what a killed service left behind."""
        await self._ledger.end_leftovers(self._home)
        shutil.rmtree(self._private, ignore_errors=True)
        self._private.mkdir(mode=0o700)
        self.use_ssh_agent(os.environ.get("SSH_AUTH_SOCK", ""))

    def use_ssh_agent(self, socket: str) -> None:
        """Point running children at the agent of the latest login."""
        if socket and socket != str(self._agent_link):
            fresh = self._agent_link.with_suffix(".new")
            with suppress(OSError):  # a full disk keeps the old link, and keeps nobody out
                fresh.unlink(missing_ok=True)
                fresh.symlink_to(socket)
                fresh.replace(self._agent_link)

    async def spawn(self, argv: Sequence[str], cwd: str, env: EnvironmentChanges | None = None) -> Process:
        await self.folder(cwd)
        try:
            process = await asyncio.create_subprocess_exec(
                *argv,
                cwd=cwd,
                env=overlay(self.environment, {"PWD": cwd, **(env or {})}),
                stdin=PIPE,
                stdout=PIPE,
                stderr=PIPE,
                start_new_session=True,
                preexec_fn=die_with_parent,
            )
        except (OSError, ValueError) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            raise OmniscioError(f"Could not start {argv[0]}: {reason}.", "unavailable") from error
        try:
            await self._ledger.add(process.pid)
        except BaseException:
            await self.end(process)
            raise
        return process

    async def end(self, process: Process) -> None:
        await self._ledger.end(process, self._home)

    async def note_descendants(self, process: Process) -> None:
        await self._ledger.note_descendants(process.pid)

    async def project_environment(self, cwd: str, known: EnvironmentChanges | None = None) -> EnvironmentChanges:
        """Given an earlier answer, direnv runs the folder's script again only if a file that it watches has changed."""
        folder = Path(cwd)
        has_envrc = any((parent / ".envrc").exists() for parent in (folder, *folder.parents))
        if not (has_envrc and (direnv := shutil.which("direnv", path=self.environment["PATH"]))):
            return {}
        # direnv exports nothing from a file that the user has not allowed.
        done = await self.run([direnv, "export", "json"], cwd, env=known)
        return {} if done.status else {**(known or {}), **json.loads(done.output or "{}")}

    async def folder(self, path: str) -> str:
        real = os.path.realpath(os.path.expanduser(path.replace("\0", "?")))  # noqa: PTH111 (never raises)
        if not os.path.isdir(real):  # noqa: PTH112
            is_file = os.path.isfile(real)  # noqa: PTH113
            problem = f"{path} is a file, not a folder." if is_file else f"The folder {path} does not exist."
            raise OmniscioError(problem, "not_found")
        return real

    async def read(self, path: str) -> bytes | None:
        def read() -> bytes | None:
            if not (file := Path(path)).is_file():  # also keeps us off pipes and devices
                return None
            with file.open("rb") as opened:
                return opened.read(OUTPUT_LIMIT)

        try:
            return await asyncio.to_thread(read)
        except (OSError, ValueError) as error:
            raise OmniscioError(f"Cannot read {path}: {error}.", "unavailable") from error

    async def write_private(self, name: str, text: str) -> str:
        await asyncio.to_thread(write_private, self._private / name, text)
        return str(self._private / name)

    async def remove(self, path: str) -> None:
        Path(path).unlink(missing_ok=True)

    async def claude(self) -> str:
        chosen = self._settings.of(General).claude_path
        name = str(expanded(chosen)) if chosen else str(bundled_claude() or "claude")
        if found := shutil.which(name, path=self.environment["PATH"]):
            return found
        remedy = f"{chosen} is not a program. Correct or clear" if chosen else "install it, or set"
        raise OmniscioError(f"The Claude CLI was not found: {remedy} the claude_path setting.", "unavailable")
