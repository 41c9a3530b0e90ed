"""Commands on the marked sessions, the one under the cursor, or the open chat. The launch path imports this."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from omniscio_tui.model.sessions import Project, Session
from omniscio_tui.model.text import one_line
from omniscio_tui.model.triage import DAYS_UNTIL_ERASED, MOST_AT_ONCE, PINNED, named
from omniscio_tui.ui.extensions import load
from omniscio_tui.ui.kit.part import Selected
from omniscio_tui.ui.kit.rows import RowList

if TYPE_CHECKING:
    from omniscio_tui.ui.app import Omniscio

_TITLE_IN_A_TOAST = 60


def subject(app: Omniscio) -> Selected:
    """What has the focus. A list that holds no sessions never stands for the chat that is around it or beside it."""
    if not app.screen.is_modal:
        for node in app.frame.focus_path:
            if describe := getattr(node, "selected_items", None):
                on_another_list = node is app.current_chat and isinstance(app.focused, RowList)
                return Selected() if on_another_list else describe()
    return Selected()


def sessions(app: Omniscio) -> list[Session]:
    """The subject's sessions. One that is beyond the sidebar's share is at rest, and is known only by its id."""
    known = app.store.sessions
    if (chat := app.current_chat) and chat.session:
        known = {chat.session_id: chat.session} | known
    found = (known.get(id) or Session(id=id, project_id="", title="this session") for id in subject(app).session_ids)
    return [session for session in found if session.title]


def _project(app: Omniscio) -> Project | None:
    return app.store.projects.get(chosen.project_id) if (chosen := subject(app)).is_project else None


def _any(test: Callable[[Session], object]) -> Callable[[Omniscio], bool]:
    return lambda app: any(map(test, sessions(app)))


def _named(app: Omniscio, ids: list[str]) -> str:
    titles = {id: session.title for id in ids if (session := app.store.sessions.get(id))}
    if len(ids) == 1 and not titles:
        return "1 session"
    return named([one_line(titles.get(id, ""), _TITLE_IN_A_TOAST) for id in ids])


def _unmark(app: Omniscio) -> None:
    if isinstance(app.focused, RowList):
        app.focused.go_back()


async def _leave(app: Omniscio, ids: list[str]) -> None:
    """A chat that has been put away does not stay on screen."""
    if getattr(app.frame.page, "session_id", "") in ids:
        in_sidebar = getattr(app.focused, "scope", "") == "sidebar"
        await app.open_page("inbox")
        if in_sidebar:
            app.keys.run("go.sidebar")


async def change(
    app: Omniscio, operation: str, done: str, ids: list[str] | None = None, *, leave: bool = False, **arguments: Any
) -> None:
    """Run an operation that answers with where its sessions stood, and offer to put them back. `done` has a {}."""
    ids = ids or [session.id for session in sessions(app)]
    what = _named(app, ids)
    _unmark(app)
    if leave:
        await _leave(app, ids)
    async with app.moving:
        before = await app.link.call(operation, ids=ids, **arguments)
    if operation == "session.pause":  # undoing it must also take up the work that it cut off
        undo = partial(app.link.call, "session.unpause", ids=[each["id"] for each in before])
    else:
        undo = partial(app.link.call, "session.put_back", before=before)
    app.toast(done.format(what), undo=undo if before else None)


def _snoozable(app: Omniscio) -> dict[str, str]:
    rows = {
        row.id: row.title
        for row in subject(app).rows
        # The Messages page also lists what is sent or dealt with, which is not in the inbox.
        if row.source != "session" and (row.status == "new" or not row.id.startswith("msg-"))
    }
    return {session.id: session.title for session in sessions(app) if session.hold != "archived"} | rows


def can_snooze(app: Omniscio) -> bool:
    return bool(_snoozable(app))


async def snooze(app: Omniscio, titles: dict[str, str] | None = None) -> None:
    from omniscio_tui.model.when import exact

    undoable, titles = not titles, titles or _snoozable(app)
    ids, what = list(titles), named([one_line(title, _TITLE_IN_A_TOAST) for title in titles.values()], "item")
    if until := await load("kit.when:ask_when")(app, "Snooze until", what, accept="Snooze"):
        await app.link.call("inbox.snooze", ids=ids, when=exact(until.at))
        _unmark(app)
        await _leave(app, ids)
        undo = partial(app.link.call, "inbox.unsnooze", ids=ids)
        app.toast(f"Snoozed {what} until {until.words}.", undo=undo if undoable else None)


can_unsnooze = _any(lambda session: session.snoozed_until)
can_pause = _any(lambda session: not session.hold)
can_unpause = _any(lambda session: session.hold == "paused")
can_archive = _any(lambda session: session.hold != "archived")
can_restore = _any(lambda session: session.hold == "archived")
can_unread = _any(lambda session: not session.unread)
can_read = _any(lambda session: session.unread)
can_delete = can_delete_chat = _any(bool)


async def unsnooze(app: Omniscio) -> None:
    await app.link.call("inbox.unsnooze", ids=subject(app).session_ids)


async def pause(app: Omniscio) -> None:
    await change(app, "session.pause", "Paused {}.")


async def unpause(app: Omniscio) -> None:
    ids = subject(app).session_ids
    _unmark(app)
    await app.link.call("session.unpause", ids=ids)


async def archive(app: Omniscio) -> None:
    await change(app, "session.archive", "Archived {}.", leave=True)


async def restore(app: Omniscio) -> None:
    await change(app, "session.restore", "Restored {}.")


async def delete(app: Omniscio, ids: list[str] | None = None) -> None:
    await change(app, "session.delete", f"Deleted {{}}. Erased for good in {DAYS_UNTIL_ERASED} days.", ids, leave=True)


delete_chat = delete


async def unread(app: Omniscio) -> None:
    await change(app, "session.mark_unread", "Marked {} as unread.", leave=True)


async def read(app: Omniscio) -> None:
    await change(app, "session.mark_unread", "Marked {} as read.", unread=False)


def _pinnable(app: Omniscio) -> list[Project | Session]:
    return [project] if (project := _project(app)) else [each for each in sessions(app) if each.hold != "archived"]


def can_pin(app: Omniscio) -> bool:
    return not all(each.pinned for each in _pinnable(app))


def can_unpin(app: Omniscio) -> bool:
    return any(each.pinned for each in _pinnable(app))


async def pin(app: Omniscio, pinned: bool = True) -> None:
    if project := _project(app):
        await app.link.call("project.group", ids=[project.id], group=PINNED if pinned else project.section)
    else:
        await change(app, "session.pin", "Pinned {}." if pinned else "Unpinned {}.", pinned=pinned)


unpin = partial(pin, pinned=False)


def can_rename(app: Omniscio) -> bool:
    return len(sessions(app)) == 1


async def rename(app: Omniscio) -> None:
    session = sessions(app)[0]
    if not session.project_id:
        session = await app.link.fetch(Session, "session.get", id=session.id)
    save = partial(app.link.call, "session.rename", id=session.id)
    await load("kit.form:rename")(app, "Rename the session", session.title, lambda name: save(title=name))


def can_mark_all(app: Omniscio) -> bool:
    return isinstance(rows := app.focused, RowList) and rows.check_action("mark", ())


def mark_all(app: Omniscio) -> None:
    if isinstance(rows := app.focused, RowList):
        keys = [row.key for row in rows.rows if row.value is not None and row.markable]
        rows.marks = set() if rows.marks >= (most := set(keys[:MOST_AT_ONCE])) else most
        rows.refresh()
        rows.refresh_bindings()
        if rows.marks and len(keys) > MOST_AT_ONCE:
            app.toast(f"Marked the first {MOST_AT_ONCE:,}, which is the most at one time.")


async def put_away(app: Omniscio) -> None:
    await app.open_page("put_away")
