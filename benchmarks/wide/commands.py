"""The command as a door: each subcommand, from starting it until it has ended."""

import click

from benchmarks.trials import timed
from benchmarks.wide.errands import OTHER, PROJECT, SESSION, WORD
from omniscio_tui.cli.main import omniscio

_READS = """
    inbox, status, usage, questions, autostart, session list, cron list, automation list, recipe list, recipe export,
    reminder list, task list, project list, account list, host list, settings list
"""


def every_command(group=omniscio):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        yield from (f"{name} {each}" for each in every_command(command)) if isinstance(command, click.Group) else [name]


def _lines(world):
    """Each command with its arguments. It has been run by the time that the next is asked for."""
    call, name = world.call, world.name()
    yield from ((each.strip(),) for each in _READS.split(","))
    yield from [("search", WORD), ("export", SESSION), ("session show", SESSION), ("call", "state")]
    yield from [("completion", "bash"), ("skill install",), ("token rotate",), ("ask", "Hello")]
    yield from [("settings set", "theme", "light"), ("settings get", "theme"), ("settings reset", "theme")]
    yield from [("approve", world.draft()), ("reject", world.draft()), ("backup", f"{world.new_folder()}/copy")]

    yield ("import",)
    call("history.unfollow")

    for verb in ("archive", "restore", "delete", "restore", "pin", "unpin", "unread"):
        yield f"session {verb}", OTHER
    for snooze in ("snooze", "session snooze"):
        yield from [(snooze, OTHER, "in 2 days"), ("session unsnooze", OTHER)]
    yield from [("session rename", OTHER, name), ("project add", "--trust", folder := world.new_folder())]
    yield from [("session new", folder, "Hello"), ("project remove", folder)]
    id = world.new_session()
    for send in ("send", "session send"):
        yield from [(send, id, "More"), ("session wait", id)]
    yield from ((f"session {verb}", id) for verb in ("interrupt", "pause", "resume"))

    for kind, when in (("cron", "@yearly"), ("automation", "failed")):
        yield f"{kind} add", name, when, "--inbox", "Posted"
        yield from ((f"{kind} {verb}", name) for verb in ("run", "off", "on", "show", "runs", "delete"))
    id = call("recipe.create", name=name, steps=[{"prompt": "Hello", "approval": True}])["id"]
    yield "recipe import", "--replace", world.new_file("json", call("recipe.export", id=id).encode())
    yield "recipe run", name, "--project", PROJECT
    call("run.stop", id=call("run.list", of=id)[0]["id"])
    yield from ((f"recipe {verb}", name) for verb in ("off", "on", "show", "runs", "delete"))

    yield from [("reminder add", "Water", "--at", "in 2 days"), ("task add", "Water")]
    call("reminder.ring", id=(id := call("reminder.create", text="Water", when="in 2 days")["id"]))
    yield from [("reminder snooze", id, "in 2 days"), ("reminder done", id), ("reminder delete", id)]
    id = call("task.create", text="Water")["id"]
    yield from [("task done", id), ("task delete", id)]

    default = next(each["id"] for each in call("account.list") if each["is_default"])
    yield from [("account add-sign-in", name), ("account remove", name)]
    yield from [("account default", default), ("account use", default, PROJECT)]


def commands(world, operations):
    for name, *arguments in _lines(world):
        yield name, timed(world.run, *name.split(), *arguments)
