"""Sessions that Claude Code's own terminal UI has, or is handed. The CLI has no lock, so we keep to one at a time."""

import asyncio
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

import msgspec
import psutil

from omniscio_tui.claude.credentials import credential_setup
from omniscio_tui.claude.launch import Launch
from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.core.operations import Caller, Kind, operation
from omniscio_tui.core.processes import SERVICE_MARKER
from omniscio_tui.core.screens import Screen
from omniscio_tui.features.history.copier import Copier
from omniscio_tui.features.sessions import MessageSent, Sessions
from omniscio_tui.model.credentials import CREDENTIAL_VARIABLES
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.history import Handover
from omniscio_tui.model.sessions import WORKING, Session

_START_MARGIN_SECONDS = 5
_CARRIED_FLAGS = ("--permission-mode=", "--model=", "--effort=", "--add-dir=")


class Registration(msgspec.Struct, rename="camel"):
    """What each running CLI says of itself, in its folder's `sessions`."""

    pid: int
    session_id: str
    started_at: float  # in milliseconds


@dataclass
class Loan:
    screen: Screen | None
    hold: str  # as it was before
    settings_file: str


def _is_held(folder: Path, claude_id: str) -> bool:
    """Whether a CLI other than our own child, which may still be starting, has a conversation open.

    One that was killed leaves its file, and its pid may be reused.
    """
    for path in (folder / "sessions").glob("*.json"):
        with suppress(OSError, ValueError, psutil.Error):
            found = msgspec.json.decode(path.read_bytes(), type=Registration)
            if (
                found.session_id == claude_id
                and (process := psutil.Process(found.pid)).status() != psutil.STATUS_ZOMBIE
                and process.create_time() < found.started_at / 1000 + _START_MARGIN_SECONDS
                and not (process.ppid() == os.getpid() and SERVICE_MARKER in process.environ())
            ):
                return True
    return False


class Terminals(Feature):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._sessions, self._copier = core.use(Sessions), core.use(Copier)
        self._loans: dict[str, Loan] = {}
        self._sessions.launcher.steps.append(self._before_start)
        core.bus.subscribe(MessageSent, self._before_sending)

    def _is_shareable(self, session: Session) -> bool:
        return bool(session.claude_id) and not (
            session.host or session.fork_pending or self._sessions.parts.is_helper(session)
        )

    def _is_elsewhere(self, session: Session, config_dir: str) -> bool:
        if (loan := self._loans.get(session.id)) and loan.screen in self.core.screens.attached:
            return True
        return _is_held(self.core.hosts.local.claude_folder(config_dir), session.claude_id)

    def _require_not_elsewhere(self, session: Session, launch: Launch) -> None:
        if self._is_elsewhere(session, launch.credentials.config_dir):
            raise OmniscioError(
                "This conversation is open in another terminal. Close it there, or fork it.", "conflict"
            )

    async def _copy_news(self, session: Session, config_dir: str) -> None:
        projects = self.core.hosts.local.claude_folder(config_dir) / "projects"
        for path in await asyncio.to_thread(list, projects.glob(f"*/{session.claude_id}.jsonl")):
            await self._copier.copy(path, config_dir, even_if_working=True)

    async def _before_start(self, session: Session, launch: Launch) -> None:
        if self._is_shareable(session):
            self._require_not_elsewhere(session, launch)
            await self._copy_news(session, launch.credentials.config_dir)

    def _before_sending(self, event: MessageSent) -> None:
        """A child that was kept idle must not take the message either."""
        run = self._sessions.runner(event.session).keeper.run
        if run and self._is_shareable(event.session):
            run.outdated |= self._is_elsewhere(event.session, run.child.launch.credentials.config_dir)

    @operation("history.catch_up", Kind.OWNER, outside=True)
    async def catch_up(self, id: str) -> bool:
        """Copy what was said in a session from another terminal. True if one has it open now."""
        if not self._is_shareable(session := await self._sessions.store.get(id)):
            return False
        config_dir = (await self._sessions.launcher.credentials(session)).config_dir
        await self._copy_news(session, config_dir)
        return self._is_elsewhere(session, config_dir)

    @operation("history.hand_over", Kind.OWNER, outside=True)
    async def hand_over(self, id: str, caller: Caller) -> Handover:
        """Pause a session, and give the command that opens it in Claude Code's own terminal UI."""
        sessions, host = self._sessions, self.core.hosts.local
        self._require_free(session := await sessions.store.get(id))
        launch = await sessions.launcher.plan(session)
        program, cwd = await host.claude(), await host.folder(launch.cwd)
        settings, credential_environment = credential_setup(launch.credentials, {})
        # The terminal is the screen's, but who pays must not change with the shell that the screen came from.
        ours = {name: host.environment.get(name) for name in (*CREDENTIAL_VARIABLES, SERVICE_MARKER, "OMNISCIO_HOME")}
        environment = {**ours, **launch.direnv, **credential_environment, **launch.env}
        text = msgspec.json.encode(launch.settings_file(settings)).decode()
        path = await host.write_private(f"{uuid4()}.settings", text)
        self._require_not_elsewhere(session, launch)  # another screen may have asked meanwhile
        self._loans[id] = Loan(caller.screen, session.hold, path)
        await sessions.hold(id, "paused")
        flags = [flag for flag in launch.arguments() if flag.startswith(_CARRIED_FLAGS)]
        if not launch.options.mode:  # left to itself, Claude Code's own screen would stop asking
            flags.append("--permission-mode=default")
        return Handover([program, f"--resume={session.claude_id}", f"--settings={path}", *flags], environment, cwd)

    def _require_free(self, session: Session) -> None:
        if self._sessions.parts.is_helper(session):
            raise OmniscioError("A helper's chat stays here: Claude Code would give it tools that write.", "refused")
        if session.host:
            raise OmniscioError("Only a session on this machine can be handed over.", "refused")
        if not self._is_shareable(session) or session.resume_at:
            raise OmniscioError("Send a message first: Claude Code has no record of this chat as it stands.")
        if session.status in WORKING or self._sessions.runner(session).busy:
            raise OmniscioError("Claude is still working. Stop it first, or wait.", "conflict")

    @operation("history.take_back", Kind.OWNER, outside=True)
    async def take_back(self, id: str) -> Session:
        """Copy what was said in Claude Code's own terminal UI, and carry on with the session here."""
        if loan := self._loans.pop(id, None):
            await self.core.hosts.local.remove(loan.settings_file)
        await self.catch_up(id)
        return await self._sessions.update(id, hold=loan.hold if loan else "")
