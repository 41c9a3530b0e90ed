"""Starting, messaging and steering sessions."""

import asyncio
import json
import logging
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Annotated, Any, Literal
from uuid import uuid4
from weakref import WeakValueDictionary

from msgspec import Meta

from omniscio_tui.core.audience import seen_by
from omniscio_tui.core.database import AMONG
from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.core.operations import OWNER, Caller, Kind, Preview, operation, preview
from omniscio_tui.core.pending import MOST_PENDING_PAID
from omniscio_tui.features.sessions import prompts
from omniscio_tui.features.sessions.events import MessageSent, StorageFailed
from omniscio_tui.features.sessions.launcher import require_trust
from omniscio_tui.features.sessions.parts import Parts
from omniscio_tui.features.sessions.runner import Runner
from omniscio_tui.features.sessions.settings import SessionSettings
from omniscio_tui.model.chat import Attachment, QueuedMessage
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.events import SessionChanged, SettingsChanged
from omniscio_tui.model.inbox import Detail
from omniscio_tui.model.sessions import WORKING, Project, Session, place
from omniscio_tui.model.text import one_line

log = logging.getLogger(__name__)
MessageText = Annotated[str, Meta(max_length=2_000_000)]
Limit = Annotated[int, Meta(ge=1, le=100_000)]
Offset = Annotated[int, Meta(ge=0, le=1_000_000_000)]
TITLE_LIMIT = 60
_CUT_OFF = "Omniscio stopped while this session was working. Resume to carry on."
# A tool call with no uuid is a command of the owner's own.
_MID_TURN = """SELECT session_id FROM entries WHERE state = 'open' AND (role != 'tool' OR uuid != '')
    UNION SELECT session_id FROM requests WHERE outcome IS NULL"""


