"""A session's MCP servers."""

from __future__ import annotations

from typing import TYPE_CHECKING

from textual.widget import Widget

from omniscio_tui.model.numbers import counted
from omniscio_tui.model.workbench import McpServer
from omniscio_tui.ui.kit.page import Reading, facts
from omniscio_tui.ui.kit.rows import Row
from omniscio_tui.ui.kit.words import AMBER, BAD, GOOD, MUTED
from omniscio_tui.ui.session_page import SessionPage

if TYPE_CHECKING:
    from omniscio_tui.ui.app import Omniscio

_STATES = {
    "connected": ("✓ Connected", GOOD),
    "failed": ("✗ Failed", BAD),
    "needs-auth": ("! Needs a sign-in", AMBER),
    "pending": ("○ Connecting", MUTED),
    "disabled": ("Off", MUTED),
}
_LOOK_AGAIN_SECONDS = 1


class McpPage(SessionPage[McpServer]):
    scope = "mcp"
    title = "MCP servers"
    nothing = "This session has no MCP servers. Add one with “claude mcp add” in a shell, then load it here."
    empty_action = "mcp.load"

    async def look(self) -> list[McpServer]:
        servers = await self.app.link.fetch(list[McpServer], "mcp.list", id=self.subject)
        if any(server.status == "pending" for server in servers):  # the CLI does not announce the outcome
            self.set_timer(_LOOK_AGAIN_SECONDS, self.reload)
        return servers

    def row(self, item: McpServer) -> Row[McpServer]:
        return Row(item.name, [item.name, _STATES.get(item.status, item.status)], item)

    def detail(self, item: McpServer) -> Widget:
        problem = "Sign in to it with /mcp in Claude Code itself." if item.status == "needs-auth" else item.error
        tools = {counted(len(item.tools), "tool"): "\n".join(item.tools)}
        return Reading(facts({"Set in": item.scope and f"{item.scope} settings", "Problem": problem, **tools}))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("switch", "reconnect"):
            return self.current is not None and (action == "switch" or self.current.status != "disabled")
        return bool(self.subject) if action == "load" else super().check_action(action, parameters)

    async def action_load(self) -> None:
        await self.app.link.call("mcp.load", id=self.subject)
        self.app.toast("Loading this session's servers…")
        self.reload()

    async def action_switch(self) -> None:
        await self._change("on" if self.current and self.current.status == "disabled" else "off")

    async def action_reconnect(self) -> None:
        await self._change("reconnect")

    async def _change(self, to: str) -> None:
        try:
            if server := self.current:
                if to != "off":
                    self.app.toast(f"Connecting to {server.name}…")
                await self.app.link.call("mcp.change", id=self.subject, server=server.name, to=to)
        finally:
            self.reload()


def build(app: Omniscio, session_id: str = "") -> McpPage:
    return McpPage("mcp", session_id)
