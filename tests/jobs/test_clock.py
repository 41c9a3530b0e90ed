"""The computer's clock runs ahead, and is then put right."""

import pytest

from omniscio_tui.features.jobs import Runs
from tests.support.jobs import SATURDAY
from tests.support.service import OUTSIDER

HOUR, DAY = 3600, 86400
START = SATURDAY.timestamp()  # 08:00
REPEATING = "SELECT due FROM timers WHERE operation IN ('reminder.ring', 'cron.fire', 'digest.daily')"


async def all_due_at(service, moment):
    async def there():
        return [due for (due,) in await service.core.db.rows(REPEATING)] == [moment] * 3

    await service.until(there)


@pytest.fixture
async def job(service, jobs):
    """It runs at nine each day, as do a reminder and the digest."""
    await service.call("settings.set", values={"digest_enabled": True, "digest_time": "09:00"})
    await service.call("reminder.create", text="Pills", when="at 9am", repeat="daily")
    job = await jobs.cron(schedule="0 9 * * *")
    await all_due_at(service, START + HOUR)
    return job


@pytest.mark.parametrize("while_down", [False, True])
async def test_repeats_come_back_with_the_clock(service, jobs, job, clock, while_down):
    clock.set(START + 400 * DAY)
    await all_due_at(service, START + 400 * DAY + HOUR)
    [reminder] = await service.call("reminder.list")
    await service.call("reminder.done", id=reminder.id)
    if while_down:
        await service.stop()
    clock.set(START)
    if while_down:
        await service.start()
    await all_due_at(service, START + HOUR)
    assert "Cost since Fri 1 Jan 2027" in await service.call("digest.read")
    clock.advance(HOUR)
    await all_due_at(service, START + HOUR + DAY)
    assert (await jobs.reach(job, "done", "done")).started_at == START + HOUR
    assert (await service.call("reminder.list"))[0].rang_at == START + HOUR


async def test_a_small_step_back_runs_nothing_twice(service, jobs, job, clock):
    clock.set(START + HOUR)
    await all_due_at(service, START + HOUR + DAY)
    clock.set(START)
    await service.restart()
    await service.call("reminder.create", text="Once", when="in 1h")
    clock.advance(HOUR)
    await all_due_at(service, START + HOUR + DAY)
    assert len(await jobs.runs(job)) == 1


async def test_what_was_used_while_the_clock_ran_ahead_blocks_nothing(service, jobs, clock):
    clock.advance(400 * DAY)
    await service.core.use(Runs).engine.store.charge("run", 50)
    for _ in range(60):
        await service.call_as(OUTSIDER, "inbox.count")
    clock.set(START)
    assert (await service.call_as(OUTSIDER, "run.spending")).today_usd == 0
