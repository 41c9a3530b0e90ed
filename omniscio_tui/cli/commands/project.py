import sys

import click

from omniscio_tui.cli.support import json_option, place, print_json, print_rows, say, service, warn
from omniscio_tui.model.text import visible


@click.group()
def command() -> None:
    """The folders that Claude may work in."""


@command.command()
@click.argument("path")
@click.option("--trust", is_flag=True, help="Trust it, whatever it would run.")
@json_option
def add(path: str, trust: bool, as_json: bool) -> None:
    """Add a folder, or host:path. Claude starts there once it is trusted."""
    path = place(path if not path or ":" in path or path.startswith(("/", "~")) else f"./{path}")
    if runs := service().call("project.inspect", path=path)["runs"]:
        warn("\n  ".join(["In this folder Claude will use these without asking:", *map(visible, runs)]))
    trust = trust or not runs or (sys.stdin.isatty() and click.confirm("Trust it?", err=True))
    project = service().call("project.add", path=path, trust=trust)
    if not project["trusted"]:
        warn("It is not trusted, so no session can start there. Add it again with --trust if you accept these.")
    if as_json:
        print_json(project)
    else:
        say(project["id"])


@command.command("list")
@json_option
def list_projects(as_json: bool) -> None:
    """List the projects."""
    projects = service().call("project.list")
    print_rows(projects, ("id", "name", "host", "path"), as_json=as_json, empty="No projects.")


@command.command()
@click.argument("project")
def remove(project: str) -> None:
    """Take a project off the list. Its folder and chats are kept."""
    service().call("project.remove", id=place(project))
