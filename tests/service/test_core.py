"""The database and the timers, when they are cancelled or storage fails."""

import asyncio
import sqlite3
from contextlib import suppress
from functools import partial

import pytest

from omniscio_tui.core.database import Database
from omniscio_tui.core.feature import Feature
from omniscio_tui.core.operations import Kind, operation
from omniscio_tui.core.timers import TimerFailed
from omniscio_tui.model.errors import OmniscioError
from tests.support.service import OUTSIDER


class Jotter(Feature):
    attempts = 0

    @operation("jot", Kind.OWNER)
    async def jot(self, size: int = 1, missing: bool = False) -> None:
        """Store something."""
        self.attempts += 1
        self.core.db.after_commit(lambda: self.core.bus.publish("jotted"))
        await self.core.db.write("INSERT INTO jottings VALUES (zeroblob(?))", size)
        if missing:
            raise OmniscioError("It is gone.", "not_found")


@pytest.fixture
async def db(service):
    service.core.use(Jotter)
    await service.core.db.write("CREATE TABLE jottings (x)")
    return service.core.db


async def test_a_cancelled_transaction_is_announced_exactly_if_it_was_stored(db):
    heard = []

    async def store(cancel_at_commit):
        async with db.transaction():
            await db.write("INSERT INTO jottings VALUES (1)")
            db.after_commit(lambda: heard.append(1))
            asyncio.get_running_loop().call_soon(asyncio.current_task().cancel)
            if not cancel_at_commit:
                await db.write("INSERT INTO jottings VALUES (2)")

    for cancel_at_commit in (False, True):
        await asyncio.wait([task := asyncio.create_task(store(cancel_at_commit))])
        assert task.cancelled()
        assert len(heard) == await db.value("SELECT count(*) FROM jottings") == cancel_at_commit


async def test_nothing_is_stored_of_a_transaction_that_a_full_disk_undid(db):
    await db.write("PRAGMA max_page_count = 1")
    with pytest.raises(sqlite3.OperationalError):
        async with db.transaction():
            await db.write("INSERT INTO jottings VALUES (1)")
            with suppress(sqlite3.OperationalError):
                await db.write("INSERT INTO jottings VALUES (zeroblob(5000000))")
            await db.write("INSERT INTO jottings VALUES (2)")
    assert await db.value("SELECT count(*) FROM jottings") == 0


async def test_a_timer_that_meets_a_full_disk_fires_once_there_is_room(service, db, clock, monkeypatch):
    monkeypatch.setattr("omniscio_tui.core.timers._STORAGE_RETRY_SECONDS", 0.01)
    await db.write("PRAGMA max_page_count = 1")
    await service.core.timers.set("big", clock.now(), "jot", size=5_000_000)
    while service.core.use(Jotter).attempts < 2 and await db.value("SELECT 1 FROM timers WHERE id = 'big'"):
        await asyncio.sleep(0)
    await db.write("PRAGMA max_page_count = 1000000")
    await service.until(lambda: "jotted" in service.events)
    assert await db.value("SELECT count(*) FROM jottings") == 1


async def test_a_timer_whose_subject_is_gone_leaves_nothing_half_done(service, db, clock):
    await service.core.timers.set("gone", clock.now() - 1, "jot", missing=True)
    await service.core.timers.set("unknown", clock.now() - 1, "no.such")
    await service.core.timers.set("last", clock.now(), "jot", size=7)
    await service.until(lambda: db.value("SELECT 1 FROM jottings WHERE length(x) = 7"))
    assert await db.value("SELECT count(*) FROM jottings") == 1
    assert [event.timer.id for event in service.events if isinstance(event, TimerFailed)] == ["unknown"]


async def test_an_approval_that_meets_a_full_disk_can_be_given_again(service, db, project):
    asked = await service.call_as(OUTSIDER, "session.new", project=project.id, prompt="x" * 1_000_000)
    await db.write("PRAGMA max_page_count = 1")
    with pytest.raises(OmniscioError, match="disk is full"):
        await service.call("pending.approve", id=asked.id)
    await db.write("PRAGMA max_page_count = 1000000")
    assert (await service.call("pending.approve", id=asked.id)).status == "done"


async def test_what_is_deleted_is_overwritten_however_sqlite_was_built(home, monkeypatch):
    class Careless(sqlite3.Connection):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            self.execute("PRAGMA secure_delete = OFF")

    monkeypatch.setattr(sqlite3, "connect", partial(sqlite3.connect, factory=Careless))
    home.create()
    db = await Database.open(home.database)
    await db.write("INSERT INTO history_folders VALUES ('Bury the xylophone')")
    await db.write("DELETE FROM history_folders WHERE id != ''")
    await db.close()
    assert b"xylophone" not in home.database.read_bytes()


async def test_no_work_starts_once_the_service_has_stopped(service):
    await service.stop()
    await asyncio.wait([late := service.core.tasks.spawn(service.core.db.value("SELECT 1"))])
    assert late.cancelled()
