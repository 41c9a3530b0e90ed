"""The one interface to a machine's processes, files and git."""

import asyncio
from abc import ABC, abstractmethod
from asyncio.subprocess import Process
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from omniscio_tui.model.errors import OmniscioError

EnvironmentChanges = Mapping[str, str | None]
OUTPUT_LIMIT = 16 * 1024 * 1024


@dataclass(frozen=True)
class Completed:
    status: int
    output: str
    errors: str


class Host(ABC):
    name: str  # empty for this machine

    @abstractmethod
    async def spawn(self, argv: Sequence[str], cwd: str, env: EnvironmentChanges | None = None) -> Process:
        """Start a process with three pipes, in the user's environment plus `env`. Always `end` it."""

    @abstractmethod
    async def end(self, process: Process) -> None:
        """Stop a process and what it started, politely at first. Returns once it is gone."""

    @abstractmethod
    async def note_descendants(self, process: Process) -> None:
        """Remember what a process has started, so that it can be ended even after a crash."""

    @abstractmethod
    async def project_environment(self, cwd: str) -> EnvironmentChanges:
        """What a trusted folder's allowed direnv adds."""

    @abstractmethod
    async def folder(self, path: str) -> str:
        """A folder's real path. Raises if it is not there."""

    @abstractmethod
    async def read(self, path: str) -> bytes | None:
        """A file's first OUTPUT_LIMIT bytes, or None if there is no such file."""

    @abstractmethod
    async def write_private(self, name: str, text: str) -> str:
        """Write a short-lived file that only the user can read, and give its path."""

    @abstractmethod
    async def remove(self, path: str) -> None:
        """Delete a file, if it is there."""

    @abstractmethod
    async def claude(self) -> str:
        """The Claude CLI to run here. Raises if there is none."""

    async def spawn_child(self, session_id: str, argv: Sequence[str], cwd: str, env: EnvironmentChanges) -> Process:
        """`spawn` a session's child. A host on which an earlier one may live on ends that first, or raises."""
        return await self.spawn(argv, cwd, env)

    async def lost(self, process: Process) -> str:
        """Why a process's output ended, if that was because we lost touch with the host. Ask before `end`."""
        return ""

    async def run(
        self,
        argv: Sequence[str],
        cwd: str,
        *,
        env: EnvironmentChanges | None = None,
        input: bytes = b"",
        timeout: float = 60,
    ) -> Completed:
        """Run a process to its end. Output past OUTPUT_LIMIT is dropped."""
        process = await self.spawn(argv, cwd, env)
        assert process.stdin and process.stdout and process.stderr
        try:
            async with asyncio.timeout(timeout):
                process.stdin.write(input)
                process.stdin.close()
                output, errors = await asyncio.gather(_collect(process.stdout), _collect(process.stderr))
                if why := await self.lost(process):
                    raise OmniscioError(why, "unavailable")
                return Completed(await process.wait(), output, errors)
        except TimeoutError as error:
            raise OmniscioError(f"{argv[0]} did not finish within {timeout:g} seconds.", "unavailable") from error
        finally:
            await self.end(process)


async def _collect(stream: asyncio.StreamReader) -> str:
    kept = bytearray()
    while chunk := await stream.read(1 << 16):
        kept += chunk[: OUTPUT_LIMIT - len(kept)]
    return kept.decode(errors="replace")
