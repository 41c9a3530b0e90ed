"""Reminders. Each is a durable timer that rings into the inbox, and stays there until it is done."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any
from zoneinfo import ZoneInfo

from msgspec import Meta
from msgspec.structs import asdict

from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.core.operations import OWNER, Caller, Kind, Preview, operation, preview
from omniscio_tui.core.table import Table, new_id
from omniscio_tui.features.agenda import repeats
from omniscio_tui.features.agenda.entries import READERS, Limit, Text, checked_text
from omniscio_tui.features.agenda.reach import Reachability
from omniscio_tui.features.inbox import NOT_SNOOZED, Inbox, Source
from omniscio_tui.features.triage import Snoozes
from omniscio_tui.model.agenda import ListedReminder, Reminder
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.events import SettingsChanged
from omniscio_tui.model.inbox import Detail, InboxRow, permanent
from omniscio_tui.model.when import When, exact, in_words, resolve

Repeat = Annotated[str, Meta(max_length=100)]
_RINGING = f"WHERE rang_at IS NOT NULL AND {NOT_SNOOZED}"
_IN_ORDER = "ORDER BY done_at DESC NULLS FIRST, rang_at DESC, due LIMIT ?"


@dataclass(frozen=True)
class ReminderFired:
    """Published each time one rings, also after a snooze."""

    reminder: Reminder


class Reminders(Feature, Source):
    prefixes = ("rem-",)

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self.table = Table(core.db, "reminders", Reminder, "reminder")
        self._inbox, self._reach, self._snoozes = core.use(Inbox), core.use(Reachability), core.use(Snoozes)
        self._inbox.sources.append(self)
        core.timers.when_set_back["reminder.ring"] = self._follow_clock

    async def start(self) -> None:
        await self._follow_zone()
        self.core.bus.subscribe(SettingsChanged, lambda _: self._follow_zone())

    async def _follow_zone(self) -> None:
        """One that repeats keeps its time on the clock, so its next ring is neither skipped nor doubled."""
        async with self.core.db.transaction():
            zone = self.core.settings.zone
            for each in await self.table.select("WHERE schedule != '' AND zone != ?", str(zone)):
                on_the_clock = datetime.fromtimestamp(each.due or 0, ZoneInfo(each.zone))
                await self._change(each.id, due=on_the_clock.replace(tzinfo=zone).timestamp())

    async def _follow_clock(self, id: str) -> None:
        if schedule := (await self.table.get(id)).schedule:
            await self._change(id, due=repeats.next_after(schedule, self.core.settings.zone, self.core.clock.now()))

    @operation("reminder.list", Kind.READ, agents=READERS)
    async def list_reminders(self, done: bool = False, limit: Limit = 200) -> list[ListedReminder]:
        """List the reminders: those that have rung, then the soonest. With `done`, finished ones follow."""
        snoozed = {row["id"]: row["until"] for row in await self.core.db.rows("SELECT id, until FROM snoozed_rows")}
        found = await self.table.select(f"WHERE ? OR done_at IS NULL {_IN_ORDER}", done, limit)
        return [ListedReminder(**asdict(each), when=self._standing(each, snoozed.get(each.id))) for each in found]

    @operation("reminder.create", Kind.CHANGE)
    async def create(self, text: Text, when: str = "", repeat: Repeat = "", caller: Caller = OWNER) -> Reminder:
        """Set a reminder (remind me). `when` is in the user's own words, such as "at 4" or "friday 9am". To repeat it,
        `repeat` is daily, weekdays, weekly, monthly or yearly, starting at `when`, or else a cron expression.
        """
        first, schedule = self._timing(when, repeat)
        reminder = Reminder(id=new_id("rem-"), text=checked_text(text), due=None)
        async with self.core.db.transaction():
            await self.table.insert(reminder)
            await self._reach.offer_once(caller)
            return await self._move(reminder.id, first, schedule)

    @preview("reminder.create")
    async def _preview_create(self, text: str, when: str, repeat: str) -> Preview:
        return self._card(f"Set a reminder: {checked_text(text)}", when, repeat)

    @operation("reminder.update", Kind.CHANGE, agents=READERS)
    async def update(self, id: str, text: Text = "", when: str = "", repeat: Repeat | None = None) -> Reminder:
        """Reword a reminder, or move it to another time. To move one that repeats, give `repeat` too ("" for once)."""
        async with self.core.db.transaction():
            reminder = await self.table.get(id)
            if self._moves(reminder, when, repeat):
                await self._move(id, *self._timing(when, repeat or ""))
            return await self._change(id, text=checked_text(text or reminder.text))

    @preview("reminder.update")
    async def _preview_update(self, id: str, text: str, when: str, repeat: str | None) -> Preview:
        reminder = await self.table.get(id)
        title = f"Change the reminder “{reminder.text}”" + (f" to “{checked_text(text)}”" if text else "")
        return self._card(title, when, repeat or "") if self._moves(reminder, when, repeat) else Preview(title)

    @operation("reminder.snooze", Kind.CHANGE, agents=READERS)
    async def snooze(self, id: str, when: str) -> When:
        """Have a reminder that has rung ring again later."""
        await self._ringing(id)
        return await self._snoozes.snooze([id], when)

    @preview("reminder.snooze")
    async def _preview_snooze(self, id: str, when: str) -> Preview:
        until = resolve(when, self.core.clock.now(), self.core.settings.zone)
        title = f"Remind you again: {(await self._ringing(id)).text}"
        return Preview(title, [Detail("When", str(until))], arguments={"when": exact(until.at)})

    @operation("reminder.done", Kind.CHANGE, agents=READERS)
    async def dismiss(self, id: str) -> None:
        """Mark a reminder as done. One that repeats still rings at its next time."""
        async with self.core.db.transaction():
            ended = {} if (await self.table.get(id)).schedule else {"due": None, "done_at": self.core.clock.now()}
            await self._change(id, rang_at=None, **ended)

    @preview("reminder.done")
    async def _preview_done(self, id: str) -> Preview:
        reminder = await self.table.get(id)
        again = [Detail("Rings again", self._words(reminder.due))] if reminder.schedule and reminder.due else []
        return Preview(f"Mark the reminder “{reminder.text}” as done", again, basis=reminder.text)

    @operation("reminder.delete", Kind.CHANGE, agents=READERS)
    async def delete(self, id: str) -> None:
        """Cancel a reminder for good, with all of its repeats."""
        async with self.core.db.transaction():
            await self._change(id, due=None, rang_at=None)
            await self.table.delete(id)

    @preview("reminder.delete")
    async def _preview_delete(self, id: str) -> Preview:
        text = (await self.table.get(id)).text
        warning = permanent("It will not ring again.")
        return Preview(f"Delete the reminder “{text}”", [warning], basis=text)

    @operation("reminder.ring", Kind.OWNER)
    async def ring(self, id: str) -> None:
        """Ring a reminder now. However many repeats were missed, it rings once."""
        reminder, now = await self.table.get(id), self.core.clock.now()
        due = repeats.next_after(reminder.schedule, self.core.settings.zone, now) if reminder.schedule else None
        reminder = await self._change(id, rang_at=now, due=due, done_at=None)
        self.core.bus.publish(ReminderFired(reminder))

    async def woke(self, id: str) -> None:
        if reminder := await self.table.first("WHERE id = ?", id):
            self.core.bus.publish(ReminderFired(reminder))

    async def rows(self, limit: int) -> list[InboxRow]:
        return [
            InboxRow(
                id=each.id,
                source="reminder",
                title=each.text,
                sender="Reminder",
                preview=each.repeats,
                status="due",
                at=each.rang_at or 0,
                private=True,
            )
            for each in await self.table.select(f"{_RINGING} ORDER BY rang_at DESC LIMIT ?", limit)
        ]

    async def count(self) -> int:
        return await self.table.count(_RINGING)

    async def _ringing(self, id: str) -> Reminder:
        if (reminder := await self.table.get(id)).rang_at is None:
            raise OmniscioError(f"“{reminder.text}” is not ringing. Give it another time instead.", "conflict")
        return reminder

    def _moves(self, reminder: Reminder, when: str, repeat: str | None) -> bool:
        if when and reminder.schedule and repeat is None:
            raise OmniscioError("That reminder repeats. Say how it should repeat from the new time.")
        return bool(when) or repeat is not None

    def _timing(self, when: str, repeat: str) -> tuple[When, str]:
        """When it first rings, and its schedule."""
        now, zone = self.core.clock.now(), self.core.settings.zone
        # Only a cron expression holds a time of its own.
        first = resolve(when, now, zone) if when or not repeat or repeat.isalpha() else When(now, "")
        if not repeat:
            return first, ""
        schedule = repeats.schedule_for(repeat, datetime.fromtimestamp(first.at, zone))
        at = repeats.next_after(schedule, zone, max(first.at - 60, now))
        return When(at, self._words(at), first.note), schedule

    def _card(self, title: str, when: str, repeat: str) -> Preview:
        first, schedule = self._timing(when, repeat)
        details = [Detail("First" if schedule else "When", str(first))]
        details += [Detail("Repeats", repeats.in_words(schedule))] if schedule else []
        # A repeat that starts at its next time needs no date, so a Yes that comes after that time still sets it.
        is_next = schedule and self._timing("", schedule)[0].at == first.at
        return Preview(title, details, arguments={"when": "" if is_next else exact(first.at), "repeat": schedule})

    async def _move(self, id: str, first: When, schedule: str) -> Reminder:
        words = schedule and repeats.in_words(schedule)
        return await self._change(id, due=first.at, schedule=schedule, repeats=words, rang_at=None, done_at=None)

    async def _change(self, id: str, **changes: Any) -> Reminder:
        async with self.core.db.transaction():
            zone = {"zone": str(self.core.settings.zone)} if "due" in changes else {}
            reminder = await self.table.update(id, **changes, **zone)
            if not reminder.due:
                await self.core.timers.cancel(id)
            elif "due" in changes:
                await self.core.timers.set(id, reminder.due, "reminder.ring", id=id)
            if "rang_at" in changes:
                await self._inbox.forget_snooze(id)
            self.core.bus.changed("agenda")
            self.core.bus.changed("inbox")
            return reminder

    def _words(self, at: float) -> str:
        return in_words(at, self.core.clock.now(), self.core.settings.zone)

    def _standing(self, reminder: Reminder, snoozed_until: float | None) -> str:
        moments = {"snoozed until ": snoozed_until, "rang ": reminder.rang_at, "": reminder.due}
        return next((f"{state}{self._words(at)}" for state, at in moments.items() if at), "done")
