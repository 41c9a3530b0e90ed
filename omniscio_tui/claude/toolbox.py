"""Serves our own tools to a child over its control channel, so it needs no port and no token."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from omniscio_tui import __version__
from omniscio_tui.claude.credentials import Json
from omniscio_tui.model.errors import OmniscioError

SERVER_NAME = "omniscio"


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    schema: Json
    run: Callable[[Json], Awaitable[str]]

    @property
    def full_name(self) -> str:
        return f"mcp__{SERVER_NAME}__{self.name}"


async def answer_mcp(tools: Sequence[Tool], message: Json) -> Json:
    """The JSON-RPC answer to one message. The CLI wants one for notifications too."""
    parameters = message.get("params", {})
    result: Json = {}
    match message.get("method"):
        case "initialize":
            result = {
                "protocolVersion": parameters.get("protocolVersion"),
                "capabilities": {"tools": {}},
                "serverInfo": {"name": SERVER_NAME, "version": __version__},
            }
        case "tools/list":
            result = {"tools": [{"name": t.name, "description": t.description, "inputSchema": t.schema} for t in tools]}
        case "tools/call":
            result = await _call(tools, parameters.get("name"), parameters.get("arguments") or {})
    return {"jsonrpc": "2.0", "id": message.get("id", 0), "result": result}


async def _call(tools: Sequence[Tool], name: str, arguments: Json) -> Json:
    try:
        if not (tool := next((tool for tool in tools if tool.name == name), None)):
            raise OmniscioError(f"There is no tool named {name}.")
        text = await tool.run(arguments)
    except OmniscioError as error:
        return {"content": [{"type": "text", "text": error.message}], "isError": True}
    return {"content": [{"type": "text", "text": text}]}
