"""A session's options and a project's defaults, its background tasks and its MCP servers."""

from __future__ import annotations

from typing import TYPE_CHECKING, get_args

from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.sessions import Effort, Options
from omniscio_tui.model.text import one_line
from omniscio_tui.model.triage import UsageLimit
from omniscio_tui.model.workbench import MODES, ModelChoice
from omniscio_tui.ui.at_hand import find_session, is_ordinary, the_session
from omniscio_tui.ui.kit.dialogs import confirm
from omniscio_tui.ui.kit.form import Field, Values, form
from omniscio_tui.ui.kit.picker import choose
from omniscio_tui.ui.kit.times import dollars
from omniscio_tui.ui.kit.words import BAD, MUTED, Words, joined
from omniscio_tui.ui.limits import limit_words

if TYPE_CHECKING:
    from omniscio_tui.ui.app import Omniscio

_NEXT_MODE = {"": "acceptEdits", "default": "acceptEdits", "acceptEdits": "plan"}
_BYPASS: Words = [
    ("Claude will run any command and change any file that you can, without asking.", BAD),
    "\n\nA mistake, or an instruction planted in a file or a web page, could destroy data or send it away."
    " Use this only in a container or on a machine that you can afford to lose.",
]


def _fields(options: Options, offered: list[ModelChoice], ordinary: bool) -> list[Field]:
    models = {"": MODES[""]} | {each.id: each.name for each in offered}
    models.setdefault(options.model, options.model)
    efforts = {effort: effort or MODES[""] for effort in get_args(Effort)}
    fields = [
        Field("model", "Model", "choice", options.model, choices=models),
        Field("effort", "Effort", "choice", options.effort, "How hard it thinks", choices=efforts),
        Field("mode", "Permissions", "choice", options.mode, choices={str(mode): MODES[mode] for mode in MODES}),
        Field("extra_dirs", "Extra folders", "lines", "\n".join(options.extra_dirs), "One on each line"),
    ]
    return fields if ordinary else fields[:2]


async def _edit(app: Omniscio, title: str, text: Words, fields: list[Field], operation: str, id: str) -> None:
    async def save(values: Values) -> None:
        # Only what was changed here: Claude may have left plan mode meanwhile.
        changes = {field.name: values[field.name] for field in fields if values[field.name] != field.value}
        if "extra_dirs" in changes:
            changes["extra_dirs"] = [line.strip() for line in changes["extra_dirs"].splitlines() if line.strip()]
        bypass = changes.get("mode") == "bypassPermissions"
        if bypass and not await confirm(app, "Bypass all permissions?", _BYPASS, yes="Bypass them", no="Keep asking"):
            raise OmniscioError("Nothing was saved. Choose another permission mode.")
        await app.link.call(operation, id=id, confirm_bypass=bypass, **changes)

    await form(app, title, fields, save, text=text)


async def _models(app: Omniscio, **whose: str) -> list[ModelChoice]:
    try:
        return await app.link.fetch(list[ModelChoice], "session.models", **whose)
    except OmniscioError as error:  # the other options can still be changed
        app.toast(f"The models could not be listed. {error.message}", error=True)
        return []


def can_session(app: Omniscio) -> bool:
    return find_session(app) is not None


async def session(app: Omniscio) -> None:
    found = the_session(app)
    async with app.moving:
        offered = await _models(app, id=found.id)
        limits = await app.link.fetch(list[UsageLimit], "usage.limits", session_id=found.id)
    context = f"Context: {found.context_tokens:,} of {found.context_window:,} tokens" if found.context_window else ""
    cost = f"Estimated cost: {dollars(found.cost_usd)}" if found.cost_usd else ""
    figures = joined([(context, MUTED), (cost, MUTED)], (" · ", MUTED))
    text = joined([figures, *(limit_words(limit, app.store.time_zone) for limit in limits)], "\n")
    await _edit(
        app, "Session options", text, _fields(found.options, offered, is_ordinary(found)), "session.configure", found.id
    )


def can_project(app: Omniscio) -> bool:
    return app.selected.project_id in app.store.projects


async def project(app: Omniscio) -> None:
    found = app.store.projects[app.selected.project_id]
    async with app.moving:
        fields = _fields(found.defaults, await _models(app, project_id=found.id), is_ordinary(found))
    text = ("New sessions start with these.", MUTED)
    await _edit(app, f"Defaults for {found.name}", text, fields, "project.configure", found.id)


def can_next_mode(app: Omniscio) -> bool:
    return is_ordinary(find_session(app))


async def next_mode(app: Omniscio) -> None:
    async with app.moving:  # a second press, or Enter, must come after this one
        found = the_session(app)
        await app.link.call("session.configure", id=found.id, mode=_NEXT_MODE.get(found.options.mode, "default"))


can_plan = can_tasks = can_mcp = can_next_mode


async def plan(app: Omniscio) -> None:
    async with app.moving:  # the message that follows must find the mode set
        await app.link.call("session.configure", id=the_session(app).id, mode="plan")


async def tasks(app: Omniscio) -> None:
    if not (found := the_session(app)).tasks:
        app.toast("Nothing is running in the background.")
        return
    labels = {task.id: one_line(task.description) for task in found.tasks}
    chosen = await choose(app, "Background tasks: choose one to stop", labels)
    if chosen and await confirm(app, "Stop this task?", labels[chosen], yes="Stop it", no="Let it run"):
        await app.link.call("task.stop", id=found.id, task_id=chosen)
        app.toast(f"Stopped “{labels[chosen]}”.")


async def mcp(app: Omniscio) -> None:
    await app.open_page("mcp", session_id=the_session(app).id)
