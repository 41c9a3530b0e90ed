"""`!` commands: run in a session's folder, shown in its chat, and quoted to Claude with the next message."""

import asyncio
import sqlite3

from omniscio_tui.core.database import storage_error
from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.core.operations import Kind, operation
from omniscio_tui.core.tasks import cancel
from omniscio_tui.features.sessions import Sessions
from omniscio_tui.features.sessions.launcher import require_trust
from omniscio_tui.features.sessions.sessions import MessageText
from omniscio_tui.model.chat import Entry, ToolCall
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.events import SessionChanged
from omniscio_tui.model.sessions import Session
from omniscio_tui.model.text import quote
from omniscio_tui.model.workbench import SHELL_TOOL

_IN_USERS_SHELL = ("sh", "-c", 'exec "${SHELL:-sh}" -c "$1" 2>&1', "sh")
_KEPT_BYTES = 30_000  # from the end, where errors and summaries are
_REDRAW_SECONDS = 0.2
_LONGEST_MINUTES = 30


async def _drain(stream: asyncio.StreamReader) -> None:
    """A pipe that is left full is never seen to close."""
    while await stream.read(1 << 16):
        pass


class Shell(Feature):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._sessions = core.use(Sessions)
        self._transcripts = self._sessions.transcripts
        self._running: dict[asyncio.Task[None], str] = {}  # each command's session
        self._sessions.parts.briefings.append(self._take_output)
        core.bus.subscribe(
            SessionChanged, lambda event: event.session.deleted_at and self.stop_commands(event.session.id)
        )

    async def start(self) -> None:
        for row in await self.core.db.rows("SELECT DISTINCT session_id FROM unshared_output"):
            await self._transcripts.close_open(row[0])

    async def stop(self) -> None:
        await cancel(*self._running)

    def is_busy(self) -> bool:
        return bool(self._running)

    def runs_in(self, session_id: str) -> bool:
        return session_id in self._running.values()

    async def begin(self, session: Session, command: str) -> asyncio.Task[None]:
        """Start a command. The task ends when it does."""
        call = ToolCall(name=SHELL_TOOL, input={"command": command})
        async with self.core.db.transaction():
            entry = await self._transcripts.append(session.id, "tool", command, state="open", tool=call)
            await self.core.db.write("INSERT INTO unshared_output VALUES (?, ?)", entry.id, session.id)
        task = self.core.tasks.spawn(self._run(session, entry, call))
        self._running[task] = session.id
        task.add_done_callback(self._running.pop)
        await asyncio.sleep(0)  # one that is cancelled before its first step would leave its entry open
        return task

    @operation("shell.run", Kind.OWNER, outside=True)
    async def run(self, id: str, command: MessageText) -> None:
        """Start a shell command in a session's folder. Its output appears in the chat."""
        session = await self._sessions.store.get(id)
        if self._sessions.parts.is_helper(session):
            raise OmniscioError("A helper's chat has no shell.", "refused")
        require_trust(await self._sessions.store.projects.get(session.project_id))
        if not command.strip():
            raise OmniscioError("Type a command after the !.")
        await self.begin(session, command.strip())

    @operation("shell.stop", Kind.OWNER, outside=True)
    async def stop_commands(self, id: str) -> None:
        """Stop the shell commands that run in a session."""
        await cancel(*(task for task, session_id in self._running.items() if session_id == id))

    async def _run(self, session: Session, entry: Entry, call: ToolCall) -> None:
        ending = "Stopped."
        try:
            async with asyncio.timeout(_LONGEST_MINUTES * 60):
                status = await self._follow(session, entry, call)
            ending = f"Exit status {status}." if status else ""
        except asyncio.CancelledError:
            call.halt = "stopped"
            raise
        except TimeoutError:
            ending = f"Stopped after {_LONGEST_MINUTES} minutes."
        except OmniscioError as error:
            ending = error.message
        except sqlite3.Error as error:  # no process starts unless it can be recorded
            ending = storage_error(error).message
        finally:
            call.output = f"{call.output.rstrip()}\n{ending}".strip("\n")
            entry.state = "failed" if ending else "done"
            await self._sessions.parts.insist(lambda: self._transcripts.save(session.id, entry))

    async def _follow(self, session: Session, entry: Entry, call: ToolCall) -> int:
        host = self.core.hosts.get(session.host)
        process = await host.spawn(
            [*_IN_USERS_SHELL, entry.text], session.cwd, await host.project_environment(session.cwd)
        )
        assert process.stdin and process.stdout
        grew = asyncio.Event()
        showing = asyncio.create_task(self._show_output(session.id, entry, grew))
        try:
            process.stdin.close()
            kept, total = b"", 0
            while chunk := await process.stdout.read(1 << 16):
                kept, total = (kept + chunk)[-_KEPT_BYTES:], total + len(chunk)
                left_out = f"… {total - len(kept):,} earlier bytes left out\n" if total > len(kept) else ""
                call.output = left_out + kept.decode(errors="replace")
                grew.set()
            return await process.wait()
        finally:
            await cancel(showing)
            draining = asyncio.create_task(_drain(process.stdout))
            await host.end(process)
            await cancel(draining)

    async def _show_output(self, session_id: str, entry: Entry, grew: asyncio.Event) -> None:
        while await grew.wait():
            grew.clear()
            await self._transcripts.save(session_id, entry)
            await asyncio.sleep(_REDRAW_SECONDS)

    async def _take_output(self, session_id: str) -> str:
        rows = await self.core.db.write(
            "DELETE FROM unshared_output WHERE session_id = ?"
            " AND (SELECT state FROM entries WHERE id = entry_id) != 'open' RETURNING entry_id",
            session_id,
        )
        entries = [(await self._transcripts.detail(id)).entry for id in sorted(row[0] for row in rows)]
        ran = "\n\n".join(f"$ {entry.text}\n{entry.tool.output}" for entry in entries if entry.tool)
        return ran and quote("shell commands that the user ran, with their output", ran)
