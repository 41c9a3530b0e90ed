"""What the commands share: reaching the service, and printing."""

import sys
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import click
import msgspec

from omniscio_tui.client.blocking import Client
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.home import Home, expanded
from omniscio_tui.model.text import clean, one_line

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


@cache
def service() -> Client:
    client = Client.connect(Home.locate())
    for notice in client.welcome.notices:
        warn(notice)
    return client


def say(text: str) -> None:
    click.echo(clean(text))


def warn(text: str) -> None:
    click.echo(clean(text), err=True)


def warn_of_payer() -> None:
    """For commands that start paid work."""
    if difference := service().welcome.credentials_differ:
        warn(f"{difference} To switch, run `omniscio stop` first.")


def print_json(data: Any) -> None:
    click.echo(msgspec.json.format(msgspec.json.encode(data)))


def _cell(value: Any) -> str:
    return "yes" if value is True else one_line(str(value or ""))


def print_rows(rows: Sequence[dict[str, Any]], columns: Iterable[str], *, as_json: bool, empty: str) -> None:
    if as_json:
        print_json(rows)
    elif not rows:
        say(empty)
    else:
        names = list(columns)
        table = [[name.upper() for name in names], *([_cell(row.get(n)) for n in names] for row in rows)]
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        say("\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in table))


def place(argument: str) -> str:
    """The service has its own working folder, so a local folder is named in full. Ids and `host:path` pass as given."""
    if not argument:  # an unset shell variable must not mean this folder
        raise OmniscioError("The folder's name is empty. For this folder, give a dot.")
    path = expanded(argument)
    is_local = path.exists() or argument.startswith((".", "~")) or "/" in argument.partition(":")[0]
    if is_local:
        return in_full(path)
    if ":~" in argument:  # only the host knows its home folder
        found = service().call("project.inspect", path=argument)
        return f"{found['host']}:{found['path']}"
    return argument


def in_full(path: Path) -> str:
    try:
        return str(path.absolute())
    except FileNotFoundError as error:
        raise OmniscioError("The folder that you are in has been deleted. Go to another.") from error


def text_from(words: Iterable[str]) -> str:
    """The words as one text, or standard input for "-"."""
    text = " ".join(words)
    return sys.stdin.buffer.read().decode("utf-8-sig", "replace") if text == "-" else text
