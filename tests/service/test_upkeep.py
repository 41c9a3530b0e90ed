import json
import os
import shutil
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from omniscio_tui.client.blocking import Client
from omniscio_tui.core import migrate
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.home import Home
from omniscio_tui.scripted.steps import call
from tests.support.processes import is_alive


def test_doctor_passes_a_good_home_and_gives_remedies_for_a_bad_one(omniscio):
    assert {check["id"] for check in omniscio.json("doctor") if check["result"] == "ok"} >= {
        "Claude CLI",
        "Sign-in",
        "Database",
    }
    omniscio("stop")
    done = omniscio.run("doctor", "--json", env={"ANTHROPIC_API_KEY": None})
    [problem] = [check for check in json.loads(done.stdout) if check["result"] == "problem"]
    assert (done.returncode, problem["found"], "Sign in" in problem["remedy"]) == (1, "Not signed in", True)


def test_a_backup_under_load_is_whole_and_runs_elsewhere_beside_the_original(omniscio, home, model, tmp_path):
    model.script.append(call("Bash", command="touch made"))
    omniscio("session", "wait", id := omniscio("session", "new", "Claude", "Go"))
    [child] = psutil.Process(omniscio.service_pid).children()
    os.mkfifo(home.workspaces / "pipe")
    acknowledged, enough = [], threading.Event()

    def send():
        with closing(Client.connect(home)) as client:
            while not enough.is_set():
                (home.workspaces / "brief").write_text("x")
                acknowledged.append(client.call("session.send", id=id, text=f"m{len(acknowledged)}")["text"])
                (home.workspaces / "brief").unlink()

    with ThreadPoolExecutor() as pool:
        sending = pool.submit(send)
        try:
            omniscio("status")
            before = list(acknowledged)
            copy = omniscio("backup", tmp_path / "elsewhere" / "copy")
        finally:
            enough.set()
        sending.result()
    there = {"OMNISCIO_HOME": copy}
    try:
        chat = omniscio.json("call", "chat.open", json.dumps({"id": id}), env=there)
        queued = [message["text"] for message in chat["state"]["queued"]]
        assert before and len(queued) >= len(before) and queued == acknowledged[: len(queued)]
        assert (chat["session"]["reason"], chat["session"]["cwd"].startswith(copy)) == ("interrupted", True)
        assert is_alive(child)
        assert not migrate.find_damage(Home(Path(copy)).database)
    finally:
        omniscio("stop", env=there)


def test_a_backup_works_as_a_home(omniscio, folder, tmp_path):
    omniscio("project", "add", folder)
    omniscio("call", "settings.set", '{"values": {"max_running_sessions": 3}}')
    omniscio("session", "wait", id := omniscio("session", "new", folder, "Rhubarb"))
    backup = omniscio("backup", tmp_path / "copy")
    assert "already exists" in omniscio.run("backup", backup).stderr
    omniscio("stop")
    shutil.rmtree(omniscio.home.path)
    shutil.move(backup, omniscio.home.path)
    assert [message["text"] for message in omniscio.json("session", "show", id)["messages"]] == ["Rhubarb", "ok"]
    assert omniscio.json("call", "settings.get")["max_running_sessions"] == 3


@pytest.mark.parametrize(
    ("kind", "words"), [("damaged", "put a backup in its place"), ("emptied", "is empty"), ("newer", "newer Omniscio")]
)
def test_a_database_that_cannot_be_opened_is_named_and_left_alone(omniscio, home, kind, words):
    home.create()
    if kind == "damaged":
        home.database.write_bytes(b"garbage" * 1000)
    elif kind == "emptied":
        home.token.touch()
        home.database.touch()
    else:
        sqlite3.connect(home.database).executescript("PRAGMA user_version = 9999").connection.close()
    before = home.database.read_bytes()
    done = omniscio.run("inbox")
    assert (done.returncode, done.stderr.count("\n"), words in done.stderr) == (1, 1, True), done.stderr
    assert home.database.read_bytes() == before


def test_a_migration_is_preceded_by_a_backup_and_a_failed_one_changes_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(migrate, "MIGRATIONS", tmp_path)
    database = tmp_path / "omniscio.db"
    (tmp_path / "001_first.sql").write_text("CREATE TABLE kept (x); INSERT INTO kept VALUES (1);")
    migrate.migrate(database)
    (tmp_path / "002_broken.sql").write_text("DELETE FROM kept; SELECT * FROM missing;")
    with pytest.raises(OmniscioError, match="left as it is"):
        migrate.migrate(database)
    for path in (database, tmp_path / "omniscio.before-upgrade-1.db"):
        assert sqlite3.connect(path).execute("SELECT x, user_version FROM kept, pragma_user_version").fetchall() == [
            (1, 1)
        ]


async def test_a_full_disk_refuses_a_message_clearly_and_loses_nothing(service, project):
    session = await service.converse(project, "Before")
    await service.core.db.write("PRAGMA max_page_count = 1")  # it cannot go below the present size
    with pytest.raises(OmniscioError, match="disk is full"):
        await service.call("session.send", id=session.id, text="x" * 1_000_000)
    await service.core.db.write("PRAGMA max_page_count = 1000000")
    await service.reply(session.id, "After")
    assert await service.texts(session.id) == ["Before", "ok", "After", "ok"]
