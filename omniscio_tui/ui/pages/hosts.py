"""The remote hosts that projects live on."""

from __future__ import annotations

from typing import TYPE_CHECKING

from textual.widget import Widget

from omniscio_tui.model.accounts import HostInfo
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.numbers import counted
from omniscio_tui.ui.commands.accounts import sign_in_with
from omniscio_tui.ui.commands.remote import add_project
from omniscio_tui.ui.kit.dialogs import prompt, tell
from omniscio_tui.ui.kit.page import ListPage, Reading, facts
from omniscio_tui.ui.kit.rows import Row
from omniscio_tui.ui.kit.words import GOOD, MUTED

if TYPE_CHECKING:
    from omniscio_tui.ui.app import Omniscio


def _a_cap(typed: str) -> str:
    if not (typed.strip().isdecimal() and len(typed) < 9 and 1 <= int(typed) <= 100):
        raise OmniscioError("Give a number from 1 to 100.")
    return ""


class HostsPage(ListPage[HostInfo]):
    scope = "host_list"
    title, about = "Remote hosts", "Machines that run your sessions"
    operation, kind, topics = "host.list", HostInfo, ("hosts", "overview")
    empty, empty_action = "No project lives on another machine yet.", "host_list.add"
    row_actions = ("check", "cap", "sign_in")

    def row(self, item: HostInfo) -> Row[HostInfo]:
        return Row(item.id, [item.id, ("● Connected", GOOD) if item.connected else ("Not connected", MUTED)], item)

    def detail(self, item: HostInfo) -> Widget:
        return Reading(
            facts(
                {
                    counted(len(item.folders), "project"): "\n".join(item.folders),
                    "Sessions working at once": f"Up to {item.cap}",
                    "Connection": "Open, and shared by all its sessions" if item.connected else "Opens when needed",
                }
            )
        )

    async def action_add(self) -> None:
        await add_project(self.app, self.current.id if self.current else "")

    async def action_check(self) -> None:
        if host := self.current:
            self.app.toast(f"Checking {host.id}…")
            await tell(self.app, f"{host.id} answers", await self.app.link.fetch(str, "host.check", host=host.id))

    async def action_cap(self) -> None:
        if host := self.current:
            text = "Further sessions on this host wait in a queue."
            title = f"Sessions working at once on {host.id}"
            if typed := await prompt(self.app, title, text, value=str(host.cap), hint=_a_cap, accept="Save"):
                await self.app.link.call("host.set_cap", host=host.id, sessions=int(typed))

    async def action_sign_in(self) -> None:
        if host := self.current:
            await sign_in_with(self.app, "host.sign_in_command", host=host.id)


def build(app: Omniscio, select: str = "") -> HostsPage:
    return HostsPage("hosts", select=select)
