"""The daily digest, made from stored facts with no model."""

import re
from collections import Counter
from datetime import datetime

from pydantic import field_validator

from omniscio_tui.core import cron
from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.core.operations import Kind, operation
from omniscio_tui.core.settings import SettingsGroup, setting
from omniscio_tui.features.agenda import TaskList
from omniscio_tui.features.channels import MessageStore, ToOwner
from omniscio_tui.features.channels.settings import PAGE, Delivery
from omniscio_tui.features.inbox import Inbox, Notices
from omniscio_tui.features.inbox.inbox import described
from omniscio_tui.features.jobs.cron_jobs import CronJobs
from omniscio_tui.model.events import SettingsChanged
from omniscio_tui.model.inbox import Notice
from omniscio_tui.model.text import one_line

_TIMER, _DAY = "digest", 24 * 3600
_LINES_IN_A_PART, _MOST_WAITING = 10, 5000
_SESSIONS = """SELECT title, (SELECT name FROM projects WHERE id = project_id), detail
    FROM shown_sessions AS s WHERE visibility = 'listed' AND updated_at >= ?1 AND {} ORDER BY updated_at DESC"""
_FINISHED = _SESSIONS.format(
    "problem = '' AND (status IN ('idle', 'archived') OR reason = 'reply')"
    " AND EXISTS (SELECT 1 FROM costs WHERE session_id = s.id AND label = 'chat' AND at >= ?1)"
)
_FAILED = _SESSIONS.format("problem != '' AND status != 'archived'")
_RUNS = "SELECT name, count(*) FROM runs WHERE ended_at >= ? AND status IN ({}) GROUP BY name"


class DigestSettings(SettingsGroup):
    digest_enabled: bool = setting(
        False, "Daily digest", "What finished, failed, waits, cost and is due, once a day.", page=PAGE, in_state=True
    )
    digest_time: str = setting("08:00", "Digest time", "In your time zone, such as 08:00.", page=PAGE, in_state=True)
    digest_channel: Delivery = setting(
        "inbox only", "Send the digest by", "It always comes to the inbox too.", page=PAGE, in_state=False
    )

    @field_validator("digest_time")
    @classmethod
    def _check_digest_time(cls, typed: str) -> str:
        if not re.fullmatch(r"([01]?[0-9]|2[0-3]):[0-5][0-9]", typed.strip()):
            raise ValueError("it must be a time on the 24-hour clock, such as 08:00")
        return typed.strip().zfill(5)


def _part(title: str, lines: list[str]) -> str:
    shown = [f"- {one_line(line, 160)}" for line in lines[:_LINES_IN_A_PART]]
    more = [f"- and {len(lines) - len(shown):,} more"] * (len(lines) > len(shown))
    return "\n".join([title, *shown, *more]) if lines else ""


class Digest(Feature):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._inbox, self._messages, self._tasks = core.use(Inbox), core.use(MessageStore), core.use(TaskList)
        self._notices, self._owner, self._jobs = core.use(Notices), core.use(ToOwner), core.use(CronJobs)
        core.timers.when_set_back["digest.daily"] = lambda _: self._set_timer()

    @property
    def _settings(self) -> DigestSettings:
        return self.core.settings.of(DigestSettings)

    async def start(self) -> None:
        await self._set_timer()
        self.core.bus.subscribe(SettingsChanged, lambda _: self._set_timer())

    async def _set_timer(self) -> None:
        timers, now = self.core.timers, self.core.clock.now()
        async with self.core.db.transaction():
            if not self._settings.digest_enabled:
                await timers.cancel(_TIMER)
            elif not await timers.table.count("WHERE id = ? AND due <= ?", _TIMER, now):  # a missed one still comes
                hour, minute = map(int, self._settings.digest_time.split(":"))
                due = cron.next_after(f"{minute} {hour} * * *", self.core.settings.zone, now)
                await timers.set(_TIMER, due, "digest.daily")

    @operation("digest.daily", Kind.OWNER)
    async def daily(self) -> None:
        """Post the digest, and start the period of the next. Its timer does this."""
        async with self.core.db.transaction():
            await self.post()
            await self.core.db.write("INSERT INTO digests VALUES (?)", self.core.clock.now())
            await self._set_timer()

    @operation("digest.now", Kind.OWNER)
    async def post(self) -> Notice:
        """Post a digest now, and send it on the chosen channel. The daily one is not affected."""
        today = datetime.fromtimestamp(self.core.clock.now(), self.core.settings.zone)
        title = f"Daily digest, {today:%a} {today.day} {today:%b}"
        async with self.core.db.transaction():
            text = await self.text()
            await self._owner.deliver(self._settings.digest_channel, title, text)
            # Private, because it names reminders and tasks.
            return await self._notices.post(title, text, source="digest", counts=False, private=True)

    @operation("digest.read", Kind.READ, agents=["chief"])
    async def text(self) -> str:
        """The daily digest as it stands now: what finished, failed, waits, cost and is due today."""
        db, now = self.core.db, self.core.clock.now()
        since = await db.value("SELECT max(at) FROM digests WHERE at <= ?", now) or now - _DAY
        finished = [f"{title} ({project})" for title, project, _ in await db.rows(_FINISHED, since)]
        failed = [f"{title} ({project}): {why}" for title, project, why in await db.rows(_FAILED, since)]
        finished += await self._runs(since, "'done'")
        failed += await self._runs(since, "'failed', 'timed_out', 'unknown'")
        cost = await db.value("SELECT total(usd) FROM costs WHERE at >= ?", since)
        due, waiting = await self._due(), await self._inbox.count()
        counts = f"{len(finished)} finished, {len(failed)} failed, {waiting:,} waiting, {len(due)} due today"
        parts = [
            f"{counts}.\nCost since {cron.moment_in_words(since, self.core.settings.zone)}: about ${cost:,.2f}.",
            _part("Failed", failed),
            _part("Waiting for you", await self._waiting()),
            _part("Due today", due),
            _part("Finished", finished),
        ]
        return "\n\n".join(filter(None, parts))

    async def _runs(self, since: float, statuses: str) -> list[str]:
        rows = await self.core.db.rows(_RUNS.format(statuses), since)
        return [f"{name} ({'a run' if count == 1 else f'{count} runs'})" for name, count in rows]

    async def _waiting(self) -> list[str]:
        """It may leave this machine, so mail and what is private are only counted."""
        sources = [source for source in self._inbox.sources if source is not self._messages]
        rows = [row for source in sources for row in await source.rows(_MOST_WAITING) if row.counts]
        unnamed = Counter({"Messages": await self._messages.count()})
        hidden = {id for (id,) in await self.core.db.rows("SELECT id FROM sessions WHERE visibility != 'listed'")}
        named = []
        for row in rows:
            if row.source != "reminder" and (row.private or row.session_id in hidden):
                unnamed["Private items"] += 1
            else:
                named.append(described(row))
        return [*(f"{what}: {count:,}" for what, count in unnamed.items() if count), *named]

    async def _due(self) -> list[str]:
        zone, agenda = self.core.settings.zone, await self._tasks.due_today()
        timed = [(each.due or 0, f"{each.text} (reminder)") for each in agenda.reminders]
        timed += [(job.at, f"{job.name} (scheduled job)") for job in await self._jobs.due_today()]
        today = f"{datetime.fromtimestamp(self.core.clock.now(), zone):%Y-%m-%d}"
        return [
            *(f"{datetime.fromtimestamp(at, zone):%H:%M} {what}" for at, what in sorted(timed)),
            *(f"{task.text} ({'overdue task' if task.due < today else 'task'})" for task in agenda.tasks),
        ]
