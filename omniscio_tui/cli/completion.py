"""What a shell's Tab offers for the commands' arguments. It asks a service that is running, and never starts one."""

from collections.abc import Callable
from contextlib import closing, suppress
from typing import Any

import click
from click.shell_completion import CompletionItem

from omniscio_tui.client.blocking import Client
from omniscio_tui.client.launcher import try_connect
from omniscio_tui.model.catalog import PAGES, VIEWS
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.home import Home
from omniscio_tui.model.text import one_line

_PATIENCE_SECONDS = 2
Offer = Callable[[str], list[CompletionItem]]


def _starting_with(typed: str, titles: dict[str, str]) -> list[CompletionItem]:
    return [CompletionItem(word, help=one_line(title, 60)) for word, title in titles.items() if word.startswith(typed)]


def _listed_by(operation: str, key: str = "id", title: str = "title", **arguments: Any) -> Offer:
    def offer(typed: str) -> list[CompletionItem]:
        with suppress(OmniscioError, OSError):
            if connection := try_connect(Home.locate()):
                connection.settimeout(_PATIENCE_SECONDS)
                with closing(Client(connection)) as client:  # with no greeting, which could replace the service
                    return _starting_with(typed, {row[key]: row[title] for row in client.call(operation, **arguments)})
        return []

    return offer


_sessions, _inbox_rows = _listed_by("session.list", archived=None), _listed_by("inbox.list")


def _places(typed: str) -> list[CompletionItem]:
    pages = {page.id: page.title for page in PAGES.values() if page.listed}
    views = {view.id: view.title for view in VIEWS.values()}
    return _starting_with(typed, {"ask": "Ask Omniscio"} | pages | views) + _sessions(typed)


def _folders(typed: str) -> list[CompletionItem]:
    return [CompletionItem(typed, type="dir")]


def _files(typed: str) -> list[CompletionItem]:
    return [CompletionItem(typed, type="file")]


# By command, then by the name of an argument of it or of its subcommands.
_OFFERS: dict[str, dict[str, Offer]] = {
    "approve": {"id": _inbox_rows},
    "automation": {"name": _listed_by("job.list", title="name", kind="automation")},
    "cron": {"name": _listed_by("job.list", title="name", kind="cron")},
    "export": {"id": _sessions},
    "open": {"target": _places},
    "project": {"path": _folders},
    "recipe": {"name": _listed_by("recipe.list", title="name"), "file": _files},
    "reject": {"id": _inbox_rows},
    "reminder": {"id": _listed_by("reminder.list", title="text")},
    "send": {"id": _sessions},
    "session": {"id": _sessions, "ids": _sessions, "path": _folders},
    "settings": {"name": _listed_by("settings.describe", "name")},
    "snooze": {"id": _sessions},
    "task": {"id": _listed_by("task.list", title="text")},
}


class _Offered(click.types.StringParamType):
    def __init__(self, offer: Offer) -> None:
        self._offer = offer

    def shell_complete(self, ctx: click.Context, param: click.Parameter, incomplete: str) -> list[CompletionItem]:
        return self._offer(incomplete)


def add_offers(name: str, command: click.Command) -> None:
    for each in command.commands.values() if isinstance(command, click.Group) else [command]:
        for parameter in each.params:
            is_new_name = (each.name, parameter.name) == ("add", "name")
            if not is_new_name and (offer := _OFFERS.get(name, {}).get(parameter.name or "")):
                parameter.type = _Offered(offer)
