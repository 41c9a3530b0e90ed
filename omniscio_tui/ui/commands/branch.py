"""Rewinding and forking."""

from __future__ import annotations

from typing import TYPE_CHECKING

from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.numbers import counted
from omniscio_tui.model.sessions import Session
from omniscio_tui.model.text import one_line, visible
from omniscio_tui.model.workbench import Prompt, RewindPlan
from omniscio_tui.ui.at_hand import find_session, has_begun, the_session
from omniscio_tui.ui.kit.dialogs import confirm
from omniscio_tui.ui.kit.part import give_focus
from omniscio_tui.ui.kit.picker import choose, pick
from omniscio_tui.ui.kit.rows import Row
from omniscio_tui.ui.kit.times import short_time
from omniscio_tui.ui.kit.words import BULLET, MUTED, Words, joined

if TYPE_CHECKING:
    from omniscio_tui.ui.app import Omniscio

can_rewind = has_begun


def can_fork(app: Omniscio) -> bool:
    return bool((session := find_session(app)) and session.title and session.visibility != "hidden")


async def fork(app: Omniscio, seq: int | None = None) -> None:
    async with app.moving:
        copy = await app.link.fetch(Session, "session.fork", id=the_session(app).id, seq=seq)
    await app.open_session(copy.id)


async def rewind(app: Omniscio) -> None:
    async with app.moving:
        prompts = await app.link.fetch(list[Prompt], "rewind.prompts", id=the_session(app).id)
    if not prompts:
        raise OmniscioError("There is no prompt to go back to.")
    zone = app.store.time_zone
    rows = [Row(str(each.seq), [one_line(each.text), (short_time(each.at, zone), MUTED)], each) for each in prompts]
    if chosen := await pick(app, "Rewind to before…", rows):
        await _rewind_to(app, chosen.seq, chosen.text)


def can_rewind_here(app: Omniscio) -> bool:
    entry = app.current_chat.transcript.selected_entry if app.current_chat else None
    return entry is not None and entry.role == "user"


async def rewind_here(app: Omniscio) -> None:
    if app.current_chat and (entry := app.current_chat.transcript.selected_entry):
        await _rewind_to(app, entry.seq, entry.text)


def _consequences(plan: RewindPlan, way: str, folder: str) -> Words:
    parts: list[Words] = []
    if way != "files":
        parts.append(f"This removes {counted(plan.prompts, 'prompt')} and the replies from the chat, for good.")
    if way == "conversation":
        parts.append(("Files stay as they are. " + plan.why_no_files, MUTED))
    else:
        names: list[Words] = [[BULLET, visible(path.removeprefix(f"{folder}/"))] for path in plan.files]
        warning = "These files are overwritten, or deleted if they are new. Your own edits to them are lost too:"
        parts += [joined([warning, *names], "\n"), ("What shell commands changed is not undone.", MUTED)]
    return joined(parts, "\n\n")


async def _rewind_to(app: Omniscio, seq: int, text: str) -> None:
    chat, session = app.current_chat, the_session(app)
    async with app.moving:
        plan = await app.link.fetch(RewindPlan, "rewind.plan", id=session.id, seq=seq)
    files = plan.files and counted(len(plan.files), "file")
    ways = {
        "both": files and f"Rewind the conversation and {files}",
        "conversation": "Rewind the conversation only",
        "files": files and f"Restore {files} only",
        "fork": can_fork(app) and "Fork from there, keeping this session",
    }
    title = f"Before “{one_line(text, 40)}”"
    way = await choose(app, title, {key: str(label) for key, label in ways.items() if label})
    if way == "fork":
        await fork(app, seq)
    elif way and await confirm(app, title, _consequences(plan, way, session.cwd), yes="Rewind", no="Cancel"):
        restored = [] if way == "conversation" else plan.files
        async with app.moving:
            whole = await app.link.fetch(
                str, "rewind.apply", id=session.id, seq=seq, conversation=way != "files", files=restored
            )
        if way == "both":  # files alone leave a line in the chat
            app.toast(f"Rewound, and restored {files}.")
        if chat and chat.is_attached and way != "files":
            chat.composer.insert(f"\n{whole}" if chat.draft else whole)
            give_focus(chat.composer)
