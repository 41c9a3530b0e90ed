"""Sends what needs the owner to their chat, and takes their answers. The chat can do nothing else."""

import asyncio
import sqlite3
from contextlib import suppress

from msgspec.structs import replace

from omniscio_tui.core.operations import OWNER
from omniscio_tui.features.channels.channel import Channel, shortened
from omniscio_tui.features.channels.outbox import NOTICE_SOURCE, Outbox, wait_for
from omniscio_tui.features.channels.settings import OwnerSettings
from omniscio_tui.features.inbox import Inbox
from omniscio_tui.features.notifications import Presence
from omniscio_tui.features.sessions import Chats, Sessions
from omniscio_tui.model.channels import Message
from omniscio_tui.model.chat import Question, Request
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.events import Changed
from omniscio_tui.model.inbox import InboxRow
from omniscio_tui.model.text import clean, visible

_RECENT_SECONDS = 24 * 3600
_PRIVATE = "Something private waits for you. Open Omniscio to see it."
_NOT_WHOLE = "This cannot be shown whole here, so it can only be allowed in Omniscio."
_ROOM_FOR_NOTES = 200
_STORAGE_RETRY_SECONDS = 30


def _is_answerable(id: str) -> bool:
    return id.startswith(("req-", "act-"))


def _key(row: InboxRow) -> str:
    return f"row {row.id}" if _is_answerable(row.id) else f"row {row.id} {row.status} {row.at}"


def _asked(question: Question) -> str:
    options = (
        f"{n}. {each.label}{f': {each.description}' * bool(each.description)}"
        for n, each in enumerate(question.options, 1)
    )
    return "\n".join([question.question, *options])


def _chosen(question: Question, typed: str) -> str:
    """Numbers stand for options. Anything else is the owner's own answer."""
    labels = {str(number): option.label for number, option in enumerate(question.options, 1)}
    picks = typed.replace(",", " ").split()
    fits = set(picks) <= labels.keys() and (question.multiple or len(picks) == 1)
    return ", ".join(labels[pick] for pick in picks) if fits else typed


def _answers(request: Request, text: str) -> dict[str, str]:
    lines = [text] if len(request.questions) == 1 else [line for line in text.splitlines() if line.strip()]
    if len(lines) != len(request.questions):
        raise OmniscioError(f"Reply with {len(request.questions)} lines, one for each question.")
    return {each.question: _chosen(each, line.strip()) for each, line in zip(request.questions, lines, strict=True)}


