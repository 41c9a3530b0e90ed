"""The palette, key help and a row's menu: three lists made from the action table.

Key help and the menu open on `?` and `.`, which end sentences, and Enter follows those. So that a sentence typed in
the wrong place answers nothing, key help runs no action and the menu offers none that approves.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from omniscio_tui.model.catalog import PAGES
from omniscio_tui.model.catalog.kinds import Action
from omniscio_tui.ui.app import Omniscio
from omniscio_tui.ui.commands.triage import subject
from omniscio_tui.ui.keys import key_name
from omniscio_tui.ui.kit.cells import Column
from omniscio_tui.ui.kit.picker import pick
from omniscio_tui.ui.kit.rows import Row, heading
from omniscio_tui.ui.kit.words import KEY, MUTED, Words
from omniscio_tui.ui.status import mark, state_of, wording

Choice = Row[Callable[[], object]]

# Areas and scopes whose name in the code is not the user's word for them.
_SPOKEN = {
    "account_list": "accounts",
    "arrange": "sidebar",
    "aside_panel": "aside",
    "ask_page": "ask about this page",
    "bookmark": "session",
    "branch": "session",
    "chief": "chief of staff",
    "composer": "message box",
    "control": "agents",
    "host_list": "hosts",
    "imports": "history",
    "later": "chat",
    "login": "app",
    "options": "session",
    "plain_speak": "chat",
    "preferences": "settings",
    "triage": "session",
    "writing": "chat",
}
# They apply everywhere, and so are in a row's menu only if it is what they act on.
_FOR_A_PROJECT = ("projects.new_session", "worktree.new", "options.project", "accounts.for_project", "projects.remove")
_FOR_A_SESSION = ("options.session", "worktree.review", "branch.fork", "export.markdown")


def _spoken(name: str) -> str:
    return _SPOKEN.get(name, name.replace("_", " "))


def _runner(app: Omniscio, action: Action) -> Callable[[], object]:
    # An answer is for the card that was showing when the list opened, whatever has replaced it behind the list.
    if action.approves:
        return app.keys.resolve(action.id) or (lambda: None)
    return partial(app.keys.run, action.id)


def _action_row(app: Omniscio, action: Action, label: Words) -> Choice:
    return Row(action.id, [label, (app.keys.working(action.id), KEY)], _runner(app, action), action.help)


def _page_rows(app: Omniscio, prefix: str) -> Iterator[Choice]:
    for page in sorted(PAGES.values(), key=lambda page: page.title):
        if page.listed and app.store.feature_on(page.feature):
            yield Row(page.id, [[(prefix, MUTED), page.title]], partial(app.open_page, page.id), page.help)


def _session_rows(app: Omniscio) -> Iterator[Choice]:
    for session in sorted(app.store.sessions.values(), key=lambda session: -session.updated_at):
        if session.title and (project := app.store.projects.get(session.project_id)):
            state = state_of(session)
            cells: list[Words] = [[("open: ", MUTED), session.title], [(f"{project.name} ", MUTED), mark(state)]]
            yield Row(session.id, cells, partial(app.open_session, session.id), wording(state))


def _under_headings(groups: dict[str, list[Choice]]) -> list[Choice]:
    return [row for name, group in groups.items() if group for row in (Row(name, [""]), heading(name), *group)][1:]


async def _offer(app: Omniscio, title: str, rows: Iterable[Choice]) -> None:
    if chosen := await pick(app, title, list(rows), captions=True):
        app.attempt(chosen)


def _group_of(action: Action) -> str:
    if action.approves or action.id.startswith(("chat.", "composer.", "list.")):
        return "More"
    return "Here" if "app" not in action.scopes else "Everywhere" if action.keys else "More"


def _area(action: Action) -> str:
    return _spoken(action.id.partition(".")[0])


def _palette_order(action: Action) -> tuple[bool, bool, str]:
    is_everyday = action.footer and "app" in action.scopes
    return action.approves, not is_everyday, _area(action)


async def palette(app: Omniscio) -> None:
    groups: dict[str, list[Choice]] = {"Here": [], "Everywhere": [], "Pages": [*_page_rows(app, "page: ")], "More": []}
    actions = app.keys.available(lambda action: action.id != "app.palette")
    for action in sorted(actions, key=_palette_order):
        area = "" if _area(action) == action.label.casefold() else f"{_area(action)}: "
        groups[_group_of(action)].append(_action_row(app, action, [(area, MUTED), action.label]))
    await _offer(app, "Commands", _under_headings({**groups, "Sessions": [*_session_rows(app)]}))


async def pages(app: Omniscio) -> None:
    await _offer(app, "Pages", _page_rows(app, ""))


async def row_menu(app: Omniscio) -> None:
    row = subject(app)
    wider = _FOR_A_PROJECT if row.is_project else _FOR_A_SESSION if row.session_ids else ()

    def is_about_the_row(action: Action) -> bool:
        is_general = "app" in action.scopes or action.id == "list.menu" or "filter" in action.scopes
        return action.id in wider or not (is_general or action.approves)

    actions = sorted(app.keys.available(is_about_the_row), key=lambda action: not action.footer)
    await _offer(app, "Menu", (_action_row(app, each, each.label) for each in actions))


async def key_help(app: Omniscio) -> None:
    here = {action.id for action in app.keys.available() if "app" not in action.scopes and app.keys.working(action.id)}
    tab: Choice = Row("tab", ["Next or previous part", ("tab  shift+tab", KEY)], lambda: None, "Move the focus")
    groups: dict[str, list[Choice]] = {"Here": [], "Everywhere": [tab]}
    for action in sorted(app.keys.actions, key=lambda action: (not action.footer, action.rank)):
        if keys := app.keys.of(action.id):
            scope = "Everywhere" if "app" in action.scopes else _spoken(action.scopes[0]).capitalize()
            cells: list[Words] = [action.label, ("  ".join(map(key_name, keys[:2])), KEY)]
            group = groups.setdefault("Here" if action.id in here else scope, [])
            group.append(Row(action.id, cells, lambda: None, action.help))
    await pick(app, "Keys", _under_headings(groups), columns=(Column(), Column(width=20)), captions=True, accept="")
