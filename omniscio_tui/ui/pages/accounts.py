"""The Claude sign-ins and API keys."""

from __future__ import annotations

from typing import TYPE_CHECKING

from textual.widget import Widget

from omniscio_tui.model.accounts import Account, AccountInfo
from omniscio_tui.model.numbers import counted
from omniscio_tui.ui.commands.accounts import sign_in_with
from omniscio_tui.ui.kit.dialogs import confirm
from omniscio_tui.ui.kit.form import Field, Values, form
from omniscio_tui.ui.kit.page import ListPage, Reading, facts
from omniscio_tui.ui.kit.picker import choose
from omniscio_tui.ui.kit.rows import Row
from omniscio_tui.ui.kit.words import ACCENT, AMBER, MUTED, Words, joined
from omniscio_tui.ui.limits import limit_words

if TYPE_CHECKING:
    from omniscio_tui.ui.app import Omniscio

_KINDS = {
    "own": "Whatever plain “claude” uses on this machine",
    "sign_in": "A sign-in with Claude settings of its own",
    "key": "An API key",
}
_NEW_KINDS = {"sign_in": "Another Claude sign-in", "key": "An API key, a gateway or a local model server"}
_NAME = Field("name", "Name", help="Shown in the top bar", placeholder="Work", required=True)
_CHECK = Field("check", "Check it now", "toggle", True, "Lists its models, which costs nothing")


def _status(account: AccountInfo) -> Words:
    signed_in = "Signed in · " * (account.kind == "sign_in" and account.usable)
    return (signed_in + account.status, MUTED if account.usable else AMBER)


class AccountsPage(ListPage[AccountInfo]):
    scope = "account_list"
    title, about = "Accounts", "Who pays for Claude"
    operation, kind, topics = "account.list", AccountInfo, ("payer", "limits", "overview")
    notes = True

    def row(self, item: AccountInfo) -> Row[AccountInfo]:
        return Row(item.id or "own", [item.name, ("Default" * item.is_default, ACCENT)], item, _status(item))

    def detail(self, item: AccountInfo) -> Widget:
        zone = self.app.store.time_zone
        users = [*item.projects, *["the helpers and new projects"] * item.is_default]
        return Reading(
            facts(
                {
                    "What it is": _KINDS[item.kind],
                    "Limits": joined((limit_words(limit, zone) for limit in item.limits), "\n"),
                    "Address": item.base_url,
                    "Model": item.model,
                    "Used by": ", ".join(users) or "No project yet",
                    counted(len(item.models), "model"): "\n".join(item.models),
                }
            )
        )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action not in ("sign_in", "edit", "make_default", "remove"):
            return super().check_action(action, parameters)
        if not (account := self.current):
            return False
        return {
            "sign_in": account.kind != "key",
            "edit": account.kind == "key",
            "make_default": not account.is_default,
            "remove": account.kind != "own",
        }[action]

    async def action_add(self) -> None:
        app, added = self.app, []

        async def save(values: Values) -> None:
            added.append(await app.link.fetch(Account, f"account.add_{kind}", **values))

        if (kind := await choose(app, "Add an account", _NEW_KINDS)) == "key":
            key = Field("key", "API key", "secret", help="Leave it empty for a server that wants none")
            address = Field("base_url", "Address", help="Empty for Anthropic", placeholder="http://localhost:11434")
            await form(app, "Add an API key", [_NAME, key, address, _CHECK], save, accept="Add")
        elif kind:
            text = ("Claude's own sign-in opens next. Omniscio never sees your password or the sign-in.", MUTED)
            await form(app, "Add a sign-in", [_NAME], save, text=text, accept="Sign in")
        for account in added:
            await self.point_at(account.id)
            if account.kind == "sign_in":
                await sign_in_with(app, "sign_in.command", account=account.id)

    async def action_sign_in(self) -> None:
        if account := self.current:
            await sign_in_with(self.app, "sign_in.command", account=account.id)

    async def action_edit(self) -> None:
        if not (account := self.current):
            return
        model = Field("model", "Model", value=account.model, help="For sessions that choose none")
        if account.models:
            model.kind = "choice"
            model.choices = {
                name: name or "As in your Claude settings" for name in ("", account.model, *account.models)
            }
        fields = [
            Field("key", "New API key", "secret", help="Leave it empty to keep the one that it has"),
            model,
            _CHECK,
        ]
        await form(
            self.app,
            account.name,
            fields,
            lambda values: self.app.link.call("account.update", account=account.id, **values),
        )

    async def action_make_default(self) -> None:
        if not (account := self.current):
            return
        before = next(each for each in self.items if each.is_default)
        text = (
            f"The helpers and new projects will use {account.name}, and so will those that are now on {before.name}: "
            f"{', '.join(before.projects) or 'none'}. Sessions that have begun keep their account."
        )
        if await confirm(self.app, "Change the default account?", text, yes="Change it", no="Cancel"):
            await self.app.link.call("account.set_default", account=account.id)

    async def action_remove(self) -> None:
        if not (account := self.current):
            return
        gone = "Its key is deleted" if account.kind == "key" else "It is signed out and its Claude folder is deleted"
        text = f"{gone}. Its chats can still be read, but not continued. Its projects move to the default account."
        if await confirm(self.app, f"Remove {account.name}?", text, yes="Remove", no="Keep it"):
            await self.app.link.call("account.remove", account=account.id)


def build(app: Omniscio, select: str = "") -> AccountsPage:
    return AccountsPage("accounts", select=select)