class Relay:
    def __init__(self, channel: Channel, when: str) -> None:
        self._channel, self._core, self._when = channel, channel.core, when
        self._inbox, self._sessions = self._core.use(Inbox), self._core.use(Sessions)
        self._chats, self._presence = self._core.use(Chats), self._core.use(Presence)

    # To the chat

    async def forward(self) -> None:
        if self._when == "never":
            await self._withdraw_all_but(set())
            return
        changed = asyncio.Event()
        stop = self._core.bus.subscribe(Changed, lambda event: changed.set() if event.topic == "inbox" else None)
        try:
            while True:
                changed.clear()
                try:
                    again = await self._forward_waiting()
                except sqlite3.Error:  # such as a full disk, which must not end the forwarding for good
                    again = self._core.clock.now() + _STORAGE_RETRY_SECONDS
                await wait_for(self._core, changed, again)
        finally:
            stop()

    async def _forward_waiting(self) -> float | None:
        """Gives when to look again, if rows are held until the owner is away."""
        rows = [row for row in await self._waiting() if self._is_wanted(row)]
        await self._withdraw_all_but({_key(row) for row in rows})
        if self._when == "when away" and not self._presence.is_away:
            return self._presence.away_from if rows else None
        for row in rows:
            with suppress(OmniscioError):  # no chat is paired, or the row has just gone
                await self._queue(row)
        return None

    async def _waiting(self) -> list[InboxRow]:
        sources = [source for source in self._inbox.sources if source is not self._channel.store]
        return sorted([row for source in sources for row in await source.rows(100)], key=lambda row: row.at)

    def _is_wanted(self, row: InboxRow) -> bool:
        sent_anyway = row.source == "reminder" and self._core.settings.of(OwnerSettings).reminder_channel == "telegram"
        about_us = row.source == NOTICE_SOURCE and "channel-telegram" in row.id
        is_recent = _is_answerable(row.id) or self._core.clock.now() - row.at < _RECENT_SECONDS
        return row.counts and is_recent and not (sent_anyway or about_us)

    async def _withdraw_all_but(self, keys: set[str]) -> None:
        """What was dealt with while Telegram could not be reached is not sent late."""
        clause = "WHERE state = 'queued' AND channel = 'telegram' AND \"key\" LIKE 'row %'"
        for message in await self._channel.store.table.select(clause):
            if message.key not in keys:
                await self._core.db.write("DELETE FROM channel_messages WHERE id = ? AND state = 'queued'", message.id)

    async def _queue(self, row: InboxRow) -> None:
        channel = self._channel
        message = Message(channel=channel.id, account=channel.account, key=_key(row), automatic=True)
        if not await channel.store.known(message):
            message.to = (await channel.owner(),)
            await self._core.use(Outbox).queue(channel, await self._worded(row, message))

    async def _worded(self, row: InboxRow, message: Message) -> Message:
        listed = "WHERE id = ? AND visibility = 'listed'"
        if row.private or (row.session_id and not await self._sessions.store.shown.count(listed, row.session_id)):
            return replace(message, text=_PRIVATE)
        head = " · ".join(filter(None, (row.title, row.sender)))
        if row.id.startswith("act-"):
            action = await self._core.pending.table.get(row.id)
            details = [f"{detail.label}: {detail.text}" for detail in action.details]
            return self._to_approve(message, row, [head, *details, "This costs money." * action.costs_money])
        if row.id.startswith("req-"):
            request = await self._chats.request(row.id)
            if request.kind != "question":
                return self._to_approve(message, row, [head, request.title, request.body, request.diff])
            how = "Reply with a number or your own words" + ", a line for each question" * (len(request.questions) > 1)
            return self._to_read(message, [head, *map(_asked, request.questions)], f"{how}.", row.id)
        if row.source == "session":
            last = await self._sessions.transcripts.last(row.id, "assistant") if row.status == "reply" else None
            return self._to_read(message, [head, last.text if last else row.preview], "Reply to answer it.", row.id)
        return self._to_read(message, [head, row.preview], "", "")

    def _fit(self, text: str) -> str:
        return shortened(self._core.secrets.redact(text), self._channel.longest_text - _ROOM_FOR_NOTES)

    def _to_read(self, message: Message, parts: list[str], how: str, about: str) -> Message:
        text = self._fit(clean("\n\n".join(filter(None, parts))))
        return replace(message, text=f"{text}\n\n{how}".strip(), about=about)

    def _to_approve(self, message: Message, row: InboxRow, parts: list[str]) -> Message:
        whole = visible("\n\n".join(filter(None, parts)))
        if (shown := self._fit(whole)) == whole:
            return replace(message, text=whole, about=row.id, offers=("allow", "deny"))
        return replace(message, text=f"{_NOT_WHOLE}\n\n{shown}", about=row.id, offers=("deny",))

    # From the chat. Each gives what to say back.

    def is_request(self, prompt: Message) -> bool:
        """Whether it stands for a request, and not for a whole session."""
        return _is_answerable(prompt.about)

    async def answer(self, prompt: Message, *, allow: bool, reason: str = "") -> str:
        try:
            await self._core.registry.call(
                "inbox.answer", {"id": prompt.about, "allow": allow, "reason": reason}, OWNER
            )
        except OmniscioError as error:
            return error.message
        return "Allowed." if allow else "Denied, with your reply as the reason." if reason else "Denied."

    async def answer_in_words(self, prompt: Message, text: str) -> str:
        """Words never allow anything, not even "yes"."""
        if prompt.offers:
            return await self.answer(prompt, allow=False, reason=text)
        try:
            request = await self._chats.request(prompt.about)
            await self._chats.answer(request.id, True, answers=_answers(request, text))
        except OmniscioError as error:
            return error.message
        return "Answered."

    async def tell_session(self, prompt: Message, text: str) -> str:
        if not (await self._sessions.store.shown.count("WHERE id = ?", prompt.about) and text.strip()):
            return "That session is gone."
        await self._sessions.post(prompt.about, text, literal=True)
        return "Sent to the session."
