"""Choosing an account for a session or a project."""

from __future__ import annotations

from typing import TYPE_CHECKING

from omniscio_tui.model.accounts import AccountInfo, TerminalCommand
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.ui.at_hand import find_session, is_ordinary, the_session
from omniscio_tui.ui.kit.picker import choose

if TYPE_CHECKING:
    from omniscio_tui.ui.app import Omniscio


async def open(app: Omniscio) -> None:
    await app.open_page("accounts")


async def sign_in_with(app: Omniscio, operation: str, **whose: str) -> None:
    command = await app.link.fetch(TerminalCommand, operation, **whose)
    status = app.run_in_terminal(command.argv, command.env)
    await app.link.call("payer.refresh")
    if status:  # what the CLI said is hidden behind this screen by now
        raise OmniscioError("The sign-in was not completed.")


async def _choose(app: Omniscio, title: str, current: str) -> str | None:
    async with app.moving:
        accounts = await app.link.fetch(list[AccountInfo], "account.list")
    if len(accounts) == 1:
        await app.open_page("accounts")
        return None
    return await choose(app, title, {each.id: f"{each.name} · {each.status}" for each in accounts}, current=current)


def can_for_session(app: Omniscio) -> bool:
    """A worktree's chat has a title before its first message."""
    found = find_session(app)
    return bool(found and is_ordinary(found) and not (found.host or found.claude_id))


async def for_session(app: Omniscio) -> None:
    found = the_session(app)
    if (account := await _choose(app, "Account for this session", found.account)) is not None:
        async with app.moving:  # a message that is typed ahead must come after it
            await app.link.call("session.set_account", id=found.id, account=account)


def can_for_project(app: Omniscio) -> bool:
    found = app.store.projects.get(app.selected.project_id)
    return bool(found and is_ordinary(found) and not found.host)


async def for_project(app: Omniscio) -> None:
    found = app.store.projects[app.selected.project_id]
    if (account := await _choose(app, f"Account for new sessions in {found.name}", found.account)) is not None:
        async with app.moving:
            await app.link.call("project.set_account", project=found.id, account=account)
