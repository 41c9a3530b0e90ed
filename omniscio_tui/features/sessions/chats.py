"""What a chat view needs: the transcript, drafts, the queue of messages, and answers to Claude's requests."""

from contextlib import suppress
from typing import Annotated, Literal

from msgspec import Meta

from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.core.operations import Caller, Kind, operation
from omniscio_tui.features.sessions.requests import Answer, Scope
from omniscio_tui.features.sessions.sessions import MessageText, Sessions
from omniscio_tui.model.chat import Chat, Entry, EntryDetail, QueuedMessage, Request
from omniscio_tui.model.errors import OmniscioError

OPENING_ENTRIES = 60


class Chats(Feature):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._sessions = core.use(Sessions)
        self._store, self._transcripts = self._sessions.store, self._sessions.transcripts
        self._waiting = self._sessions.parts.waiting

    @operation("chat.watch", Kind.OWNER)
    async def watch(self, ids: list[str], caller: Caller) -> None:
        """Say which chats this screen shows. It gets the changes to those alone."""
        if caller.screen:
            caller.screen.watching = frozenset(ids)

    @operation("chat.open", Kind.OWNER)
    async def open(self, id: str) -> Chat:
        """A chat's latest messages, what waits in it, and its draft."""
        # Holding off writers means that no change falls between this snapshot and the events that follow it.
        async with self.core.db.transaction():
            session, count = await self._store.get(id), await self._transcripts.count(id)
            entries = await self._transcripts.window(id, count - OPENING_ENTRIES, count)
            draft = await self.core.db.value("SELECT text FROM drafts WHERE session_id = ?", id)
            state = await self._waiting.state(id)
        return Chat(session, count, self._transcripts.up_to_date(entries), state, draft or "")

    @operation("chat.entries", Kind.OWNER)
    async def entries(self, id: str, start: int = 0, stop: int = 2**31) -> list[Entry]:
        """A stretch of a chat's messages."""
        return await self._transcripts.window(id, start, stop)

    @operation("chat.entry", Kind.OWNER)
    async def entry(self, entry_id: int) -> EntryDetail:
        """One message in full, with a subagent's steps."""
        return await self._transcripts.detail(entry_id)

    @operation("chat.draft", Kind.OWNER)
    async def draft(self, id: str, text: Annotated[str, Meta(max_length=4_000_000)]) -> None:
        """Keep what has been typed in a chat and not sent."""
        await self.core.db.write("INSERT OR REPLACE INTO drafts VALUES (?, ?)", (await self._store.get(id)).id, text)

    @operation("chat.seen", Kind.OWNER)
    async def seen(self, id: str) -> None:
        """Mark a chat's reply as read."""
        await self._sessions.update(id, unread=False)

    @operation("chat.warm", Kind.OWNER, outside=True)
    async def warm(self, id: str) -> None:
        """Start Claude ahead of the message that is being typed."""
        session = await self._store.get(id)
        if not (session.hold or self._sessions.parts.is_helper(session)):
            runner = self._sessions.runner(session)
            with suppress(OmniscioError):  # sending the message will report it
                await runner.keeper.start()
            await runner.settle()

    async def _queued(self, id: str) -> QueuedMessage:
        if not (message := await self._waiting.messages.first("WHERE id = ? AND NOT shown", id)):
            raise OmniscioError("That message has already been sent or cancelled.", "conflict")
        return message

    @operation("queue.edit", Kind.OWNER)
    async def edit_queued(self, id: str, text: MessageText) -> None:
        """Change a message that has not been sent yet."""
        if not text.strip():
            raise OmniscioError("The message is empty.")
        async with self.core.db.transaction():
            message = await self._waiting.messages.update((await self._queued(id)).id, text=text)
            await self._waiting.announce(message.session_id)

    @operation("queue.cancel", Kind.OWNER)
    async def cancel_queued(self, id: str) -> QueuedMessage:
        """Take back a message that has not been sent yet."""
        async with self.core.db.transaction():
            await self._waiting.messages.delete((message := await self._queued(id)).id)
            await self._waiting.announce(message.session_id)
            await self._sessions.update(message.session_id)
        return message

    @operation("queue.send_now", Kind.OWNER, outside=True)
    async def send_now(self, id: str) -> None:
        """Send a queued message now. A working Claude reads it at its next step."""
        runner = self._sessions.runner(session := await self._store.get((await self._queued(id)).session_id))
        # A helper's profile sees each message first: it may be meant for another model than the running one.
        if (run := runner.keeper.run) and run.has_turn and not self._sessions.parts.is_helper(session):
            await runner.hand_over(run, await self._waiting.show(id))
        else:
            await self._sessions.release(id)

    @operation("request.get", Kind.OWNER)
    async def request(self, id: str) -> Request:
        """A permission request, question or plan."""
        return await self._waiting.request(id)

    @operation("request.answer", Kind.OWNER, outside=True)
    async def answer(
        self,
        id: str,
        allow: bool,
        scope: Scope = "once",
        reason: str = "",
        answers: dict[str, str] | None = None,
        mode: Literal["", "acceptEdits"] = "",
    ) -> None:
        """Answer a permission request, question or plan."""
        request = await self._waiting.request(id)
        runner = self._sessions.runner(await self._store.get(request.session_id))
        await runner.answer(request, Answer(allow, scope, reason, answers, mode))
