"""Making bookmarks and following them."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from omniscio_tui.model.triage import Bookmark
from omniscio_tui.ui.commands.triage import sessions
from omniscio_tui.ui.extensions import load
from omniscio_tui.ui.kit.rows import Row
from omniscio_tui.ui.kit.words import MUTED

if TYPE_CHECKING:
    from omniscio_tui.ui.app import Omniscio


def row_of(bookmark: Bookmark) -> Row[Bookmark]:
    return Row(bookmark.id, [bookmark.label, ("session" if bookmark.seq is None else "message", MUTED)], bookmark)


async def follow(app: Omniscio, bookmark: Bookmark) -> None:
    await app.open_session(bookmark.session_id, bookmark.seq)


async def remove(app: Omniscio, bookmark: Bookmark) -> None:
    stored = await app.link.fetch(Bookmark, "bookmark.remove", id=bookmark.id)
    undo = partial(app.link.call, "bookmark.add", session_id=stored.session_id, seq=stored.seq, label=stored.label)
    app.toast(f"Removed the bookmark “{bookmark.label}”.", undo=undo)


def can_toggle(app: Omniscio) -> bool:
    return len(sessions(app)) == 1


async def toggle(app: Omniscio) -> None:
    entry = getattr(app.focused, "selected_entry", None)
    session_id, seq = sessions(app)[0].id, entry.seq if entry else None
    for bookmark in await app.link.fetch(list[Bookmark], "bookmark.list"):
        if (bookmark.session_id, bookmark.seq) == (session_id, seq):
            await remove(app, bookmark)
            return
    await app.link.call("bookmark.add", session_id=session_id, seq=seq)
    app.toast([f"Bookmarked this {'message' if entry else 'session'}. ", *app.keys.hint("bookmark.go")])


async def go(app: Omniscio) -> None:
    async with app.moving:
        bookmarks = await app.link.fetch(list[Bookmark], "bookmark.list")
    if not bookmarks:
        app.toast(f"No bookmarks yet. Press {app.keys.name('bookmark.toggle')} on a session or a message.")
    elif chosen := await load("kit.picker:pick")(app, "Bookmarks", list(map(row_of, bookmarks))):
        await follow(app, chosen)
