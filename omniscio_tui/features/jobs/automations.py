"""Jobs that run when something happens."""

from functools import partial

import msgspec
from msgspec.structs import replace

from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.core.operations import Kind, Preview, operation, preview
from omniscio_tui.core.table import new_id
from omniscio_tui.features.arrivals import Arrivals, Arrived
from omniscio_tui.features.jobs import causes
from omniscio_tui.features.jobs.events import SessionEvent
from omniscio_tui.features.jobs.jobs import Jobs, edited
from omniscio_tui.features.jobs.runs import Runs
from omniscio_tui.features.sessions import Sessions
from omniscio_tui.model.channels import CHANNEL_NAMES
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.jobs import EVENTS, Effect, Job, Name, Trigger
from omniscio_tui.model.sessions import Options, Session
from omniscio_tui.model.text import one_line, quote

MOST_QUEUED = 50
QUOTED_LIMIT = 100_000
_SOURCES = (*CHANNEL_NAMES, "approval", "notice", "channel")  # the last is for notices of a channel's trouble
_NO_ALLOWANCE = Options()
_HAPPENED = {"finished": "finished", "failed": "failed", "needs_you": "needs you"}


def _matches(trigger: Trigger, item: Arrived, project_id: str, words: str) -> bool:
    return (
        trigger.project in ("", project_id)
        and trigger.source.casefold() in ("", item.source.casefold())
        and trigger.sender.casefold() in item.sender.casefold()
        and trigger.contains.casefold() in words
    )


