"""Every operation, through every door that an agent has. New operations are covered without a change here."""

import asyncio
import json
import sqlite3
import sys
from contextlib import asynccontextmanager, closing, suppress
from typing import get_args

import pytest

from omniscio_tui.claude.toolbox import answer_mcp
from omniscio_tui.core import pending, registry
from omniscio_tui.core.operations import Agent, Caller, Kind, Operation
from omniscio_tui.core.routes import default_path, path_field, route_of
from omniscio_tui.features.helpers.tools import any_operation_tool
from omniscio_tui.features.inbox import Notices
from omniscio_tui.features.sessions import Sessions
from omniscio_tui.model.catalog import FEATURES
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.wire import LINE_LIMIT
from tests.conftest import API_KEY
from tests.support.control import api_client

# The only things that an outside agent or a help chat can do without asking: keys, and pointing at the screen.
AT_ONCE = ("keys.set", "ui.")
SECRET = "a-stored-secret-that-no-agent-may-see"
PLAUSIBLE = {
    "values": {"theme": "light"},
    "when": "in 3 hours",
    "at": "in 3 hours",
    "schedule": "0 9 * * 1",
    "time_zone": "UTC",
    "event": "failed",
}
RELAY = """
import socket, sys
with socket.socket(socket.AF_UNIX) as door:
    door.connect(sys.argv[1])
    answers = door.makefile()
    for line in sys.stdin:
        door.sendall(line.encode())
        print(answers.readline(), end="", flush=True)
"""


def made_up(schema, definitions, name, known):
    """A value that fits a schema, using what is known by a field's name."""
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]]
    if "anyOf" in schema:
        return made_up(schema["anyOf"][0], definitions, name, known)
    if "enum" in schema:
        return known.get(name, schema["enum"][0])
    if schema.get("type") == "array":
        return [made_up(schema.get("items") or {}, definitions, name.removesuffix("s"), known)]
    if "properties" in schema:
        wanted = [each for each in schema["properties"] if each in (*schema["required"], "name")]
        return {each: made_up(schema["properties"][each], definitions, each, known) for each in wanted}
    plain = {"boolean": True, "object": {}, "integer": schema.get("minimum", 1), "number": schema.get("minimum", 1)}
    return known.get(name, plain.get(schema.get("type"), "Water the tomatoes"))


def attempts(operation, project, ids, **chosen):
    """Inputs for it: one with each kind of id, since only it knows which it takes."""
    schema = operation.input_schema
    known = PLAUSIBLE | chosen | {"project": project.id, "project_id": project.id, "session_id": ids[0]}
    inputs = [made_up(schema, schema.get("$defs"), "", known | {"id": id}) for id in ids]
    return list({json.dumps(each): each for each in inputs}.values())


async def one_of_each(service, project, ids):
    """Have the owner create a job, a note and so on, so that there is something to edit and delete."""
    made = []
    for operation in service.core.registry:
        if operation.name.endswith(".create") and operation.agents:
            with suppress(OmniscioError):
                made.append(
                    await service.call(operation.name, **attempts(operation, project, ids, name="Old", title="Old")[0])
                )
    return [each.id for each in made if hasattr(each, "id")]


@asynccontextmanager
async def over_http(service):
    async def call(operation, arguments):
        method, path = route_of(operation) if "outside" in operation.agents else ("POST", default_path(operation))
        rest = {name: value for name, value in arguments.items() if "{" not in path or name != path_field(operation)}
        carried = {"params" if method == "GET" else "json": rest}
        return (await api.request(method, path.format(id=arguments.get(path_field(operation))), **carried)).text

    async with api_client(service.home) as api:
        yield "outside", call


@asynccontextmanager
async def over_the_owner_socket(service):
    async def call(operation, arguments):
        relay.stdin.write(json.dumps({"id": 1, "operation": operation.name, "arguments": arguments}).encode() + b"\n")
        return (await relay.stdout.readline()).decode()

    # The service runs in this process, so the relay is under it just as a session's shell is.
    pipes = {"stdin": asyncio.subprocess.PIPE, "stdout": asyncio.subprocess.PIPE, "limit": LINE_LIMIT}
    relay = await asyncio.create_subprocess_exec(sys.executable, "-c", RELAY, service.home.socket, **pipes)
    try:
        yield "outside", call
    finally:
        relay.stdin.close()
        await relay.wait()


