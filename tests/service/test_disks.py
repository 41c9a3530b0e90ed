"""A full disk, a read-only one and a damaged database each give a clear message and destroy nothing."""

import json
import os
import sqlite3
import subprocess
import threading
from contextlib import closing, suppress

import psutil
import pytest

from omniscio_tui.client import launcher
from omniscio_tui.client.blocking import Client
from omniscio_tui.core.migrate import find_damage
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.scripted.steps import Hold, say
from omniscio_tui.service.lifetime import Lifetime
from tests.support.control import fails
from tests.support.processes import wait_until_gone


@pytest.fixture
def disk(home):
    """A small disk of its own under the home. Ask for it before `omniscio`, which must stop first."""
    home.path.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=24m,mode=700", "tmpfs", home.path]
    if subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("may not mount a tmpfs")
    yield home.path
    subprocess.run(["umount", "--lazy", home.path], check=True)


def fill(disk):
    with suppress(OSError), (disk / "filler").open("wb", buffering=0) as filler:
        while True:
            filler.write(bytes(4096))
    return disk / "filler"


def refusal(omniscio, *arguments, **options):
    done = omniscio.run(*arguments, **options)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr
    return done.stderr


def texts(omniscio, id, role):
    return [entry["text"] for entry in omniscio.json("session", "show", id)["messages"] if entry["role"] == role]


def test_a_disk_that_fills_mid_reply_says_so_and_the_work_goes_on_once_there_is_room(disk, omniscio, model, folder):
    model.script.append(say("x" * 64, hold=(hold := Hold(after=3))))
    asked = threading.Event()
    model.responder = lambda _: asked.set()
    omniscio("settings", "set", "max_running_sessions", 1)
    omniscio("project", "add", folder)
    first, queued = (omniscio("session", "new", folder, text) for text in ("First", "Second"))
    asked.wait()
    filler = fill(disk)
    assert "disk is full" in refusal(omniscio, "session", "send", first, "-", input="y" * 100_000)
    with closing(Client.connect(omniscio.home)) as client, pytest.raises(OmniscioError, match="disk is full"):
        for number in range(10_000):  # the log of writes may have had room left
            client.call("chat.draft", id=first, text=str(number))
    hold.set()
    assert "disk is full" in refusal(omniscio, "session", "wait", first)
    checks = json.loads(omniscio.run("doctor", "--json").stdout)
    assert {check["id"]: check["result"] for check in checks}.items() >= {("Disk", "problem"), ("Database", "ok")}
    filler.unlink()
    assert omniscio.json("session", "wait", queued)["reason"] == "reply"
    assert omniscio.json("session", "wait", first)["reason"] == "interrupted"
    omniscio("session", "resume", first)
    assert omniscio.json("session", "wait", first)["reason"] == "reply"
    assert texts(omniscio, first, "user") == ["First"]
    assert not find_damage(omniscio.home.database)


@pytest.mark.parametrize("trouble", ["full", "read-only"])
def test_a_home_that_cannot_be_written_is_named_and_keeps_everything(disk, omniscio, trouble):
    omniscio("session", "wait", id := omniscio("session", "new", "Claude", "Rhubarb"))
    omniscio("stop")
    if trouble == "full":
        filler = fill(disk)
        assert "disk" in refusal(omniscio, "inbox").lower()
        filler.unlink()
    else:
        subprocess.run(["mount", "-o", "remount,ro", disk], check=True)
        assert f"{disk}: Read-only file system" in refusal(omniscio, "inbox")
        subprocess.run(["mount", "-o", "remount,rw", disk], check=True)
    assert texts(omniscio, id, "user") == ["Rhubarb"]


def test_a_backup_onto_a_full_disk_leaves_nothing_that_passes_for_one(disk, omniscio, environment, tmp_path):
    environment["OMNISCIO_HOME"] = str(tmp_path / "roomy")
    filler = fill(disk)
    assert "No backup was made" in refusal(omniscio, "backup", disk / "copy")
    assert list(disk.iterdir()) == [filler]


def damage(home, table):
    with closing(sqlite3.connect(home.database)) as database:
        query = "SELECT rootpage, page_size FROM sqlite_schema, pragma_page_size WHERE name = ?"
        page, size = database.execute(query, [table]).fetchone()
    with home.database.open("r+b") as file:
        os.pwrite(file.fileno(), b"\xff" * size, (page - 1) * size)


def stored(home):
    with closing(sqlite3.connect(home.database)) as database:
        return [database.execute(f"SELECT * FROM {table}").fetchall() for table in ("sessions", "entries", "tasks")]


def test_once_damage_is_found_nothing_more_is_stored_and_the_rest_can_be_read(omniscio, home, model, tmp_path):
    omniscio("session", "wait", id := omniscio("session", "new", "Claude", "Rhubarb"))
    omniscio("stop")
    sound = home.database.read_bytes()
    damage(home, "bookmarks")
    model.script.append(say("x" * 64, hold=(hold := Hold())))
    asked = threading.Event()
    model.responder = lambda _: asked.set()
    working = omniscio("session", "new", "Claude", "Leeks")
    asked.wait()
    [child] = psutil.Process(omniscio.service_pid).children()

    assert "database is damaged" in refusal(omniscio, "call", "bookmark.list")
    before = stored(home)
    hold.set()
    wait_until_gone(child)
    assert "database is damaged" in refusal(omniscio, "session", "wait", working)
    for _ in ("as it runs", "after a restart"):
        assert "nothing more is stored" in refusal(omniscio, "task", "add", "Weed")
        assert texts(omniscio, id, "user") == ["Rhubarb"]
        assert omniscio.json("call", "chat.open", json.dumps({"id": id}))["session"]["title"] == "Rhubarb"
        omniscio("stop")
    assert stored(home) == before

    home.database.write_bytes(sound)
    omniscio("task", "add", "Weed")


@pytest.mark.parametrize("finder", ["doctor", "backup", "start"])
async def test_damage_stops_the_writing_whoever_finds_it(service, home, tmp_path, finder):
    await service.stop()
    damage(home, "projects" if finder == "start" else "drafts")
    await service.start()
    if finder == "doctor":
        assert {check.id: check.result for check in await service.call("doctor")}["Database"] == "problem"
    elif finder == "backup":
        with fails("conflict", "No backup was made"):
            await service.call("backup", path=str(tmp_path / "copy"))
        assert not list(tmp_path.glob("copy*"))
    with fails("unavailable", "nothing more is stored"):
        await service.call("task.create", text="Weed")
    [notice] = service.core.use(Lifetime).greet(launcher.hello(screen=True)).notices
    assert "database is damaged" in notice
