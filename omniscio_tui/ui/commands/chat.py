"""A chat's commands that also work from the inbox, where its preview offers them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from omniscio_tui.ui.at_hand import find_session, the_session
from omniscio_tui.ui.status import RESUMABLE, state_of

if TYPE_CHECKING:
    from omniscio_tui.ui.app import Omniscio


def can_resume(app: Omniscio) -> bool:
    return bool((session := find_session(app)) and state_of(session) in RESUMABLE)


async def resume(app: Omniscio) -> None:
    await app.link.call("session.resume", id=the_session(app).id)
