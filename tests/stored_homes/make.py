"""Stores a small home as this version makes it: `pytest tests/stored_homes/make.py`.

Run it for a release that adds a migration, and keep the folders of earlier releases. Pytest runs it for the sake of
the fixtures, and is no part of the suite.
"""

import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from omniscio_tui.features.channels import MessageStore
from omniscio_tui.model.channels import Message
from omniscio_tui.scripted.steps import call, say
from tests.stored_homes.test_stored_homes import MADE_AT, ROOT
from tests.support.service import OUTSIDER

# What is only ever in passing, or is worked out again from something else.
MAY_BE_EMPTY = set(
    "arrivals digests company_starts history_files history_folders install mail_uids processes remote_children "
    "routing_calls search_stale search_unembedded search_vectors channel_positions usage_limits login_offer "
    "session_news".split()
)


async def work(service, model, project, folder):
    """A session with a little of everything, left waiting on a permission."""
    model.script.extend([call("TaskCreate", subject="Dig the bed", description="Dig"), say("Rhubarb likes shade.")])
    id = (await service.converse(project, "Where does rhubarb go?")).id
    await service.call("bookmark.add", session_id=id, label="The shady bed")
    await service.call("plain_speak.get", entry_id=(await service.call("chat.entries", id=id))[-1].id)
    await service.reply((await service.call("aside.open", parent_id=id)).id, "Is it a fruit?")
    await service.call("shell.run", id=id, command="echo compost")
    await service.until(lambda: service.core.db.value("SELECT count(*) FROM unshared_output"))
    await service.call("session.send_later", id=id, text="And the leeks?", when="in 3 days")
    await service.call("chat.draft", id=id, text="half a thought, café")
    (picture := folder / "plan.pdf").write_bytes(b"%PDF-1.4\n%%EOF\n")
    await service.call("attachment.keep", id=id, attachments=[await service.call("attachment.add", path=str(picture))])

    erased = await service.converse(project, "Never mind")
    await service.call("session.delete", ids=[erased.id])
    await service.call("session.erase", ids=[erased.id])
    await service.call("worktree.set_recipe", project=project.id, copy=[".env"])
    await service.call("worktree.new", project=project.id, name="trellis")
    await service.call("memory.switch", project=project.id, on=True)
    await service.call("memory.add", text="The north bed floods", project=project.id)

    await service.call("cron.create", name="Seed check", schedule="0 9 * * 1", effect={"kind": "inbox", "title": "Sow"})
    recipe = await service.call("recipe.create", name="Tidy up", steps=[{"prompt": "Tidy"}])
    await service.call("recipe.run", id=recipe.id, project=project.id)
    await service.until(lambda: service.core.db.value("SELECT count(*) FROM runs WHERE ended_at"))

    await service.settled((await service.call("ask.new", text="What is the inbox?")).id)
    await service.reply((await service.call("chief.new", text="Good morning", route=False)).id, "Good morning")
    model.script.append(call("Write", file_path=str(folder / "beds.txt"), content="leeks\n"))
    await service.converse(project, "Plant leeks")


async def organise(service):
    settings = {"theme": "light", "time_zone": "Europe/Paris", "chief_of_staff_enabled": True}
    await service.call("settings.set", values=settings | {"chief_of_staff_instructions": "Keep it short."})
    await service.call("account.add_key", name="Allotment", key="sk-ant-made-up-stored-key-2222", check=False)
    await service.call("note.create", name="Spring planting", text="Beans by the fence\n")
    await service.call("reminder.create", text="Fill the cans", when="in 2 days")
    await service.call("task.create", text="Order seed potatoes", due="friday")
    await service.call_as(OUTSIDER, "task.create", text="Buy twine")
    mail = Message(channel="email", address="committee@example.com", subject="Water is off", text="On Saturday.")
    received = await service.core.use(MessageStore).receive(mail, [("rota.txt", b"week 1")])
    await service.call("inbox.snooze", ids=[received.id], when="in 2 days")
    await service.call("digest.now")


def dump(database):
    """As SQL. Triggers come last so that loading fires none, and a search index is given as its rows."""
    kinds = dict(database.execute("SELECT name, type FROM pragma_table_list"))
    made = database.execute("SELECT name, sql FROM sqlite_schema WHERE sql NOT NULL AND name NOT LIKE 'sqlite_%'")
    made = {name: sql for name, sql in made if kinds.get(name) != "shadow"}
    for table in [name for name in made if kinds.get(name) in ("table", "virtual")]:
        yield f"{made.pop(table)};"
        columns = [f'"{name}"' for (name,) in database.execute("SELECT name FROM pragma_table_info(?)", [table])]
        columns = ["rowid"] * (kinds[table] == "virtual") + columns
        rows = database.execute(f"SELECT {', '.join(f'quote({name})' for name in columns)} FROM {table}").fetchall()
        assert rows or table in MAY_BE_EMPTY or kinds[table] == "virtual", f"Give {table} a row"
        yield from (f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join(row)});" for row in rows)
    yield from (f"{sql};" for sql in made.values())


async def test_store_a_home(service, model, clock, folder, project, tmp_path):
    clock.set(MADE_AT)
    for command in (
        "init -qb main",
        "-c user.name=Owner -c user.email=owner@example.com commit -qm Start --allow-empty",
    ):
        subprocess.run(["git", *command.split()], cwd=folder, check=True)
    await organise(service)
    await work(service, model, project, folder)
    await service.call("sessions.search", q="rhubarb")
    await service.stop()

    with closing(sqlite3.connect(service.home.database)) as database:
        (version,) = database.execute("PRAGMA user_version").fetchone()
        script = "\n".join([*dump(database), f"PRAGMA user_version = {version};\n"])
    shutil.rmtree(stored := Path(__file__).with_name(f"version-{version}"), ignore_errors=True)
    stored.mkdir()
    (stored / "omniscio.sql").write_text(script.replace(str(tmp_path), ROOT), encoding="utf-8")
    for file in (service.home.settings, service.home.secrets, *service.home.path.rglob("Spring planting.md")):
        (copy := stored / file.relative_to(service.home.path)).parent.mkdir(exist_ok=True)
        shutil.copyfile(file, copy)
