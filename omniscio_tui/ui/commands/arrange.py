"""Moving the sidebar's rows, by key and by drag, and grouping them."""

from typing import TypeVar

from omniscio_tui.model.sessions import Project, Session
from omniscio_tui.model.triage import PINNED, UNGROUPED
from omniscio_tui.ui.app import Omniscio
from omniscio_tui.ui.commands.triage import change
from omniscio_tui.ui.extensions import load
from omniscio_tui.ui.sidebar import Sidebar

T = TypeVar("T", bound=Project | Session)
_NEW, _RENAME, _RAISE = "\nnew", "\nrename", "\nraise"  # no group has such a name


def _sidebar(app: Omniscio) -> Sidebar:
    return app.frame.query_one(Sidebar)


def _listed(app: Omniscio, kind: type[T]) -> list[T]:
    return [row.value for row in _sidebar(app).rows if isinstance(row.value, kind)]


def _group_of(item: Project | Session) -> str:
    return PINNED if item.pinned else item.section or UNGROUPED


def _groups(app: Omniscio) -> list[str]:
    """In the sidebar's order."""
    shown = (_group_of(row.value) for row in _sidebar(app).rows if isinstance(row.value, Project | Session))
    return list(dict.fromkeys([PINNED, UNGROUPED, *shown]))


def _home_of(session: Session) -> str:
    return PINNED if session.pinned else session.section or session.project_id


def _moved(items: list[T], moved: T, onto: T) -> list[str]:
    """The ids, with `moved` where `onto` was."""
    ids = [item.id for item in items]
    place = ids.index(onto.id)
    ids = [id for id in ids if id != moved.id]
    return [*ids[:place], moved.id, *ids[place:]]


async def _place_session(app: Omniscio, moved: Session, onto: object) -> None:
    home = _home_of(onto) if isinstance(onto, Session) else onto.id if isinstance(onto, Project) else onto
    home = moved.project_id if home == UNGROUPED else home
    if home not in (moved.project_id, *_groups(app)):
        app.toast("A session stays in its own project, or goes under a group's heading.")
        return
    siblings = [each for each in _listed(app, Session) if _home_of(each) == home]
    if home != _home_of(moved):
        await app.link.call("session.group", ids=[moved.id], group="" if home == moved.project_id else home)
    if siblings:
        ids = _moved(siblings, moved, onto if isinstance(onto, Session) else siblings[0])
        await app.link.call("session.reorder", ids=ids)


async def _place_project(app: Omniscio, moved: Project, onto: object) -> None:
    if isinstance(onto, Session):
        onto = app.store.projects.get(home := _home_of(onto), home)
    projects = _listed(app, Project)
    if isinstance(onto, Project):
        await _arrange(app, _moved(projects, moved, onto), moved, _group_of(onto))
    elif isinstance(onto, str) and onto in _groups(app):
        first = next((each for each in projects if _group_of(each) == onto), moved)
        rest = [each for each in projects if each.id != moved.id or each is first]
        await _arrange(app, _moved(rest, moved, first), moved, onto)


async def _arrange(app: Omniscio, ids: list[str], moved: Project, group: str) -> None:
    await app.link.call("project.group", ids=[moved.id], group=group)
    await app.link.call("project.reorder", ids=ids)
    # Not left to the event that follows: the next key may be another move.
    app.store.projects = {each.id: each for each in await app.link.fetch(list[Project], "project.list")}
    _sidebar(app).redraw()


async def dropped(app: Omniscio, moved: Project | Session, onto: object) -> None:
    if isinstance(moved, Session):
        await _place_session(app, moved, onto)
    else:
        await _place_project(app, moved, onto)


def can_up(app: Omniscio) -> bool:
    return isinstance(_sidebar(app).value, Project | Session)


can_down = can_up


async def up(app: Omniscio, step: int = -1) -> None:
    async with app.moving:
        sidebar = _sidebar(app)
        if isinstance(moved := sidebar.value, Session):
            siblings = [each for each in _listed(app, Session) if _home_of(each) == _home_of(moved)]
            if 0 <= (place := siblings.index(moved) + step) < len(siblings):
                await _place_session(app, moved, siblings[place])
        elif isinstance(moved, Project):
            projects = _listed(app, Project)
            if 0 <= (place := projects.index(moved) + step) < len(projects):
                neighbour = projects[place]
                # At the edge of its group it crosses into the next, without passing anything there.
                onto = neighbour if _group_of(neighbour) == _group_of(moved) else moved
                await _arrange(app, _moved(projects, moved, onto), moved, _group_of(neighbour))
        sidebar.move(0)


async def down(app: Omniscio) -> None:
    await up(app, 1)


can_group = can_up


async def group(app: Omniscio) -> None:
    if not isinstance(item := _sidebar(app).value, Project | Session):
        return
    projects, own, names = _listed(app, Project), _group_of(item), _groups(app)
    is_project = isinstance(item, Project)
    choices = {name: name for name in names} | {_NEW: "New group…"}
    if not is_project:
        choices[UNGROUPED] = "None: under its project"
    if (place := names.index(own)) > names.index(UNGROUPED):
        choices[_RENAME] = f"Rename “{own}”…"
        if names[place - 1] != UNGROUPED and own in map(_group_of, projects):
            choices[_RAISE] = f"Move “{own}” above “{names[place - 1]}”"
    ids = [item.id] if is_project else app.selected.session_ids
    chosen = await load("kit.picker:choose")(app, "Move to a group", choices, current=own)
    if chosen == _RAISE:
        names.insert(place - 1, names.pop(place))
        projects.sort(key=lambda each: names.index(_group_of(each)))
        await app.link.call("project.reorder", ids=[each.id for each in projects])
    elif chosen == _RENAME:
        rename = load("kit.form:rename")
        await rename(app, "Rename the group", own, lambda name: app.link.call("group.rename", group=own, name=name))
    elif name := await load("kit.dialogs:prompt")(app, "Name the group") if chosen == _NEW else chosen:
        if is_project:
            await app.link.call("project.group", ids=ids, group=name)
        else:
            await change(app, "session.group", "Moved {}.", ids, group=name)