class Automations(Feature):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._jobs, self._store, self._sessions = core.use(Jobs), core.use(Runs).engine.store, core.use(Sessions)
        core.use(Runs).follower.listeners.append(self._session_event)
        core.use(Arrivals).followers.append(self._keep)
        self._is_open = False  # no run may begin before those that a restart cut off are dealt with

    async def opened(self) -> None:
        async with self.core.db.transaction():
            self._is_open = True
            for (serial,) in await self.core.db.rows("SELECT serial FROM arrivals ORDER BY serial"):
                self._take_soon(serial)

    async def _keep(self, item: Arrived) -> None:
        if await self._listening("inbox"):
            insert = "INSERT INTO arrivals (item) VALUES (?) RETURNING serial"
            [(serial,)] = await self.core.db.write(insert, msgspec.json.encode(item))
            if self._is_open:
                self._take_soon(serial)

    def _take_soon(self, serial: int) -> None:
        take = partial(self._take, serial)
        self.core.db.after_commit(lambda: self.core.tasks.spawn(self._sessions.parts.insist(take)))

    async def _take(self, serial: int) -> None:
        """Its runs are stored in the transaction that forgets it, so it sets them off exactly once."""
        for (item,) in await self.core.db.write("DELETE FROM arrivals WHERE serial = ? RETURNING item", serial):
            await self._arrived(msgspec.json.decode(item, type=Arrived))

    async def _listening(self, event: str) -> list[Job]:
        return await self._store.jobs.select("""WHERE enabled AND json_extract("trigger", '$.event') = ?""", event)

    async def _listed(self, id: str) -> Session | None:
        """Hidden and private sessions trigger nothing."""
        return await self._sessions.store.shown.first("WHERE id = ? AND visibility = 'listed'", id)

    async def _session_event(self, event: SessionEvent) -> None:
        if not ((jobs := await self._listening(event.event)) and (session := await self._listed(event.session.id))):
            return
        if not self._sessions.parts.is_helper(session):
            item = Arrived(id=session.id, source="session", sender="", title=session.title, text=event.text)
            reason = f"The session “{one_line(session.title, 60)}” {_HAPPENED[event.event]}"
            await self._set_off(jobs, item, reason, event.causes, session.project_id)

    async def _arrived(self, item: Arrived) -> None:
        jobs = await self._listening("inbox")
        session = await self._listed(item.session_id) if item.session_id else None
        if session or not item.session_id:
            reason = f"“{one_line(item.title, 60)}” arrived from {one_line(item.sender, 40) or item.source}"
            await self._set_off(jobs, item, reason, await causes.of_item(self.core, item, session))

    async def _set_off(
        self, jobs: list[Job], item: Arrived, reason: str, behind: list[str], project_id: str = ""
    ) -> None:
        cause, words = behind[0] if behind else new_id("event-"), f"{item.title}\n{item.text}".casefold()
        sender = f"From: {item.sender}\n" if item.sender else ""
        context = quote(
            f"the {item.source} that set off this automation",
            f"{sender}Title: {item.title}\n\n{item.text}"[:QUOTED_LIMIT],
        )
        already = f"WHERE +job_id = ? AND cause IN ({', '.join('?' * len(behind))})"
        for found in jobs:
            if not (found.trigger and _matches(found.trigger, item, project_id, words)):
                continue
            async with self.core.db.transaction():
                job = await self._store.jobs.first("WHERE id = ? AND enabled", found.id)
                if job and not (behind and await self._store.runs.count(already, job.id, *behind)):
                    full = len(await self._store.open_runs(job.id)) > MOST_QUEUED
                    skip = f"{MOST_QUEUED} runs were already waiting their turn." if full else ""
                    await self._jobs.fire(job, reason, context=context, cause=cause, skip=skip)

    async def _worded(self, job: Job) -> Job:
        assert job.trigger
        trigger, words = job.trigger, [EVENTS[job.trigger.event]]
        if trigger.project if trigger.event == "inbox" else trigger.source or trigger.sender:
            raise OmniscioError("A project filters sessions, and a source or a sender filters inbox items.")
        if trigger.source.casefold() not in ("", *_SOURCES):
            raise OmniscioError(f"“{one_line(trigger.source, 40)}” is not a source. There are: {', '.join(_SOURCES)}.")
        if trigger.project:
            project = await self._sessions.project(trigger.project)
            trigger = replace(trigger, project=project.id)
            words.append(f"in {project.name}")
        filters = {"by": trigger.source, "from": trigger.sender, "containing": trigger.contains}
        words += [f"{word} “{value}”" for word, value in filters.items() if value]
        return replace(job, trigger=trigger, when=" ".join(words))

    async def _new(self, name: str, trigger: Trigger, effect: Effect, allowance: Options) -> Job:
        job = Job(id="", kind="automation", name=name, trigger=trigger, effect=effect, allowance=allowance)
        return await self._worded(job)

    @operation("automation.create", Kind.CHANGE)
    async def create(self, name: Name, trigger: Trigger, effect: Effect, allowance: Options = _NO_ALLOWANCE) -> Job:
        """Make an automation, a rule: when a session finishes, fails or needs you, or an inbox item matches a filter,
        then post to the inbox, start or message a session, or run a recipe or a command.
        """
        return await self._jobs.save(await self._new(name, trigger, effect, allowance))

    @preview("automation.create")
    async def _preview_create(self, name: str, trigger: Trigger, effect: Effect, allowance: Options) -> Preview:
        return await self._jobs.card("Create", await self._new(name, trigger, effect, allowance))

    @operation("automation.update", Kind.CHANGE)
    async def update(
        self,
        id: str,
        name: Name | None = None,
        trigger: Trigger | None = None,
        effect: Effect | None = None,
        allowance: Options | None = None,
    ) -> Job:
        """Edit an automation. What is left out stays as it is."""
        async with self.core.db.transaction():
            job = await self._store.job(id, "automation")
            job = edited(job, name=name, trigger=trigger, effect=effect, allowance=allowance)
            return await self._jobs.save(await self._worded(job))

    @preview("automation.update")
    async def _preview_update(
        self, id: str, name: str | None, trigger: Trigger | None, effect: Effect | None, allowance: Options | None
    ) -> Preview:
        before = await self._store.job(id, "automation")
        job = edited(before, name=name, trigger=trigger, effect=effect, allowance=allowance)
        return await self._jobs.card("Change", await self._worded(job), before)