class Sessions(Feature):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self.parts = Parts(core)
        self.store, self.transcripts, self.launcher = self.parts.store, self.parts.transcripts, self.parts.launcher
        # A runner lives for as long as its child, its delivery or a caller holds on to it.
        self._runners: WeakValueDictionary[str, Runner] = WeakValueDictionary()
        core.bus.subscribe(SettingsChanged, lambda _: self.parts.pool.admit())

    async def start(self) -> None:
        mid_turn = {row[0] for row in await self.core.db.rows(_MID_TURN)}
        clause = f"WHERE status IN ('starting', 'running', 'needs_you') AND reason IS NOT 'reply' OR id {AMONG}"
        for session in await self.store.sessions.select(clause, json.dumps(list(mid_turn))):
            only_queued = session.status == "starting" and await self.parts.waiting.next_message(session.id)
            if not session.problem and (session.id in mid_turn or not only_queued):
                await self.parts.fail(session.id, "interrupted", _CUT_OFF)
            await self.parts.close_unfinished(session.id)
            await self.runner(session).settle()

    async def opened(self) -> None:
        self.parts.delivering = True
        for session in await self.store.sessions.select("WHERE status = 'starting' ORDER BY updated_at"):
            await self.runner(session).settle()

    async def stop(self) -> None:
        self.parts.delivering = False
        # Also those that wait for a slot, which the others are about to give up.
        runners = [runner for runner in self._runners.values() if runner.busy or runner.keeper.in_use]
        for error in await asyncio.gather(*(runner.halt(_CUT_OFF) for runner in runners), return_exceptions=True):
            if error:
                log.error("Could not store how a session stopped", exc_info=error)

    def is_busy(self) -> bool:
        return any(runner.busy for runner in self._runners.values())

    def runner(self, session: Session) -> Runner:
        if not (runner := self._runners.get(session.id)):
            runner = self._runners[session.id] = Runner(self.parts, session)
        return runner

    async def update(self, id: str, /, **changes: Any) -> Session:
        """Change a session's fields, and with them its status."""
        async with self.core.db.transaction():
            return await self.runner(await self.store.update(id, **changes)).settle()

    async def project(self, id_or_path: str) -> Project:
        """A project by its id, its folder or its name."""
        clause = "WHERE ?1 IN (id, iif(host = '', path, host || ':' || path), name) AND (built_in OR NOT hidden)"
        found = await self.store.projects.select(clause, id_or_path)
        found = [each for each in found if each.id == id_or_path] or found  # a folder may be named claude or ask
        if len(found) > 1:
            raise OmniscioError(f"Several projects are named {id_or_path}. Give the folder or the id.")
        if found:
            return found[0]
        if id_or_path.startswith(("/", "~")) and (real := await self.core.hosts.local.folder(id_or_path)) != id_or_path:
            return await self.project(real)
        raise OmniscioError(
            f"{one_line(id_or_path)} is not a project yet. Add it first (omniscio project add PATH --trust).",
            "not_found",
        )

    async def create(self, project: Project, **fields: Any) -> Session:
        """A session with nothing sent yet. `fields` override what it would take from its project."""
        session = await self.store.sessions.insert(self.parts.unstored(project, **fields))
        self.core.bus.publish(SessionChanged(session))
        return session

    async def post(self, id: str, text: str, **fields: Any) -> QueuedMessage:
        """Store a message for a session; `fields` are QueuedMessage's. One with `send_at` waits for `release`."""
        message = QueuedMessage(id=str(uuid4()), session_id=id, text=text, created_at=self.core.clock.now(), **fields)
        if not (text.strip() or message.attachments):
            raise OmniscioError("The message is empty.")
        async with self.core.db.transaction():
            session = await self.store.get(id)
            self.launcher.profiles[session.profile].require_open()
            await self.parts.waiting.messages.insert(message)
            first = not session.title
            if first:
                title = one_line(text, TITLE_LIMIT) or ", ".join(each.name for each in message.attachments) or "Chat"
                session = await self.store.update(id, title=title)
            self.core.bus.publish(MessageSent(session, message, first))
            if message.send_at is None:
                await self.release(message.id)
            else:
                await self.parts.waiting.announce(id)
        return message

    async def release(self, message_id: str) -> None:
        """Let a stored message go to Claude at its next chance."""
        waiting = self.parts.waiting
        async with self.core.db.transaction():
            message = await waiting.messages.update(message_id, send_at=None)
            session = await self.store.get(message.session_id)
            is_next = await waiting.next_message(session.id) == message
            if is_next and session.hold != "paused" and self.runner(session).takes_messages:
                await waiting.show(message_id)
            else:
                await waiting.announce(session.id)
            if session.hold != "paused":
                await self.update(session.id, hold="", problem="", unread=False, updated_at=self.core.clock.now())

    async def carry_on(self, id: str) -> None:
        """Have Claude take up its last turn again."""
        if (last := await self.transcripts.last(id, "user")) and not await self.parts.waiting.messages.first(
            "WHERE session_id = ? AND shown", id
        ):
            message = QueuedMessage(
                id=str(uuid4()), session_id=id, text=prompts.carry_on(last.text), shown=True, literal=True
            )
            await self.parts.waiting.messages.insert(message)

    async def hold(self, id: str, hold: Literal["paused", "archived"]) -> Session:
        """Stop the work now. Messages wait until `resume`."""
        runner = self.runner(await self.update(id, hold=hold))
        await runner.halt("Stopped part-way. Resume to carry on.")
        return await self.store.get(id)

    @operation("session.get", Kind.READ)
    async def get(self, id: str, caller: Caller = OWNER) -> Session:
        """One session's status, without its messages."""
        if caller.is_owner:
            return await self.store.get(id)
        if not (session := await self.store.shown.first(f"WHERE id = ? AND {seen_by(caller, 'shown_sessions')}", id)):
            raise OmniscioError(f"There is no session with the id {id!r}.", "not_found")
        return session

    @operation("session.list", Kind.READ)
    async def list_sessions(
        self,
        project_id: str = "",
        archived: bool | None = False,
        limit: Limit = 100,
        offset: Offset = 0,
        caller: Caller = OWNER,
    ) -> list[Session]:
        """List sessions, the most recently active first. With `archived` null, archived ones are among them."""
        return await self.store.shown.select(
            "WHERE title != '' AND ?1 IN ('', project_id) AND coalesce((hold = 'archived') = ?2, 1)"
            f" AND {seen_by(caller, 'shown_sessions')} ORDER BY updated_at DESC LIMIT ?3 OFFSET ?4",
            *(project_id, archived, limit if caller.is_owner else min(limit, 200), offset),
        )

    @operation("session.blank", Kind.OWNER)
    async def blank(self, project_id: str) -> Session:
        """A project's blank chat, made if it has none."""
        async with self.core.db.transaction():
            project = await self.project(project_id)
            clause = "WHERE project_id = ? AND profile = ? AND title = '' AND hold = '' AND deleted_at IS NULL"
            return await self.store.sessions.first(clause, project.id, project.profile) or await self.create(project)

    @operation("session.new", Kind.CHANGE, route="POST /project/{project}/new")
    async def new(self, project: str, prompt: MessageText, caller: Caller = OWNER) -> Session:
        """Start a Claude session in a project, to do some work. `project` is its id, folder or name."""
        require_trust(found := await self.project(project))
        async with self.core.db.transaction():
            if not caller.is_owner:
                await self._limit_unapproved_starts()
            # Chief of Staff's prompts may quote notes or mail.
            private = {"visibility": "private", "origin": "chief"} if caller.agent == "chief" else {}
            session = await self.create(found, **{"origin": "user" if caller.is_owner else "agent"} | private)
            await self.post(session.id, prompt, literal=not caller.is_owner)
            return await self.store.get(session.id)

    async def _limit_unapproved_starts(self) -> None:
        if self.core.settings.of(SessionSettings).require_approval_for_ai_session_spawn:
            return
        working = await self.store.sessions.count("WHERE status IN ('starting', 'running') AND origin = 'agent'")
        if working >= MOST_PENDING_PAID:
            raise OmniscioError(f"{working} sessions that agents started are still at work.", "limited", retry_after=60)

    @preview("session.new")
    async def _preview_new(self, project: str, prompt: str, caller: Caller) -> Preview:
        require_trust(found := await self.project(project))
        self.check_agents_message(found.profile, prompt)
        must_ask = self.core.settings.of(SessionSettings).require_approval_for_ai_session_spawn
        return Preview(
            f"Start a session in {found.name}",
            [Detail("Folder", place(found.host, found.path), technical=True), Detail("Prompt", prompt)],
            costs_money=True,
            basis=(found.path, found.defaults),
            arguments={"project": found.id},
            ask_first=must_ask or caller.agent == "chief",
        )

    @operation("session.send", Kind.CHANGE)
    async def send(
        self,
        id: str,
        text: MessageText,
        attachments: Sequence[Attachment] = (),
        context: MessageText = "",
        from_draft: bool = False,
        caller: Caller = OWNER,
    ) -> QueuedMessage:
        """Send a message to a session. It is queued while Claude works."""
        async with self.core.db.transaction():
            require_trust(await self.store.projects.get((await self.store.get(id)).project_id))
            if from_draft and caller.is_owner:
                await self.core.db.write("DELETE FROM drafts WHERE session_id = ?", id)
            return await self.post(
                id, text, attachments=tuple(attachments), context=context, literal=not caller.is_owner
            )

    @preview("session.send")
    async def _preview_send(
        self, id: str, text: str, attachments: Sequence[Attachment], context: str, caller: Caller
    ) -> Preview:
        session = await self.get(id, caller)
        self.check_agents_message(session.profile, text)
        if attachments or context:
            raise OmniscioError("An agent can send text only.", "refused")
        return Preview(f"Send a message to “{session.title}”", [Detail("Message", text)], costs_money=True)

    def check_agents_message(self, profile: str, text: str) -> None:
        if self.launcher.profiles[profile].is_helper:
            raise OmniscioError("Only the owner can message a helper.", "refused")
        if not text.strip():
            raise OmniscioError("The message is empty.")

    @operation("session.wait", Kind.OWNER, outside=True)
    async def wait(self, id: str) -> Session:
        """Wait until a session is not working."""
        news: asyncio.Queue[str] = asyncio.Queue()  # a change, or why there can be none
        bus = self.core.bus

        def changed(event: SessionChanged) -> None:
            if event.session.id == id:
                news.put_nowait("")

        with ExitStack() as listening:
            listening.callback(bus.subscribe(SessionChanged, changed))
            listening.callback(bus.subscribe(StorageFailed, lambda failure: news.put_nowait(failure.text)))
            while (session := await self.store.get(id)).status in WORKING:
                self.core.db.require_sound()
                if trouble := await news.get():
                    raise OmniscioError(trouble, "unavailable")
            return session

    @operation("session.interrupt", Kind.OWNER, outside=True)
    async def interrupt(self, id: str) -> None:
        """Stop what Claude is doing in a session."""
        await self.runner(await self.store.get(id)).interrupt()

    @operation("session.resume", Kind.CHANGE, outside=True)
    async def resume(self, id: str) -> Session:
        """Carry on with a session that is paused, archived, stalled, interrupted or failed."""
        session = await self.store.get(id)
        if session.reason in ("stalled", "error") and not session.problem:
            await self.runner(session).halt("")
        async with self.core.db.transaction():
            session = await self.store.get(id)
            if session.hold == "archived":  # coming back into view must not start paid work
                return await self.update(id, hold="")
            if session.problem:
                await self.transcripts.notice(id, "Resumed.")
                await self.carry_on(id)
            return await self.update(id, hold="", problem="")

    @preview("session.resume")
    async def _preview_resume(self, id: str, caller: Caller) -> Preview:
        session = await self.get(id, caller)
        return Preview(f"Resume “{session.title}”", costs_money=True)
