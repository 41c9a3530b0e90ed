"""Works out exactly what an effect would do, and words it for the owner."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import unified_diff

from msgspec.structs import replace

from omniscio_tui.core.feature import Core
from omniscio_tui.features.jobs.store import Store
from omniscio_tui.features.sessions import Sessions
from omniscio_tui.features.sessions.launcher import require_trust
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.inbox import Detail
from omniscio_tui.model.jobs import (
    EFFECTS,
    PERMISSION_MODES,
    Effect,
    MessageSession,
    PostToInbox,
    RunCommand,
    RunRecipe,
    StartSession,
)
from omniscio_tui.model.recipes import MODES, Recipe, Step
from omniscio_tui.model.sessions import Options, Payer, Project, Session, place
from omniscio_tui.model.text import one_line

_RULE = re.compile(r"[^\s(),]+(\(.*\))?", re.DOTALL)
_TEXT_LABELS = {"session": "Prompt", "message": "Message", "command": "Command", "inbox": "Text"}


@dataclass
class Plan:
    effect: Effect  # with names turned into ids
    allowance: Options
    steps: list[Step] = field(default_factory=list)
    project: Project | None = None
    session: Session | None = None
    recipe: Recipe | None = None
    payer: Payer | None = None  # none if it uses no model

    @property
    def paid_by(self) -> str:
        return self.payer.label if self.payer else ""

    def details(self) -> list[Detail]:
        effect, details = self.effect, [Detail("Does", EFFECTS[self.effect.effect_kind])]
        if self.payer:
            details.append(Detail("Paid by", self.payer.label))
            details += allowance_details(self.session.options if self.session else self.allowance)
        if self.project:
            folder = place(self.project.host, self.project.path)
            details += [Detail("Project", self.project.name), Detail("Folder", folder, technical=True)]
        if self.session:
            details += [Detail("Session", self.session.title), Detail("Its id", self.session.id, technical=True)]
        if isinstance(effect, PostToInbox):
            details.append(Detail("Title", effect.title))
        if self.recipe:
            named = [Detail("Recipe", self.recipe.name), Detail("Steps run", MODES[self.recipe.mode])]
            return details + named + step_details(self.steps)
        return details + [Detail(_TEXT_LABELS[effect.effect_kind], step.prompt) for step in self.steps if step.prompt]


def change_of_payer(shown: str, now: Payer | None) -> str:
    """Why paid work must not go ahead. Empty if it is paid as the owner was shown, or by nobody."""
    if now and now.signed_in and now.label != shown:
        return f"Who pays has changed. You were shown “{shown}”, and now it would be “{now.label}”."
    return ""


def allowance_details(allowance: Options) -> list[Detail]:
    details = [
        Detail("Model", allowance.model or "Your Claude default"),
        Detail("Effort", allowance.effort),
        Detail("Permissions", PERMISSION_MODES[allowance.mode]),
        Detail("Allowed tools", "\n".join(allowance.allowed_tools) or "Only what your Claude settings allow"),
        Detail("Other folders", "\n".join(allowance.extra_dirs)),
    ]
    return [detail for detail in details if detail.text]


def step_details(steps: Sequence[Step]) -> list[Detail]:
    return [
        Detail(f"Step {number}{', once you approve it' * step.approval}", step.prompt)
        for number, step in enumerate(steps, 1)
    ]


def difference(before: Sequence[Detail], after: Sequence[Detail]) -> Detail:
    def lines(details: Sequence[Detail]) -> list[str]:
        return [line for each in details for line in f"{each.label}: {each.text}".replace("\n", "\n\t").split("\n")]

    if not (diff := list(unified_diff(lines(before), lines(after), "before", "after", lineterm="", n=1))):
        raise OmniscioError("That would change nothing.")
    return Detail("Before and after", "\n".join(diff), diff=True)


class Planner:
    def __init__(self, core: Core, store: Store) -> None:
        self._core, self._store, self._sessions = core, store, core.use(Sessions)

    async def plan(self, effect: Effect, allowance: Options) -> Plan:
        """Raises if the effect could not run as things stand."""
        plan = Plan(effect, allowance)
        if allowance != Options() and not isinstance(effect, StartSession | RunRecipe):
            raise OmniscioError("Only a new session or a recipe takes an allowance. A session keeps its own.")
        if bad := [rule for rule in allowance.allowed_tools if not _RULE.fullmatch(rule)]:
            raise OmniscioError(f"“{one_line(bad[0], 60)}” is not a tool's rule, such as Read or Bash(make test).")
        if isinstance(effect, StartSession | RunRecipe | RunCommand):
            plan.project = await self.project(effect.project)
            plan.effect = effect = replace(effect, project=plan.project.id)
        match effect:
            case PostToInbox():
                plan.steps = [Step(effect.body)]
                return plan
            case RunRecipe():
                plan.recipe = await self._store.recipe(effect.recipe)
                plan.effect, plan.steps = replace(effect, recipe=plan.recipe.id), plan.recipe.filled(effect.values)
            case MessageSession():
                plan.session, plan.steps = await self._session(effect.session), [Step(effect.text)]
            case StartSession(prompt=text) | RunCommand(command=text):
                plan.steps = [Step(text)]
        if not plan.steps[0].prompt.strip():
            raise OmniscioError(f"The {_TEXT_LABELS.get(effect.effect_kind, 'step').lower()} is empty.")
        if not isinstance(effect, RunCommand) and (where := plan.session or plan.project):
            plan.payer = await self.payer(where)
        return plan

    async def project(self, id_or_name: str) -> Project:
        require_trust(project := await self._sessions.project(id_or_name))
        if self._sessions.parts.is_helper(project):
            raise OmniscioError("A job cannot work in a helper's project.", "refused")
        return project

    async def _session(self, id: str) -> Session:
        session = await self._sessions.store.shown.first("WHERE id = ? AND visibility = 'listed'", id)
        if not session:
            raise OmniscioError(f"There is no session with the id {id[:80]!r}.", "not_found")
        if self._sessions.parts.is_helper(session):
            raise OmniscioError("Only the owner can message a helper.", "refused")
        return session

    async def payer(self, where: Project | Session) -> Payer:
        """Who would pay for a turn in this session, or in a new one in this project."""
        session = self._sessions.parts.unstored(where) if isinstance(where, Project) else where
        return await self._sessions.parts.payer_of(session, await self._sessions.launcher.credentials(session))
