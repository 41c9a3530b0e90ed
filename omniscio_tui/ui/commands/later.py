"""Send Later."""

from __future__ import annotations

from typing import TYPE_CHECKING

from omniscio_tui.model.chat import QueuedMessage
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.text import one_line
from omniscio_tui.model.when import When, exact
from omniscio_tui.ui.at_hand import is_ordinary
from omniscio_tui.ui.extensions import load

if TYPE_CHECKING:
    from omniscio_tui.ui.app import Omniscio


async def _ask(app: Omniscio, session_id: str, text: str) -> When | None:
    async with app.moving:  # a time that is typed ahead belongs in the dialog
        reset = await app.link.call("usage.next_reset", session_id=session_id)
    presets = {"When my usage limit resets": reset or "not known yet"}
    when: When | None = await load("kit.when:ask_when")(
        app, "Send Later", one_line(text), accept="Schedule", presets=presets
    )
    return when


def can_send(app: Omniscio) -> bool:
    return bool((chat := app.current_chat) and chat.session_id and chat.composer.display)


async def send(app: Omniscio) -> None:
    if not ((chat := app.current_chat) and (text := chat.draft).strip()):
        app.toast("Write the message first, and then choose when to send it.")
        return
    if text.startswith("!") and is_ordinary(chat.session):
        raise OmniscioError("A ! command cannot be sent later. A cron job can run it.")
    if not (when := await _ask(app, chat.session_id, text)):
        return
    extras, chat.extras = chat.extras, {}
    chat.composer.text = chat.draft.removeprefix(text)
    try:
        context = chat.context() if chat.context else ""
        await app.link.call(
            "session.send_later", id=chat.session_id, text=text, when=exact(when.at), context=context, **extras
        )
    except OmniscioError:
        chat.composer.text, chat.extras = text + chat.draft, extras
        raise
    await app.chats.save_draft(chat.session_id, chat.draft)  # an earlier save may still have been on its way
    app.toast(f"Will be sent {when.words}.")


def can_reschedule(app: Omniscio) -> bool:
    return isinstance(getattr(app.focused, "value", None), QueuedMessage)


async def reschedule(app: Omniscio) -> None:
    message = getattr(app.focused, "value", None)
    if isinstance(message, QueuedMessage) and (when := await _ask(app, message.session_id, message.text)):
        await app.link.call("queue.reschedule", id=message.id, when=exact(when.at))
