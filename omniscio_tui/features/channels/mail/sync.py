"""Brings our copy of the mailbox and the server's into step."""

import asyncio
import imaplib
import json
from datetime import UTC, datetime

from msgspec import Struct
from msgspec.structs import replace

from omniscio_tui.core.database import AMONG
from omniscio_tui.features.channels.channel import Channel, Refused
from omniscio_tui.features.channels.mail import reading, smtp
from omniscio_tui.features.channels.mail.imap import Connection, Envelope
from omniscio_tui.features.channels.outbox import NOTICE_SOURCE
from omniscio_tui.features.channels.settings import EmailSettings
from omniscio_tui.features.inbox import Notices
from omniscio_tui.model.channels import Message

FIRST_DAYS, FIRST_MAILS = 14, 500
LARGEST_MAIL = 40_000_000
_DAY = 24 * 3600
_BATCH = 50
_CLOCK_SLACK = 3600
_TOO_LARGE = f"[This mail is over {LARGEST_MAIL // 1_000_000} MB. Read it in your mail program.]"
_WITHHELD = "[The server would not hand this mail over. Read it in your mail program.]"
_FLAGS = {"read": "\\Seen", "answered": "\\Seen \\Answered"}
_OUT_OF_STEP = """
    SELECT id, found FROM (
        SELECT id, state, CASE
            WHEN max(uid IN (SELECT value FROM json_each(?2))) THEN 'new'
            WHEN max(uid IN (SELECT value FROM json_each(?3))) THEN 'read'
            ELSE 'archived' END AS found
        FROM channel_messages LEFT JOIN mail_uids ON message_id = id
        WHERE state IN ('new', 'read') AND +channel = 'email' AND channel_messages.account = ?1 AND owed = ''
        GROUP BY id
    ) WHERE found != state"""

_FORGET_GONE = f"DELETE FROM mail_uids WHERE account = ? AND uid NOT {AMONG}"


class _Position(Struct):
    validity: int
    next_uid: int
    since: float  # mail that reached the server before this day is never fetched
    # Mail with a lower UID, or an earlier time, was there before the mailbox was set up.
    news_after: float
    news_from: int = 0


def _since(moment: float) -> str:
    day = datetime.fromtimestamp(moment, UTC)
    return f"SINCE {day.day}-{imaplib.Months[day.month]}-{day.year}"  # type: ignore[attr-defined]


class Sync:
    def __init__(self, channel: Channel, mailbox: Connection, settings: EmailSettings) -> None:
        self._core, self._store, self._account = channel.core, channel.store, channel.account
        self._db, self._mailbox, self._settings = channel.core.db, mailbox, settings

    async def run(self) -> None:
        position = await self._position((await self._mailbox.do(self._mailbox.select))[0])
        found = await self._search(f"UID {position.next_uid}:* {_since(position.since)}")
        uids = [uid for uid in found if uid >= position.next_uid]  # "n:*" always gives the last mail
        for start in range(0, len(uids), _BATCH):
            for envelope in await self._mailbox.do(self._mailbox.envelopes, uids[start : start + _BATCH]):
                await self._take(envelope, position)
        for message in await self._store.owed("email", self._account):
            await self._tell_server(message)
        await self._follow_server()

    async def _search(self, criteria: str) -> list[int]:
        return await self._mailbox.do(self._mailbox.search, criteria)

    async def _position(self, validity: int) -> _Position:
        position = await self._store.position("email", self._account, _Position)
        if position and position.validity == validity:
            return position
        if position:
            # Every UID is void, so the mail is fetched again. Its keys keep it from being stored twice.
            position = _Position(validity, 1, position.since, position.news_after)
        else:
            now = self._core.clock.now()
            since = now - FIRST_DAYS * _DAY
            recent = (await self._search(_since(since)))[-FIRST_MAILS:]
            position = _Position(
                validity, min(recent, default=1), since, now - _CLOCK_SLACK, max(recent, default=0) + 1
            )
        async with self._db.transaction():
            await self._db.write("DELETE FROM mail_uids WHERE account = ?", self._account)
            await self._store.move_to("email", self._account, position)
        return position

    async def _fetch(self, envelope: Envelope) -> tuple[Message, reading.Files] | None:
        note = _TOO_LARGE if envelope.size > LARGEST_MAIL else ""
        try:
            raw = await self._mailbox.do(self._mailbox.fetch, envelope.uid, "HEADER" if note else "")
        except Refused:
            # If the server gives the headers, the fault is in this one mail, which must not hold up the rest.
            raw, note = await self._mailbox.do(self._mailbox.fetch, envelope.uid, "HEADER"), _WITHHELD
        if raw is None:
            return None
        message, files = await asyncio.to_thread(reading.read, raw)
        state = "read" if envelope.is_handled else "new"
        return replace(message, account=self._account, at=envelope.at, state=state, text=note or message.text), files

    async def _take(self, envelope: Envelope, position: _Position) -> None:
        fetched = await self._fetch(envelope)
        async with self._db.transaction():
            if fetched and not await self._is_our_own(fetched[0]):
                is_news = envelope.uid >= position.news_from and envelope.at >= position.news_after
                stored = await self._store.receive(*fetched, news=is_news)
                if stored.state == "archived" and not stored.owed:  # it was moved back
                    await self._store.set_state(stored.id, "read")
                row = (self._account, envelope.uid, stored.id)
                await self._db.write("INSERT OR REPLACE INTO mail_uids VALUES (?, ?, ?)", *row)
            position.next_uid = envelope.uid + 1
            await self._store.move_to("email", self._account, position)

    async def _is_our_own(self, message: Message) -> bool:
        """A reminder or a digest that we mailed to this mailbox is in the inbox already."""
        id = message.reference.removeprefix("<").partition(".")[0]
        return bool(await self._store.table.count("WHERE id = ? AND automatic", id))

    async def _tell_server(self, message: Message) -> None:
        mailbox = self._mailbox
        try:
            if message.owed == "sent" and not message.automatic:
                await mailbox.do(mailbox.file_as_sent, smtp.compose(message, self._settings), message.reference)
            for (uid,) in await self._db.rows("SELECT uid FROM mail_uids WHERE message_id = ?", message.id):
                if message.owed == "archived":
                    await mailbox.do(mailbox.archive, uid)
                else:
                    await mailbox.do(mailbox.flag, uid, _FLAGS[message.owed])
        except Refused as error:
            await self._core.use(Notices).post(
                f"A mail could not be marked as {message.owed} on its server",
                error.message,
                key="channel-email-refused",
                source=NOTICE_SOURCE,
            )
        await self._store.paid(message)

    async def _follow_server(self) -> None:
        """Mail that was read, answered, moved or deleted elsewhere leaves the inbox, and mail marked unread returns."""
        first = await self._db.value("SELECT min(uid) FROM mail_uids WHERE account = ?", self._account)
        present = await self._search(f"UID {first}:* UNDELETED") if first else []
        unread = await self._search(f"UID {first}:* UNDELETED UNSEEN UNANSWERED") if present else []
        async with self._db.transaction():
            for id, state in await self._db.rows(_OUT_OF_STEP, self._account, json.dumps(unread), json.dumps(present)):
                await self._store.set_state(id, state)
            await self._db.write(_FORGET_GONE, self._account, json.dumps(present))
