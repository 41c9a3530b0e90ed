"""Listing, searching, reading and writing messages. Of the agents, only Chief of Staff may."""

import asyncio
import json
import re
from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from omniscio_tui.core.cron import moment_in_words
from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.core.operations import Agent, Kind, Preview, operation, preview
from omniscio_tui.features.channels import addresses, saving
from omniscio_tui.features.channels.channel import text_length
from omniscio_tui.features.channels.outbox import Outbox
from omniscio_tui.features.channels.store import MessageStore
from omniscio_tui.features.channels.supervisor import Channels
from omniscio_tui.features.inbox.inbox import Ids, described
from omniscio_tui.features.search import Scope
from omniscio_tui.model.channels import CHANNEL_NAMES, RECEIVED, ChannelId, Contact, Message, MessageSummary
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.inbox import Detail
from omniscio_tui.model.search import QUERY_LIMIT
from omniscio_tui.model.text import one_line
from omniscio_tui.model.triage import named

Text = Annotated[str, Meta(max_length=200_000)]
Line = Annotated[str, Meta(max_length=5000)]
Subject = Annotated[str, Meta(max_length=900)]
Limit = Annotated[int, Meta(ge=1, le=500)]
AnyChannel = ChannelId | Literal[""]
_CHIEF: tuple[Agent, ...] = ("chief",)
_READ_LIMIT = 50_000
_MOST_REFERENCES = 20
_UNSENT = "state IN ('queued', 'sending', 'failed', 'unknown')"
_NEWEST = """SELECT * FROM (
    SELECT number FROM channel_messages WHERE {} AND ?1 IN ('', channel) ORDER BY at DESC LIMIT ?2)"""
# One statement: between two, a message that is being sent could be listed twice.
_LATEST = f"""WHERE number IN (
    {_NEWEST.format(_UNSENT)} UNION ALL {_NEWEST.format("+state IN ('new', 'read', 'sent') AND NOT automatic")}
) ORDER BY {_UNSENT} DESC, at DESC, number DESC LIMIT ?2"""


def _listed(contacts: tuple[Contact, ...]) -> str:
    return ", ".join(map(str, contacts))


