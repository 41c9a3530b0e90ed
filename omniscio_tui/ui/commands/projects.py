"""Adding and removing projects, and starting sessions in them."""

from __future__ import annotations

import os
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from omniscio_tui.model.sessions import ASK_PROJECT, CLAUDE_PROJECT, Inspection, Project, Session, place
from omniscio_tui.model.text import visible
from omniscio_tui.ui.extensions import load
from omniscio_tui.ui.kit.rows import Row
from omniscio_tui.ui.kit.words import BULLET, KEY, MUTED, Words, joined

if TYPE_CHECKING:
    from omniscio_tui.ui.app import Omniscio


def here() -> str:
    """The folder in which the screen was started."""
    try:
        return str(Path.cwd())
    except OSError:  # the folder has been deleted
        return ""


def project_here(app: Omniscio) -> Project | None:
    path = here()
    return next((each for each in app.store.projects.values() if each.path == path and not each.host), None)


async def open_blank_chat(app: Omniscio, project_id: str) -> None:
    project = app.store.projects.get(project_id)
    if project and not project.trusted and not project.built_in:
        await _add(app, place(project.host, project.path))
        return
    where = "that belongs to no folder" if not project or project.built_in else f"in {project.name}"
    blank: Words = [("What shall we work on?", KEY), (f"\n\nA new session {where}.", MUTED)]
    opener = partial(app.link.fetch, Session, "session.blank", project_id=project_id)
    await app.frame.show(load("chat.view:ChatView")(opener=opener, blank="" if project_id == ASK_PROJECT else blank))


async def new_session(app: Omniscio) -> None:
    """In the project at hand, else in that of the folder where the screen was started."""
    if project := app.store.projects.get(app.selected.project_id) or project_here(app):
        await open_blank_chat(app, project.id)
    elif any(not project.built_in for project in app.store.projects.values()):
        await new_session_in(app)
    else:
        await open_blank_chat(app, CLAUDE_PROJECT)


async def pick_project(app: Omniscio, title: str) -> Project | None:
    """Ask for one of the projects that ordinary sessions run in."""
    from omniscio_tui.ui.kit.picker import pick

    projects = sorted(app.store.projects.values(), key=lambda each: (each.built_in, each.position))
    rows = [
        Row(
            each.id,
            [each.name, (each.host, MUTED)],
            each,
            ("For chats that belong to no folder" if each.built_in else each.path, MUTED),
        )
        for each in projects
        if each.profile == "project"
    ]
    return await pick(app, title, rows)


async def new_session_in(app: Omniscio) -> None:
    if project := await pick_project(app, "New session in…"):
        await open_blank_chat(app, project.id)


def _absolute(typed: str) -> str:
    """A folder as the service must be told it, since it was started somewhere else. `host:path` stays as it is."""
    typed = typed.strip()
    return typed if ":" in typed.partition("/")[0] else os.path.join(here(), os.path.expanduser(typed))  # noqa: PTH111, PTH118


async def add(app: Omniscio) -> None:
    from omniscio_tui.ui.kit.dialogs import prompt

    async def look(typed: str) -> str:
        path = _absolute(typed)
        return (await app.link.fetch(Inspection, "project.inspect", path=path)).path if path.startswith("/") else path

    start = here() if can_add_here(app) else ""
    typed = await prompt(
        app, "Add a project", "Which folder should Claude work in?", value=start, hint=look, accept="Next"
    )
    if typed is not None:
        await _add(app, _absolute(typed))


def can_add_here(app: Omniscio) -> bool:
    return bool(here()) and project_here(app) is None


async def add_here(app: Omniscio) -> None:
    await _add(app, here())


async def _add(app: Omniscio, path: str) -> None:
    if project := await ask_trust(app, path):
        await open_blank_chat(app, project.id)


async def ask_trust(app: Omniscio, path: str) -> Project | None:
    """Show what a folder would run. Gives its project, if the user trusts it."""
    from omniscio_tui.ui.kit.dialogs import confirm

    found = await app.link.fetch(Inspection, "project.inspect", path=path)
    runs: list[Words] = [[BULLET, visible(line)] for line in found.runs]
    warning = "Each session here runs these without asking:" if runs else "Nothing in it is set to run by itself."
    named = visible(place(found.host, found.path))
    text = joined([(named, "bold"), "Claude will be able to read its files.", joined([warning, *runs], "\n")], "\n\n")
    if not await confirm(app, "Trust this folder?", text, yes="Trust it and add it", no="Cancel"):
        return None
    project = await app.link.fetch(Project, "project.add", path=path, trust=True)
    app.store.projects[project.id] = project
    return project


def can_remove(app: Omniscio) -> bool:
    project = app.store.projects.get(app.selected.project_id)
    return project is not None and not project.built_in


async def remove(app: Omniscio) -> None:
    from omniscio_tui.ui.kit.dialogs import confirm

    project = app.store.projects[app.selected.project_id]
    text = f"{project.name} leaves the list, and its sessions are paused. Its files and chats are kept."
    if await confirm(app, "Remove this project?", text, yes="Remove", no="Keep it"):
        await app.link.call("project.remove", id=project.id)
        await app.open_page("inbox")
