"""Earlier prompts, the user's own editor, attachments and `!` commands."""

from __future__ import annotations

import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from omniscio_tui.model.attachments import LIMIT_MEGABYTES
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.text import one_line
from omniscio_tui.ui.kit.dialogs import prompt
from omniscio_tui.ui.kit.picker import pick
from omniscio_tui.ui.kit.rows import Row
from omniscio_tui.ui.writing.aids import Aids

if TYPE_CHECKING:
    from omniscio_tui.ui.app import Omniscio

# Through a shell, as git does it, since the variable may hold arguments.
EDIT = ["sh", "-c", 'eval "${VISUAL:-${EDITOR:-vi}}" \'"$1"\'', "sh"]


def _aids(app: Omniscio) -> Aids | None:
    return next(iter(app.current_chat.query_children(Aids)), None) if app.current_chat else None


async def history(app: Omniscio) -> None:
    if chat := app.current_chat:
        async with app.moving:  # what is typed next belongs to the search
            earlier = await app.link.fetch(list[str], "compose.history", id=chat.session_id, everywhere=True)
        rows = [Row(text, [one_line(text, 400)], text) for text in earlier]
        if not rows:
            app.toast("You have sent no prompts yet.")
        elif text := await pick(app, "Your earlier prompts", rows):
            chat.composer.insert(text)


def editor(app: Omniscio) -> None:
    if not (chat := app.current_chat):
        return
    with tempfile.TemporaryDirectory(prefix="omniscio-") as folder:
        (file := Path(folder, "message.md")).write_text(chat.draft, encoding="utf-8")
        if (status := app.run_in_terminal([*EDIT, str(file)])) or not file.exists():
            raise OmniscioError(f"Your editor ended with status {status}, so the message is as it was.")
        chat.composer.action_select_all()
        chat.composer.insert(file.read_text(encoding="utf-8-sig", errors="replace").removesuffix("\n"))


async def attach(app: Omniscio) -> None:
    if aids := _aids(app):
        text = f"The path of a PNG, JPEG, GIF, WebP or PDF file of up to {LIMIT_MEGABYTES} MB."
        typed = await prompt(
            app, "Attach a file", text, hint=lambda typed: ", ".join(aids.find(typed)), accept="Attach"
        )
        if typed:
            await aids.attach(aids.find(typed))


def can_detach(app: Omniscio) -> bool:
    return bool((aids := _aids(app)) and aids.attachments)


async def detach(app: Omniscio) -> None:
    if aids := _aids(app):
        await aids.detach()


def can_stop_shell(app: Omniscio) -> bool:
    return bool((aids := _aids(app)) and aids.shell_is_running and not app.screen.selections)


async def stop_shell(app: Omniscio) -> None:
    if chat := app.current_chat:
        await app.link.call("shell.stop", id=chat.session_id)
