"""Sends each stored message at most once, and says so when it could not or cannot know."""

import asyncio
import logging
import sqlite3
from collections import defaultdict
from collections.abc import Awaitable, Callable

from msgspec.structs import replace

from omniscio_tui.core.database import storage_error
from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.core.operations import Kind, operation
from omniscio_tui.core.tasks import cancel
from omniscio_tui.features.channels.channel import Channel, ChannelError, Refused, pause_after
from omniscio_tui.features.channels.store import MessageStore
from omniscio_tui.features.inbox import Notices
from omniscio_tui.model.channels import CHANNEL_NAMES, Message, MessageState
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.text import one_line

log = logging.getLogger(__name__)
NOTICE_SOURCE = "channel"
Outcome = Callable[[ChannelError | None], Awaitable[None]]  # hears whether the account can send, and if not, why
_GIVE_UP_SECONDS = 24 * 3600
_QUIET_ATTEMPTS = 3
_QUEUED = "WHERE state = 'queued' AND channel = ?"
_STORAGE_RETRY_SECONDS = 30
_TITLES = {"queued": "Not sent yet", "failed": "Not sent", "unknown": "May not have been sent"}
_NEXT_STEPS = {
    "queued": "Omniscio keeps trying for a day. It is on the Messages page.",
    "failed": "It is kept on the Messages page, where you can send it again.",
    "unknown": "Omniscio will not send it again unasked. Check whether it arrived; it is kept on the Messages page.",
}


async def wait_for(core: Core, event: asyncio.Event, until: float | None) -> None:
    """Until the event is set, or that moment comes."""
    if until is None:
        await event.wait()
        return
    waits = [asyncio.create_task(event.wait()), asyncio.create_task(core.clock.sleep_until(until))]
    try:
        await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
    finally:
        await cancel(*waits)


def explained(core: Core, error: Exception) -> ChannelError:
    """Any failure as one line with no secret in it."""
    if not isinstance(error, ChannelError):
        log.error("A channel failed", exc_info=error)
        if isinstance(error, sqlite3.OperationalError):
            return ChannelError(storage_error(error).message, "unsure")
        return ChannelError("Something unexpected went wrong. The service's log has the details.", "unsure")
    return type(error)(one_line(core.secrets.redact(error.message), 400), error.trouble, error.retry_after)


