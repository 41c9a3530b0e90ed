"""The forms for jobs and recipes. Each one that can start paid work says who pays."""

from typing import Any

import msgspec

from omniscio_tui.model import recipes
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.jobs import EFFECTS, EVENTS, PERMISSION_MODES, Job, JobKind, Run, Trigger
from omniscio_tui.model.recipes import Recipe
from omniscio_tui.model.sessions import Options, Session
from omniscio_tui.ui.app import Omniscio
from omniscio_tui.ui.commands.projects import project_here
from omniscio_tui.ui.kit.form import Field, Values, form
from omniscio_tui.ui.kit.picker import choose
from omniscio_tui.ui.kit.words import AMBER, MUTED, Words

NOUNS = {"cron": "cron job", "automation": "automation"}
_VALUE = "value_"


def _allowance_fields(allowance: Options) -> list[Field]:
    tools = "\n".join(allowance.allowed_tools)
    return [
        Field("model", "Model", value=allowance.model, placeholder="Your Claude default"),
        Field("mode", "Permissions", "choice", allowance.mode, choices=PERMISSION_MODES),
        Field("tools", "Allowed tools", "lines", tools, "one rule a line", placeholder="Bash(git log:*)"),
    ]


def _allowance(values: Values, before: Options) -> Options:
    if "tools" not in values:
        return Options()
    tools = tuple(line.strip() for line in values["tools"].split("\n") if line.strip())
    return msgspec.structs.replace(before, model=values["model"].strip(), mode=values["mode"], allowed_tools=tools)


def _cost_words(payers: set[str]) -> Words:
    if not payers:
        return "This uses no model, so it costs nothing.", MUTED
    who = f"Paid by {next(iter(payers))}." if len(payers) == 1 else "Each project shows who pays."
    return f"$ This costs money. {who}", AMBER


async def _project_field(app: Omniscio, current: str, *, paid: bool) -> tuple[Field, set[str]]:
    payers = await app.link.fetch(dict[str, str], "job.payers")
    several = paid and len(set(payers.values())) > 1
    choices = {
        id: project.name + f" · paid by {payer}" * several
        for id, payer in payers.items()
        if (project := app.store.projects.get(id))
    }
    if current and current not in choices:  # never swap in another project unasked
        choices[current] = "Its project, which is no longer available"
    usual = here.id if (here := project_here(app)) and here.id in choices else list(choices)[-1]
    field = Field("project", "Project", "choice", current or usual, choices=choices)
    return field, set(payers.values()) if paid else set()


def _value_fields(recipe: Recipe, given: dict[str, str]) -> list[Field]:
    return [
        Field(f"{_VALUE}{number}", name, value=given.get(name, ""), placeholder=default, required=not default)
        for number, (name, default) in enumerate(recipe.parameters.items())
    ]


def _values(recipe: Recipe, values: Values) -> dict[str, str]:
    typed = ((name, values[f"{_VALUE}{number}"]) for number, name in enumerate(recipe.parameters))
    return {name: value for name, value in typed if value}


