"""Making jobs, and waiting for their runs."""

import asyncio
from datetime import UTC, datetime

import pytest

from omniscio_tui.features.inbox import Notices
from omniscio_tui.model.jobs import PostToInbox

PING = PostToInbox("Ping")
SATURDAY = datetime(2027, 1, 2, 8, 0, tzinfo=UTC)


class Jobs:
    def __init__(self, service):
        self._service = service

    async def cron(self, effect=PING, schedule="* * * * *", name="Job", **more):
        return await self._service.call("cron.create", name=name, schedule=schedule, effect=effect, **more)

    async def automation(self, event, effect=PING, name="Rule", **filters):
        trigger = {"event": event, **filters}
        return await self._service.call("automation.create", name=name, trigger=trigger, effect=effect)

    async def recipe(self, *prompts, name="Recipe", **more):
        steps = [{"prompt": each} if isinstance(each, str) else each for each in prompts]
        return await self._service.call("recipe.create", name=name, steps=steps, **more)

    async def runs(self, of=None):
        """Oldest first."""
        return (await self._service.call("run.list", of=of.id if of else ""))[::-1]

    async def reach(self, of, *statuses):
        """Wait until the runs of a job or recipe have exactly these statuses. Gives the last."""

        async def there():
            runs = await self.runs(of)
            return tuple(run.status for run in runs) == statuses and runs[-1]

        return await self._service.until(there)

    async def steps(self, run):
        return (await self._service.call("run.get", id=run.id)).steps

    async def notices(self):
        return await self._service.core.use(Notices).table.select("ORDER BY rowid")

    async def heard(self, kind, count=1):
        await self._service.until(lambda: sum(isinstance(each, kind) for each in self._service.events) >= count)

    async def quiet(self):
        """Wait until nothing is due, running or on its way to an automation, to see what did not run."""
        service, calm = self._service, 0
        while calm < 2:
            await service.until(self._rests)
            heard, handling = (
                len(service.events),
                [task for task in service.core.tasks._running if follows_a_turn(task.get_coro())],
            )
            await asyncio.gather(*handling)
            if service.core.bus._stale:  # a change that is yet to be announced
                await service.until(lambda: not service.core.bus._stale)
            calm = calm + 1 if not handling and heard == len(service.events) else 0

    async def _rests(self):
        core = self._service.core
        async with core.db.transaction():
            return not await core.db.value(
                "SELECT (SELECT count(*) FROM runs WHERE status IN ('queued', 'running'))"
                " + (SELECT count(*) FROM sessions WHERE status IN ('starting', 'running'))"
                " + (SELECT count(*) FROM timers WHERE due <= ? AND (id LIKE 'job-%' OR id LIKE 'step-%'))",
                core.clock.now(),
            )


def follows_a_turn(work):
    return work.__qualname__.startswith(("Automations.", "Follower.", "Engine._halt", "Parts.insist", "Runs."))


@pytest.fixture
def jobs(service, clock):
    if clock._stopped_at is None:
        clock.set(SATURDAY)
    return Jobs(service)