class Outbox(Feature):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._store, self._notices = core.use(MessageStore), core.use(Notices)
        self._table = self._store.table
        self._queued: defaultdict[str, asyncio.Event] = defaultdict(asyncio.Event)
        self._under_way: set[str] = set()

    def is_busy(self) -> bool:
        return bool(self._under_way)

    async def queue(self, channel: Channel, message: Message) -> Message:
        """Store a message to be sent. One whose key is known is not queued again."""
        first = message.to[0]
        message = replace(message, account=channel.account, state="queued", name=first.name, address=first.address)
        async with self.core.db.transaction():
            self.core.db.after_commit(self._queued[channel.id].set)
            return await self._store.known(message) or await self._store.add(message)

    async def recover(self, channel_id: str, account: str | None) -> None:
        """Settle what a stopped sender left: it was cut off, or its account is no longer the one that is set up."""
        async with self.core.db.transaction():
            # Left to itself, SQLite would read every message of the channel.
            unsent = "INDEXED BY channel_messages_by_state WHERE state IN ('queued', 'sending') AND channel = ?"
            for message in await self._table.select(unsent, channel_id):
                if message.state == "sending":
                    await self.report(message, "unknown", "Omniscio was stopped while it was sending this.")
                elif message.account != account:
                    await self.report(message, "failed", "The account that it was written from is no longer set up.")

    async def hurry(self, channel_id: str) -> None:
        """Try at once what waits, since the cause may have been mended."""
        await self.core.db.write(f"UPDATE channel_messages SET retry_at = 0 {_QUEUED}", channel_id)
        self._queued[channel_id].set()

    async def run(self, channel: Channel, outcome: Outcome) -> None:
        queued, clock = self._queued[channel.id], self.core.clock
        while not self.core.db.damage:
            queued.clear()
            try:
                await self.recover(channel.id, channel.account)
                message = await self._table.first(f"{_QUEUED} ORDER BY retry_at, number", channel.id)
                if message and message.retry_at <= clock.now():
                    await self._send(channel, message, outcome)
                else:
                    await wait_for(self.core, queued, message.retry_at if message else None)
            except Exception:
                log.exception("The outbox could not store an outcome")
                await clock.sleep_until(clock.now() + _STORAGE_RETRY_SECONDS)

    async def _send(self, channel: Channel, message: Message, outcome: Outcome) -> None:
        departed = False

        async def departing() -> None:
            nonlocal departed
            claim = "UPDATE channel_messages SET state = 'sending' WHERE id = ? AND state = 'queued' RETURNING 1"
            if not await self.core.db.write(claim, message.id):
                raise Refused("It was discarded.", "lasting")
            departed = True

        self._under_way.add(message.id)
        try:
            reference = await channel.send(message, departing)
        except Exception as raised:
            error = explained(self.core, raised)
            is_unknown = departed and error.trouble == "unsure"
            await self._not_sent(message, error, is_unknown)
            if not (is_unknown or isinstance(error, Refused)):
                await outcome(error)
        else:
            await self._sent(channel, message, reference)
            await outcome(None)
        finally:
            self._under_way.discard(message.id)

    async def _sent(self, channel: Channel, message: Message, reference: str) -> None:
        async with self.core.db.transaction():
            await self._table.update(message.id, state="sent", reference=reference, problem="")
            await self._store.owe(message, channel.owed_once_sent)
            if not message.automatic:
                await self._notices.retract(_notice_key(message))
                await self._store.correspondents.remember((*message.to, *message.cc), message.at)
            self.core.bus.changed("messages")

    async def _not_sent(self, message: Message, error: ChannelError, is_unknown: bool) -> None:
        """Trouble with the account holds the whole queue, and is told once, as the channel's health."""
        now, attempts, is_its_own = self.core.clock.now(), message.attempts + 1, isinstance(error, Refused)
        async with self.core.db.transaction():
            if not await self._table.count("WHERE id = ?", message.id):
                return
            if is_unknown:
                await self.report(message, "unknown", error.message)
            elif (is_its_own and error.trouble == "lasting") or now - message.at > _GIVE_UP_SECONDS:
                await self.report(message, "failed", error.message)
            else:
                again = now + pause_after(attempts, error)
                await self._table.update(
                    message.id, state="queued", problem=error.message, attempts=attempts, retry_at=again
                )
                if not is_its_own:
                    hold = f"UPDATE channel_messages SET retry_at = max(retry_at, ?), problem = ? {_QUEUED}"
                    await self.core.db.write(hold, again, error.message, message.channel)
                elif attempts == _QUIET_ATTEMPTS and not message.automatic:
                    await self.report(message, "queued", error.message)
                self.core.bus.changed("messages")

    async def report(self, message: Message, state: MessageState, problem: str) -> None:
        """Record that a message has not gone, or may not have, and tell the owner."""
        async with self.core.db.transaction():
            await self._table.update(message.id, state=state, problem=problem, owed="")
            self.core.bus.changed("messages")
            if not message.automatic:
                await self._notices.retract(_notice_key(message))
            await self._notices.post(
                f"{_TITLES[state]}: {CHANNEL_NAMES[message.channel]} to {message.party}",
                f"{problem}\n\n{_NEXT_STEPS[state]}",
                key=_notice_key(message),
                source=NOTICE_SOURCE,
                private=True,
            )

    async def _unsent(self, id: str) -> Message:
        if (message := await self._table.get(id)).state not in ("queued", "failed", "unknown"):
            raise OmniscioError("That message is not waiting in the outbox.", "conflict")
        await self._notices.retract(_notice_key(message))
        self.core.bus.changed("messages")
        return message

    @operation("message.send_again", Kind.OWNER)
    async def send_again(self, id: str) -> None:
        """Send now a message that failed, that waits to be tried again, or whose outcome is unknown."""
        async with self.core.db.transaction():
            message = await self._unsent(id)
            await self._table.update(id, state="queued", attempts=0, retry_at=0, at=self.core.clock.now())
            self.core.db.after_commit(self._queued[message.channel].set)

    @operation("message.discard", Kind.OWNER)
    async def discard(self, id: str) -> None:
        """Delete a message that has not been sent."""
        async with self.core.db.transaction():
            await self._unsent(id)
            await self._table.delete(id)


def _notice_key(message: Message) -> str:
    """Omniscio's own messages share one notice for each channel."""
    return f"channel-{message.channel}-{'automatic' if message.automatic else message.id}"