class JobForm:
    """A few questions that decide which fields there are, and then the form."""

    def __init__(self, app: Omniscio, kind: JobKind, job: Job | None) -> None:
        self._app, self._kind, self._job = app, kind, job
        self._effect: dict[str, Any] = msgspec.to_builtins(job.effect) if job else {}
        self._allowance = job.allowance if job else Options()
        self._trigger = job.trigger if job else None
        self._recipe: Recipe | None = None
        self._saved: Job | None = None

    async def ask(self, *, new_effect: bool) -> Job | None:
        if self._kind == "automation" and not self._trigger:
            if not (event := await choose(self._app, "When should it run?", EVENTS)):
                return None
            self._trigger = msgspec.convert({"event": event}, Trigger)
        if new_effect and not await self._choose_effect():
            return None
        name = Field("name", "Name", value=self._job.name if self._job else "", required=True)
        effect_fields, payers = await self._effect_fields()
        title = f"{'Edit' if self._job else 'New'} {NOUNS[self._kind]}: {EFFECTS[self._effect['kind']].lower()}"
        await form(self._app, title, [name, *self._when_fields(), *effect_fields], self._save, text=_cost_words(payers))
        return self._saved

    async def _choose_effect(self) -> bool:
        app = self._app
        if not (kind := await choose(app, "What should it do?", EFFECTS, current=self._effect.get("kind", ""))):
            return False
        if kind != self._effect.get("kind"):
            self._effect = {"kind": kind}
        if kind == "message":
            sessions = await app.link.fetch(list[Session], "session.list", limit=500)
            ordinary = (each for each in sessions if each.profile == "project" and each.visibility == "listed")
            return await self._choose_target("session", {each.id: each.title for each in ordinary})
        if kind == "recipe":
            found = await app.link.fetch(list[Recipe], "recipe.list")
            return await self._choose_target("recipe", {each.id: each.name for each in found})
        return True

    async def _choose_target(self, noun: str, labels: dict[str, str]) -> bool:
        if not labels:
            raise OmniscioError(f"There is no {noun} yet.")
        self._effect[noun] = await choose(self._app, f"Which {noun}?", labels, current=self._effect.get(noun, ""))
        return bool(self._effect[noun])

    def _when_fields(self) -> list[Field]:
        if not (trigger := self._trigger):
            schedule, zone = (self._job.schedule, self._job.time_zone) if self._job else ("", "")
            about = "minute hour day month weekday, or @daily"
            return [
                Field("schedule", "Schedule", value=schedule, help=about, placeholder="0 9 * * 1", required=True),
                Field("time_zone", "Time zone", value=zone, placeholder=self._app.store.time_zone or "This machine's"),
            ]
        contains = Field("contains", "Only if it contains", value=trigger.contains, placeholder="Anything")
        if trigger.event == "inbox":
            source = Field("source", "Only from the source", value=trigger.source, placeholder="Any: notice, approval…")
            return [
                source,
                Field("sender", "Only from the sender", value=trigger.sender, placeholder="Anyone"),
                contains,
            ]
        events = {event: words for event, words in EVENTS.items() if event != "inbox"}
        projects = {"": "Any project"} | {id: project.name for id, project in self._app.store.projects.items()}
        projects.setdefault(trigger.project, "Its project, which is no longer available")
        return [
            Field("event", "Runs", "choice", trigger.event, choices=events),
            Field("in_project", "Only in", "choice", trigger.project, choices=projects),
            contains,
        ]

    async def _effect_fields(self) -> tuple[list[Field], set[str]]:
        app, effect = self._app, self._effect

        def lines(name: str, label: str, required: bool = True) -> Field:
            return Field(name, label, "lines", effect.get(name, ""), required=required)

        if effect["kind"] == "inbox":
            return [
                Field("title", "Title", value=effect.get("title", ""), required=True),
                lines("body", "Text", False),
            ], set()
        if effect["kind"] == "message":
            paid_by = await app.link.fetch(dict[str, str], "job.payers", session=effect["session"])
            return [lines("text", "Message")], set(paid_by.values())
        project, payers = await _project_field(app, effect.get("project", ""), paid=effect["kind"] != "command")
        if effect["kind"] == "command":
            return [project, lines("command", "Command")], payers
        work = [lines("prompt", "Prompt")]
        if effect["kind"] == "recipe":
            self._recipe = await app.link.fetch(Recipe, "recipe.get", id=effect["recipe"])
            work = _value_fields(self._recipe, effect.get("values", {}))
        return [project, *work, *_allowance_fields(self._allowance)], payers

    async def _save(self, values: Values) -> None:
        typed = {
            name: values[name] for name in ("project", "prompt", "text", "command", "title", "body") if name in values
        }
        effect = self._effect | typed | ({"values": _values(self._recipe, values)} if self._recipe else {})
        arguments = {"name": values["name"], "effect": effect, "allowance": _allowance(values, self._allowance)}
        if self._trigger:
            filters = {name: values.get(name, "").strip() for name in ("source", "sender", "contains")}
            event = values.get("event", self._trigger.event)
            arguments["trigger"] = Trigger(event, values.get("in_project", ""), **filters)
        else:
            arguments |= {"schedule": values["schedule"], "time_zone": values["time_zone"]}
        verb, subject = ("update", {"id": self._job.id}) if self._job else ("create", {})
        self._saved = await self._app.link.fetch(Job, f"{self._kind}.{verb}", **subject, **arguments)


async def edit_recipe(app: Omniscio, recipe: Recipe | None) -> Recipe | None:
    shown, saved = recipe or Recipe(id="", name="", steps=[]), []
    steps, parameters = recipes.steps_to_text(shown.steps), recipes.values_to_text(shown.parameters)
    fields = [
        Field("name", "Name", value=shown.name, required=True),
        Field("steps", "Steps", "lines", steps, "a line of --- starts the next; --- approve asks first", required=True),
        Field("mode", "Steps run", "choice", shown.mode, choices=recipes.MODES),
        Field("parameters", "Parameters", "lines", parameters, "name = default, one a line; a step says {{name}}"),
        Field("description", "About", value=shown.description),
    ]

    async def save(values: Values) -> None:
        read = {
            "steps": recipes.steps_from_text(values["steps"]),
            "parameters": recipes.values_from_text(values["parameters"]),
        }
        operation, subject = ("recipe.update", {"id": recipe.id}) if recipe else ("recipe.create", {})
        saved.append(await app.link.fetch(Recipe, operation, **subject, **(values | read)))

    await form(app, "Edit recipe" if recipe else "New recipe", fields, save)
    return saved[0] if saved else None


async def run_recipe(app: Omniscio, recipe: Recipe) -> None:
    """It starts from the project and the allowance of the last run."""
    last = next(iter(await app.link.fetch(list[Run], "run.list", of=recipe.id, limit=1)), None)
    allowance = last.allowance if last else Options()
    project, payers = await _project_field(app, last.project_id if last else "", paid=True)

    async def start(values: Values) -> None:
        given = {"values": _values(recipe, values), "allowance": _allowance(values, allowance)}
        await app.link.call("recipe.run", id=recipe.id, project=values["project"], **given)

    fields = [project, *_value_fields(recipe, {}), *_allowance_fields(allowance)]
    await form(app, f"Run “{recipe.name}”", fields, start, text=_cost_words(payers), accept="Run")
