"""Keeps at most one child for a session: starts it, follows it, and tidies up after it."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from dataclasses import replace
from uuid import uuid4

from omniscio_tui.claude.child import Child, ChildGone
from omniscio_tui.claude.launch import Launch
from omniscio_tui.core.tasks import cancel
from omniscio_tui.features.sessions import cli_record
from omniscio_tui.features.sessions.parts import Parts
from omniscio_tui.features.sessions.run import Run
from omniscio_tui.features.sessions.settings import SessionSettings
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.sessions import Session

log = logging.getLogger(__name__)
# A task's end is followed by a turn about it, a moment later: the session is not done in between.
_TASK_HANDOVER_SECONDS = 0.25
_OUT_OF_REACH = "No message found"  # said of a `resume_at` on a branch that was rewound away
_LOST = ("No conversation found", _OUT_OF_REACH)


def _conversation(session: Session, copy: str = "") -> tuple[str, list[str]]:
    """The CLI's id for the conversation, and the flags that open it: from its record, or from a `copy` of that."""
    fresh = str(uuid4())
    if not session.claude_id:
        return fresh, [f"--session-id={fresh}"]
    flags = [f"--resume={copy or session.claude_id}"]
    flags += [f"--resume-session-at={session.resume_at}"] * bool(session.resume_at)
    if session.fork_pending or copy:
        return fresh, [*flags, "--fork-session", f"--session-id={fresh}"]
    return session.claude_id, flags


class Keeper:
    def __init__(self, parts: Parts, session_id: str, settle: Callable[[], Awaitable[object]]) -> None:
        self._parts, self._core, self._id, self._settle = parts, parts.core, session_id, settle
        self.run: Run | None = None
        self._life: asyncio.Task[None] | None = None
        self._stopping = asyncio.Event()
        self._lock = asyncio.Lock()
        self._account = ""  # the child's

    @property
    def in_use(self) -> bool:
        return self._lock.locked() or bool(self._life and not self._life.done())

    async def start(self) -> Run:
        """The running child, started if need be."""
        async with self._lock:
            # A blank chat may have been given another account since its child was warmed up.
            is_current = self._account == (await self._parts.store.get(self._id)).account
            run = self.run if is_current and not self._stopping.is_set() else None
            if run and not (run.outdated and not run.active and not run.has_timer):
                return run
            await self._stop()
            try:
                return await self._begin()
            except ChildGone as error:
                if not any(words in error.message for words in _LOST):
                    raise
            await self._stop()
            await self._parts.store.update(self._id, claude_id="", fork_pending=False, resume_at="")
            text = "Claude's own record of this conversation is gone, so it gets the recent messages from our copy."
            await self._parts.transcripts.notice(self._id, text)
            return await self._begin()

    async def stop(self, *, only_if_idle: bool = False) -> None:
        async with self._lock:
            if not (only_if_idle and self.run and (self.run.active or self.run.has_timer)):
                await self._stop()

    async def _stop(self) -> None:
        self._stopping.set()
        if self._life:
            await asyncio.wait([self._life])

    async def _begin(self) -> Run:
        self._stopping.clear()
        ready: asyncio.Future[Run] = asyncio.get_running_loop().create_future()
        self._life = self._core.tasks.spawn(self._live(ready))
        try:
            return await ready
        except asyncio.CancelledError:
            await cancel(self._life)
            raise

    async def _live(self, ready: asyncio.Future[Run]) -> None:
        parts = self._parts
        try:
            session = await parts.store.get(self._id)
            self._account = session.account
            launch = await parts.launcher.plan(session)
            payer = await parts.payer_of(session, launch.credentials, launch.direnv)
            session = await parts.store.update(self._id, payer=payer.label)
            async with AsyncExitStack() as stack:
                child, claude_id = await self._open(stack, session, launch)
                self.run = run = Run(parts, session, child, claude_id)
                ready.set_result(run)
                await self._watch(run, session.host)
        except Exception as error:
            if not ready.done():
                ready.set_exception(error)
            elif isinstance(error, OmniscioError):
                await parts.fail(self._id, "error", error.message)
            else:
                log.exception("Lost track of session %s", self._id)
                await parts.fail(self._id, "interrupted", f"Omniscio could not follow this session: {error}.")
        finally:
            await self._tidy()

    async def _open(self, stack: AsyncExitStack, session: Session, launch: Launch) -> tuple[Child, str]:
        """A child that holds the session's conversation, and the CLI's id for that."""

        async def opened(copy: str = "") -> tuple[Child, str]:
            claude_id, flags = _conversation(session, copy)
            running = self._parts.launcher.running(session.host, replace(launch, flags=launch.flags + flags), self._id)
            return await stack.enter_async_context(running), claude_id

        host = self._core.hosts.get(session.host)
        point = (launch.credentials.config_dir, session.claude_id, session.resume_at)
        # A compaction may keep that very message, with only a summary before it.
        if not (session.resume_at and await cli_record.is_compacted_since(host, *point)):
            try:
                return await opened()
            except ChildGone as error:
                if _OUT_OF_REACH not in error.message:
                    raise
        async with cli_record.as_it_was(host, *point) as copy:
            return await opened(copy)

    async def _watch(self, run: Run, host: str) -> None:
        """Until the child ends or is told to."""
        following = asyncio.create_task(self._follow(run))
        others = [asyncio.create_task(self._stopping.wait()), asyncio.create_task(self._notice_silence(run))]
        try:
            await asyncio.wait([following, *others], return_when=asyncio.FIRST_COMPLETED)
            asked_to_stop = self._stopping.is_set()
            self._stopping.set()
            if following.done():
                following.result()
                if run.active and not asked_to_stop:
                    lost = await self._core.hosts.get(host).lost(run.child.process)
                    why = f"{lost} Resume to carry on." if lost else self._core.secrets.redact(run.child.gone.message)
                    await self._parts.fail(self._id, "interrupted", why)
        finally:
            await cancel(following, *others)

    async def _follow(self, run: Run) -> None:
        unsettled = False
        async for frame in run.child.frames():
            had_tasks = bool(run.tasks)
            unsettled |= await run.take(frame)
            if had_tasks and not run.active:
                await asyncio.sleep(_TASK_HANDOVER_SECONDS)
            # Frames come in bursts, and only the state at the end of one is worth storing.
            if unsettled and (not run.child.has_frames or frame.get("type") == "stream_event"):
                unsettled = False
                await self._settle()

    async def _notice_silence(self, run: Run) -> None:
        clock = self._core.clock
        while True:
            patience = self._core.settings.of(SessionSettings).stalled_after_minutes * 60
            if run.working and not run.requests and not run.stalled and clock.now() >= run.last_heard + patience:
                run.stalled = True
                await self._settle()
            deadline = run.last_heard + patience
            await clock.sleep_until(deadline if deadline > clock.now() else clock.now() + patience)

    async def _tidy(self) -> None:
        if not (run := self.run):
            return
        try:
            await run.recorder.keep_partial()
            await self._parts.close_unfinished(self._id)
        finally:
            self.run = None
        await self._settle()
