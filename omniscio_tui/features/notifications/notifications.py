"""Watches the inbox for rows that are new, and announces them to screens and to the desktop."""

import asyncio
import logging
import math
from collections.abc import Sequence

from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.features.inbox import Inbox, Source
from omniscio_tui.features.notifications import desktop
from omniscio_tui.features.notifications.presence import Presence
from omniscio_tui.features.notifications.settings import NotificationSettings
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.events import Changed, Signal
from omniscio_tui.model.inbox import PREVIEW_LIMIT, InboxRow
from omniscio_tui.model.text import one_line

log = logging.getLogger(__name__)
_WATCHED_ROWS = 200  # of each source
_DESKTOP_PAUSE_SECONDS = 10  # what arrives in between makes one notification
_TITLES_IN_A_SUMMARY = 3

Key = tuple[str, str, float]


def _key(row: InboxRow) -> Key:
    return row.id, row.status, row.at


def _wording(rows: Sequence[InboxRow]) -> tuple[str, str]:
    if len(rows) > 1:
        titles = ", ".join(row.title for row in rows[:_TITLES_IN_A_SUMMARY])
        return f"{len(rows)} things need you", one_line(titles + "…" * (len(rows) > _TITLES_IN_A_SUMMARY))
    row = rows[0]
    # A notification may show on a locked screen, so a private row keeps its text to itself.
    body = " · ".join(filter(None, (row.sender, "" if row.private else row.preview)))
    return one_line(row.title, PREVIEW_LIMIT) or "Omniscio", one_line(body)


class Notifications(Feature):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._inbox, self._presence = core.use(Inbox), core.use(Presence)
        self._waiting: set[Key] = set()
        self._watched_from: dict[Source, float] = {}  # older rows were out of view, so they are not news
        self._unheard: dict[Key, tuple[InboxRow, float]] = {}  # with when each came
        self._looking = asyncio.Lock()
        self._stale = False
        self._desktop: asyncio.Task[None] | None = None

    @property
    def _wants_desktop(self) -> bool:
        return self.core.settings.of(NotificationSettings).desktop_notifications

    async def opened(self) -> None:
        await self._arrivals()
        self.core.bus.subscribe(Changed, self._changed)

    def _changed(self, event: Changed) -> None:
        if event.topic == "inbox" and not self._stale:
            self._stale = True
            self.core.tasks.spawn(self._look())

    async def _arrivals(self) -> list[InboxRow]:
        expected, self._inbox.expected = self._inbox.expected, set()
        known, waiting, arrived = self._waiting, set[Key](), []
        for source in self._inbox.sources:
            rows, oldest = await source.rows(_WATCHED_ROWS), self._watched_from.get(source, -math.inf)
            self._watched_from[source] = min(row.at for row in rows) if len(rows) >= _WATCHED_ROWS else -math.inf
            waiting |= {_key(row) for row in rows if row.counts}
            arrived += [row for row in rows if row.counts and _key(row) not in known and row.at > oldest]
        self._waiting = waiting
        expected |= self._inbox.expected
        return [row for row in arrived if (row.session_id if row.source == "session" else row.id) not in expected]

    async def _look(self) -> None:
        async with self._looking:
            self._stale = False
            if not (rows := await self._arrivals()):
                return
        title, body = _wording(rows)
        chats = [row.session_id if row.source in ("session", "approval") else "" for row in rows]
        self.core.bus.publish(Signal("notifications.show", {"title": title, "body": body, "chats": chats}))
        self._unheard |= {_key(row): (row, self.core.clock.now()) for row in rows}
        if not self._desktop or self._desktop.done():
            self._desktop = self.core.tasks.spawn(self._follow_up())

    async def _follow_up(self) -> None:
        """Someone who seemed to be there may have just left: what they never came back to goes to the desktop."""
        clock, presence = self.core.clock, self._presence
        while True:
            self._unheard = {
                key: (row, at)
                for key, (row, at) in self._unheard.items()
                if key in self._waiting and at >= presence.last_input and self._wants_desktop
            }
            if not self._unheard:
                return
            if not presence.is_away:
                await clock.sleep_until(presence.away_from)
                continue
            rows, self._unheard = [row for row, _ in self._unheard.values()], {}
            pause_until = clock.now() + _DESKTOP_PAUSE_SECONDS
            await self._tell_desktop(rows)
            await clock.sleep_until(pause_until)

    async def _tell_desktop(self, rows: Sequence[InboxRow]) -> None:
        host = self.core.hosts.local
        if command := desktop.command(*_wording(rows), host.environment):
            try:
                if (done := await host.run(command, "/", timeout=10)).status:
                    log.info("The desktop took no notification: %s", one_line(done.errors))
            except OmniscioError as error:
                log.info("The desktop took no notification: %s", error.message)
