"""Notices: what the app, or something that runs by itself, has to tell the owner."""

from collections.abc import Awaitable, Callable
from typing import Any

from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.core.operations import Kind, operation
from omniscio_tui.core.table import Table, new_id
from omniscio_tui.core.timers import TimerFailed
from omniscio_tui.features.inbox.inbox import Inbox
from omniscio_tui.features.inbox.source import NOT_SNOOZED, Source
from omniscio_tui.model.inbox import InboxRow, Notice

_PREFIX = "notice-"


class Notices(Feature, Source):
    prefixes = (_PREFIX,)

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self.table = Table(core.db, "notices", Notice, "notice")
        # Called in the transaction that stores a notice, so that what they store cannot be lost.
        self.when_posted: list[Callable[[Notice], Awaitable[None]]] = []
        core.use(Inbox).sources.append(self)
        core.bus.subscribe(TimerFailed, lambda event: self.post("Something scheduled failed", event.reason))

    async def post(self, title: str, body: str = "", *, key: str = "", **fields: Any) -> Notice:
        """`fields` are Notice's. While a notice with this `key` is in the inbox, no second one is posted."""
        id = _PREFIX + key if key else new_id(_PREFIX)
        async with self.core.db.transaction():
            if posted := await self.table.first("WHERE id = ?", id):
                return posted
            notice = await self.table.insert(Notice(id=id, title=title, body=body, at=self.core.clock.now(), **fields))
            for tell in self.when_posted:
                await tell(notice)
            self.core.bus.changed("inbox")
            return notice

    async def retract(self, key: str) -> None:
        await self.dismiss(_PREFIX + key)

    @operation("notice.get", Kind.OWNER)
    async def get(self, id: str) -> Notice:
        """A notice in full."""
        return await self.table.get(id)

    @operation("notice.restore", Kind.OWNER)
    async def restore(self, notice: Notice) -> None:
        """Put back a notice that was dismissed. It is not news again."""
        if not await self.table.count("WHERE id = ?", notice.id):
            await self.table.insert(notice)
            self.core.bus.changed("inbox")

    async def rows(self, limit: int) -> list[InboxRow]:
        return [
            InboxRow(
                id=notice.id,
                source=notice.source,
                title=notice.title,
                sender=notice.sender,
                preview=notice.body,
                status="new",
                at=notice.at,
                session_id=notice.session_id,
                counts=notice.counts,
                private=notice.private,
            )
            for notice in await self.table.select(f"WHERE {NOT_SNOOZED} ORDER BY at DESC LIMIT ?", limit)
        ]

    async def count(self) -> int:
        return await self.table.count(f"WHERE counts AND {NOT_SNOOZED}")

    async def dismiss(self, id: str) -> None:
        if await self.table.delete(id):
            await self.core.use(Inbox).forget_snooze(id)
            self.core.bus.changed("inbox")
