"""Merges the sources."""

from collections.abc import Iterable, Sequence
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from omniscio_tui.core.audience import seen_by
from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.core.operations import OWNER, Caller, Kind, Preview, operation, preview
from omniscio_tui.features.inbox.source import Source
from omniscio_tui.model.channels import CHANNEL_NAMES
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.inbox import PREVIEW_LIMIT, Detail, InboxRow
from omniscio_tui.model.text import one_line
from omniscio_tui.model.triage import MOST_AT_ONCE, named

Ids = Annotated[list[str], Meta(min_length=1, max_length=MOST_AT_ONCE)]
_MOST_ROWS = 5000


def _sees_all(caller: Caller) -> bool:
    return caller.agent in (None, "chief")


def may_see(caller: Caller, row: InboxRow) -> bool:
    return not row.private or _sees_all(caller)


def for_agents(row: InboxRow) -> InboxRow:
    """With no more content, title and preview together, than one preview's worth."""
    title = one_line(row.title, PREVIEW_LIMIT)
    room = PREVIEW_LIMIT - len(title) - len(": ")
    return replace(row, title=title, preview=one_line(row.preview, room) if room > 1 else "")


def _shortened(row: InboxRow, caller: Caller) -> InboxRow:
    row.title, row.sender = one_line(row.title, PREVIEW_LIMIT), one_line(row.sender, PREVIEW_LIMIT)
    row.preview = one_line(row.preview, PREVIEW_LIMIT)
    return row if _sees_all(caller) else for_agents(row)


def described(row: InboxRow) -> str:
    """In a line that a person would know it by."""
    return f"{row.title} ({row.sender})" if row.sender else row.title


class Inbox(Feature):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self.sources: list[Source] = []
        self.expected: set[str] = set()  # rows whose arrival is no news; notifications take them from here

    def returned_by_hand(self, ids: Iterable[str]) -> None:
        """Say that the owner asked for these sessions or rows to be in the inbox, so that they do not notify."""
        self.core.db.after_commit(lambda: self.expected.update(ids))
        self.core.bus.changed("inbox")

    async def forget_snooze(self, id: str) -> None:
        """For a row that is gone, or back early."""
        if await self.core.db.write("DELETE FROM snoozed_rows WHERE id = ? RETURNING 1", id):
            self.core.bus.changed("shelves")

    async def find(self, ids: Sequence[str], caller: Caller, also: Iterable[InboxRow] = ()) -> list[InboxRow]:
        """The rows with these ids, from the inbox or from `also`."""
        wanted = set(ids)
        rows = await self._visible(set(map(self.source_of, ids)), _MOST_ROWS, caller)
        known = {row.id: row for row in also} | {row.id: _shortened(row, caller) for row in rows if row.id in wanted}
        for id in ids:
            if id not in known:
                raise OmniscioError(f"Nothing in the inbox has the id {id[:80]!r}.", "not_found")
        return [known[id] for id in dict.fromkeys(ids)]

    def source_of(self, id: str) -> Source:
        """The source with the longest prefix that fits. A session's id has none."""
        fits = [
            (len(prefix), n) for n, each in enumerate(self.sources) for prefix in each.prefixes if id.startswith(prefix)
        ]
        return self.sources[max(fits)[1]]

    @operation("inbox.list", Kind.READ)
    async def rows(
        self, limit: Annotated[int, Meta(ge=1, le=_MOST_ROWS)] = 200, caller: Caller = OWNER
    ) -> list[InboxRow]:
        """List what is in the inbox and needs attention, newest first."""
        rows = await self._visible(self.sources, limit, caller)
        # When there are too many, what needs the owner is never the part that is left out, and mail goes first.
        kept = sorted(rows, key=lambda row: (row.counts, row.source not in CHANNEL_NAMES, row.at), reverse=True)[:limit]
        return sorted((_shortened(row, caller) for row in kept), key=lambda row: row.at, reverse=True)

    async def _visible(self, sources: Iterable[Source], limit: int, caller: Caller) -> list[InboxRow]:
        rows = [row for source in sources for row in await source.rows(limit) if may_see(caller, row)]
        if not caller.is_owner:  # a row quotes its chat, and nothing may pass from one of Chief of Staff's to the next
            unseen = f"SELECT id FROM sessions WHERE status = 'needs_you' AND NOT {seen_by(caller)}"
            closed = {id for (id,) in await self.core.db.rows(unseen)}
            rows = [row for row in rows if row.source != "session" or row.session_id not in closed]
        return rows

    @operation("inbox.count", Kind.READ)
    async def count(self) -> int:
        """How many things need the owner."""
        return sum([await source.count() for source in self.sources])

    @operation("inbox.answer", Kind.OWNER, outside=True)
    async def answer(self, id: str, allow: bool, reason: str = "") -> None:
        """Approve or reject a permission request or a pending action, by its row's id."""
        await self.source_of(id).answer(id, allow, reason)

    @operation("inbox.dismiss", Kind.OWNER, outside=True)
    async def dismiss(self, id: str) -> None:
        """Take a row out of the inbox."""
        await self.source_of(id).dismiss(id)

    @operation("inbox.clear", Kind.CHANGE, outside=True)
    async def clear(self, ids: Ids, caller: Caller = OWNER) -> None:
        """Dismiss several inbox rows. What waits for an answer cannot be dismissed."""
        for row in await self._dismissible(ids, caller):
            await self.dismiss(row.id)

    @preview("inbox.clear")
    async def _preview_clear(self, ids: list[str], caller: Caller) -> Preview:
        rows = await self._dismissible(ids, caller)
        return Preview(
            f"Dismiss {named([row.title for row in rows], 'item')} from the inbox",
            [Detail("Which", "\n".join(map(described, rows)))],
            basis=[row.at for row in rows],  # a newer reply has not been seen by anyone
        )

    async def _dismissible(self, ids: list[str], caller: Caller) -> list[InboxRow]:
        rows = await self.find(ids, caller)
        for row in rows:
            if not self.source_of(row.id).can_dismiss(row.id):
                raise OmniscioError(f"“{row.title}” needs an answer, so it cannot be dismissed.")
        return rows