def by_the_tools_of(agent):
    @asynccontextmanager
    async def door(service):
        async def call(operation, arguments):
            given = {"name": "call", "arguments": {"operation": operation.name, "arguments": arguments}}
            answer = await answer_mcp(tools, {"id": 1, "method": "tools/call", "params": given})
            return answer["result"]["content"][0]["text"]

        tools = [any_operation_tool(service.core, Caller(agent, "A helper"))]
        yield agent, call

    return door


DOORS = {"http": over_http, "socket": over_the_owner_socket}
DOORS |= {agent: by_the_tools_of(agent) for agent in get_args(Agent) if agent != "outside"}


def everything_stored(home):
    """All but the pending actions themselves, and the search index, which catches up by itself."""
    with closing(sqlite3.connect(home.database)) as db:
        names = [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        kept = [name for name in names if name != "pending_actions" and "search" not in name and "_words" not in name]
        tables = {name: db.execute(f'SELECT * FROM "{name}"').fetchall() for name in kept}
    return tables | {path.name: path.read_bytes() for path in (home.settings, home.secrets, home.token)}


@pytest.mark.parametrize("door", DOORS)
async def test_no_agent_makes_a_change_or_acts_as_the_owner(service, project, model, monkeypatch, door):
    core, ran, run = service.core, [], Operation.run

    async def watched(operation, arguments, caller):
        ran.append(operation)
        return await run(operation, arguments, caller)

    for module, limits in [
        (registry, ["READS_A_MINUTE", "CHANGES_A_MINUTE"]),
        (pending, ["MOST_PENDING", "MOST_PENDING_PAID"]),
    ]:
        for limit in limits:
            monkeypatch.setattr(module, limit, 100_000)
    service.clock.set(service.clock.now())  # so that nothing falls due meanwhile
    core.secrets.set("for-this-test", SECRET)
    core.settings.save({each: True for each in (info.setting for info in FEATURES.values()) if each})
    session = await core.use(Sessions).create(project, title="Tomatoes")
    waiting = await service.call_as(Caller("outside", "Someone"), "settings.set", values={"theme": "nord"})
    ids = [session.id, project.id, waiting.id, (await core.use(Notices).post("Rain")).id]
    ids += await one_of_each(service, project, ids)
    changes_first = sorted(core.registry, key=lambda each: each.kind in (Kind.READ, Kind.IMMEDIATE))
    before = everything_stored(service.home)
    monkeypatch.setattr(Operation, "run", watched)

    async with DOORS[door](service) as (agent, call):
        for operation in changes_first:
            is_open = agent in operation.agents
            for arguments in attempts(operation, project, ids if is_open else ids[2:3]):
                answer = await call(operation, arguments)
                assert ("is not open to this agent" in answer) != is_open, (operation.name, answer)
                assert "failed unexpectedly" not in answer, (operation.name, arguments)
                assert not [secret for secret in (SECRET, API_KEY, service.home.token.read_text()) if secret in answer]
            if is_open and operation.kind is Kind.CHANGE:
                assert everything_stored(service.home) == before, operation.name

    assert [each.name for each in ran if each.kind in (Kind.CHANGE, Kind.OWNER)] == []
    assert model.requests == []
    drafted = await core.pending.table.select("WHERE id != ?", waiting.id)
    assert {action.status for action in await core.pending.table.select()} == {"pending"}
    if agent in ("outside", "ask", "chief"):
        assert {action.operation for action in drafted} >= {"settings.set", "session.new", "session.send"}


async def test_what_runs_without_asking_is_a_closed_list(service):
    at_once = [each for each in service.core.registry if each.kind is Kind.IMMEDIATE]
    opened = [each.name for each in at_once if {"outside", "ask", "page"} & set(each.agents)]
    assert "keys.set" in opened and [name for name in opened if not name.startswith(AT_ONCE)] == []
