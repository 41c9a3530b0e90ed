"""Puts a service together."""

import asyncio
import os
import sqlite3
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from importlib import import_module
from pkgutil import iter_modules

import msgspec

from omniscio_tui import features
from omniscio_tui.core.clock import Clock
from omniscio_tui.core.database import Database, is_damage
from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.core.migrate import RESTORE
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.home import Home, write_private
from omniscio_tui.service.control import ControlApi
from omniscio_tui.service.lifetime import Lifetime
from omniscio_tui.service.owner_socket import owner_socket


def feature_classes() -> list[type[Feature]]:
    modules = [import_module(f"{features.__name__}.{found.name}") for found in iter_modules(features.__path__)]
    members = [member for module in modules for member in vars(module).values() if isinstance(member, type)]
    exported = [member for member in members if issubclass(member, Feature) and member is not Feature]
    return [*dict.fromkeys(exported), Lifetime, ControlApi]


def _close_all(connections: list[asyncio.StreamWriter]) -> None:
    for connection in connections:
        connection.close()


async def _despite_damage(step: Callable[[], Awaitable[None]]) -> None:
    """The doors open on a damaged database too, so that what can still be read can be exported."""
    try:
        await step()
    except sqlite3.Error as error:
        if not is_damage(error):
            raise


@asynccontextmanager
async def assembled(home: Home, clock: Clock) -> AsyncIterator[Core]:
    """Every feature made and registered, and none started."""
    kinds = feature_classes()  # first: the settings model is made from the groups that they declare
    if home.token.exists() and home.database.exists() and not home.database.stat().st_size:
        # The home has been in use. SQLite would take the file for a new database, and drop its log of writes.
        problem = f"{home.database} is empty. {RESTORE} To start afresh instead, delete that file."
        raise OmniscioError(problem, "unavailable")
    home.workspaces.mkdir(exist_ok=True)
    async with AsyncExitStack() as closing:
        db = await Database.open(home.database)
        closing.push_async_callback(db.close)
        core = Core(home, db, clock)
        closing.push_async_callback(core.tasks.cancel_all)
        for kind in kinds:
            core.use(kind)
        yield core


@asynccontextmanager
async def running(home: Home, clock: Clock) -> AsyncIterator[Core]:
    """A service with its doors open. The caller holds the home's lock."""
    async with AsyncExitStack() as closing:
        connections: list[asyncio.StreamWriter] = []
        # Last of all, so that a client that sees its connection end knows that the service is gone.
        closing.callback(_close_all, connections)
        core = await closing.enter_async_context(assembled(home, clock))
        await _despite_damage(core.hosts.local.recover)
        for feature in core.features.values():
            await _despite_damage(feature.start)
            closing.push_async_callback(_despite_damage, feature.stop)
        for feature in core.features.values():
            await _despite_damage(feature.opened)
        closing.callback(core.tasks.spawn(core.timers.run()).cancel)
        info = {"pid": os.getpid(), "port": core.use(ControlApi).port}
        write_private(home.service_info, msgspec.json.encode(info).decode())
        closing.callback(home.service_info.unlink, missing_ok=True)
        await closing.enter_async_context(owner_socket(core, connections))
        yield core