class Messages(Feature):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._store, self._channels, self._outbox = core.use(MessageStore), core.use(Channels), core.use(Outbox)

    @operation("message.list", Kind.READ, agents=_CHIEF)
    async def list_messages(self, channel: AnyChannel = "", limit: Limit = 50) -> list[MessageSummary]:
        """The latest email, Telegram and SMS messages, received and sent, after any that are still unsent."""
        return await self._store.summaries(_LATEST, channel, limit)

    @operation("message.search", Kind.READ, agents=_CHIEF, outside=True)
    async def search(
        self,
        q: Annotated[str, Meta(max_length=QUERY_LIMIT)],
        channel: AnyChannel = "",
        limit: Limit = 20,
        by_meaning: bool = True,
    ) -> list[MessageSummary]:
        """Search email, Telegram and SMS messages, archived ones too, by sender, subject or text."""
        scope = Scope("JOIN channel_messages ON number = hit.id", "? IN ('', channel)", [channel])
        hits = await self._store.index.search(q, scope, limit, by_meaning=by_meaning)
        clause = "JOIN (SELECT key AS place, value FROM json_each(?)) ON number = value ORDER BY place"
        found = await self._store.summaries(clause, json.dumps([hit.id for hit in hits]))
        return [replace(each, preview=hit.snippet or each.preview) for each, hit in zip(found, hits, strict=False)]

    @operation("message.get", Kind.OWNER)
    async def get(self, id: str) -> Message:
        """A message in full."""
        return await self._store.table.get(id)

    @operation("message.read", Kind.READ, agents=_CHIEF)
    async def read(self, id: str) -> str:
        """Read an email, Telegram or SMS message. Nothing is marked as read."""
        message = await self.get(id)
        facts = {
            "By": CHANNEL_NAMES[message.channel],
            "From": str(message.party) if message.state in RECEIVED else "the user",
            "To": _listed(message.to),
            "Cc": _listed(message.cc),
            "When": moment_in_words(message.at, self.core.settings.zone),
            "Subject": message.subject,
            "Attachments": ", ".join(file.name for file in message.files),
        }
        head = "".join(f"{label}: {value}\n" for label, value in facts.items() if value)
        rest = "\n[The rest is left out.]" * (len(message.text) > _READ_LIMIT)
        return f"{head}\n{message.text[:_READ_LIMIT]}{rest}"

    @operation("message.save_file", Kind.OWNER, outside=True)
    async def save_file(self, id: str, position: int, folder: str = "") -> str:
        """Save an attachment, counting from 0, by default in Downloads. Gives its path."""
        message = await self.get(id)
        if not 0 <= position < len(message.files):
            raise OmniscioError("That message has no such attachment.", "not_found")
        query = "SELECT data FROM channel_files WHERE message_id = ? AND position = ?"
        data = await self.core.db.value(query, id, position)
        return str(await asyncio.to_thread(saving.save, folder, message.files[position].name, data))

    @operation("message.archive", Kind.CHANGE, agents=_CHIEF)
    async def archive(self, ids: Ids) -> None:
        """Archive received messages. Email also moves to the Archive folder on its server."""
        async with self.core.db.transaction():
            for id in ids:
                await self._store.handle((await self._received(id)).id, "archived")

    @preview("message.archive")
    async def _preview_archive(self, ids: list[str]) -> Preview:
        rows = [(await self._received(id)).as_row() for id in ids]
        which = Detail("Which", "\n".join(map(described, rows)))
        return Preview(f"Archive {named([row.title for row in rows], 'message')}", [which])

    @operation("contact.find", Kind.READ, agents=_CHIEF)
    async def find_contact(self, name: Annotated[str, Meta(max_length=200)]) -> list[Contact]:
        """Find someone's email address by name, among the people that the user has exchanged mail with."""
        return (await self._store.correspondents.find(name))[:20]

    @operation("email.recipients", Kind.OWNER)
    async def recipients(self, typed: Line) -> list[Contact]:
        """Whom these names and addresses stand for."""
        return list(await self._store.correspondents.resolve(typed))

    @operation("message.reply_recipients", Kind.OWNER)
    async def reply_recipients(self, id: str, everyone: bool = False) -> list[Contact]:
        """Whom a reply would go to."""
        reply = await self._reply(id, "…", everyone)
        return [*reply.to, *reply.cc]

    @operation("message.reply", Kind.CHANGE, agents=_CHIEF)
    async def reply(self, id: str, text: Text, everyone: bool = False) -> MessageSummary:
        """Reply to an email in its thread, or to a Telegram or SMS message. `everyone` is reply to all."""
        async with self.core.db.transaction():
            sent = await self._queue(await self._reply(id, text, everyone))
            await self._store.handle(id, "answered")
            return sent

    @preview("message.reply")
    async def _preview_reply(self, id: str, text: str, everyone: bool) -> Preview:
        return self._card("Reply to", await self._reply(id, text, everyone))

    @operation("email.send", Kind.CHANGE, agents=_CHIEF)
    async def send_email(self, to: Line, subject: Subject, text: Text, cc: Line = "") -> MessageSummary:
        """Write a new email. `to` and `cc` are addresses or past correspondents' names, with commas between."""
        return await self._queue(await self._email(to, subject, text, cc))

    @preview("email.send")
    async def _preview_email(self, to: str, subject: str, text: str, cc: str) -> Preview:
        return self._card("Send an email to", await self._email(to, subject, text, cc))

    @operation("sms.send", Kind.CHANGE, agents=_CHIEF)
    async def send_sms(self, to: Line, text: Text) -> MessageSummary:
        """Send a text message (SMS) to a phone number with its country code."""
        return await self._queue(self._sms(to, text))

    @preview("sms.send")
    async def _preview_sms(self, to: str, text: str) -> Preview:
        return self._card("Send a text to", self._sms(to, text))

    async def _received(self, id: str) -> Message:
        if (message := await self.get(id)).state not in RECEIVED:
            raise OmniscioError("That is a message that you wrote, not one that you received.")
        return message

    def _sms(self, to: str, text: str) -> Message:
        return self._checked(Message(channel="sms", to=(Contact(addresses.phone_number(to)),), text=text))

    async def _email(self, to: str, subject: str, text: str, cc: str) -> Message:
        self._channels.get("email")
        resolve, subject = (
            self._store.correspondents.resolve,
            one_line(addresses.single_line(subject, "A subject"), 900),
        )
        return self._checked(
            Message(channel="email", to=await resolve(to), cc=await resolve(cc), subject=subject, text=text)
        )

    async def _reply(self, id: str, text: str, everyone: bool) -> Message:
        original = await self._received(id)
        thread = tuple(filter(None, (*original.thread, original.reference)))[-_MOST_REFERENCES:]
        reply = Message(channel=original.channel, to=original.reply_to or (original.party,), text=text, thread=thread)
        if original.channel == "email":
            reply.to = tuple(each for each in reply.to if addresses.is_email(each.address))
            taken = {self._channels.get("email").address.casefold(), *(each.address.casefold() for each in reply.to)}
            others = {each.address.casefold(): each for each in (*original.to, *original.cc) if everyone}
            reply.cc = tuple(each for key, each in others.items() if key not in taken and addresses.is_email(key))
            reply.subject = original.subject if re.match(r"(?i)re:", original.subject) else f"Re: {original.subject}"
        return self._checked(reply)

    def _checked(self, message: Message) -> Message:
        channel = self._channels.get(message.channel)
        if not message.to:
            raise OmniscioError("There is no address to send this to.")
        if len(message.to) + len(message.cc) > addresses.MOST_RECIPIENTS:
            raise OmniscioError(f"A message can go to {addresses.MOST_RECIPIENTS} people at most.", "too_large")
        if not message.text.strip():
            raise OmniscioError("The message is empty.")
        if text_length(message.text) > channel.longest_text:
            limit = f"{CHANNEL_NAMES[channel.id]} takes {channel.longest_text:,} characters at most."
            raise OmniscioError(f"{limit} This has {text_length(message.text):,}.", "too_large")
        return message

    async def _queue(self, message: Message) -> MessageSummary:
        queued = await self._outbox.queue(self._channels.get(message.channel), message)
        return (await self._store.summaries("WHERE id = ?", queued.id))[0]

    def _card(self, verb: str, message: Message) -> Preview:
        """Its basis is all that it shows, so that it cannot go to someone else who has since taken the name."""
        channel = self._channels.get(message.channel)
        facts = {
            "From": channel.address,
            "To": _listed(message.to),
            "Cc": _listed(message.cc),
            "Subject": message.subject,
            "Message": message.text,
        }
        return Preview(
            f"{verb} {message.to[0].name or message.to[0].address}",
            [Detail(label, value) for label, value in facts.items() if value],
            costs_money=message.channel == "sms",
            basis=(channel.account, facts),
        )
