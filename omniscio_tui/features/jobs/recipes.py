"""Keeping, sharing and running recipes."""

from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import replace

from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.core.operations import Kind, Preview, operation, preview
from omniscio_tui.core.table import new_id
from omniscio_tui.features.jobs.plans import Plan, difference, step_details
from omniscio_tui.features.jobs.runs import Runs
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.inbox import Detail, permanent
from omniscio_tui.model.jobs import Description, Job, Name, RecipeMode, Run, RunRecipe, Short, Values
from omniscio_tui.model.recipes import (
    FILE_LIMIT,
    MODES,
    Definition,
    Parameters,
    Recipe,
    Steps,
    from_json,
    to_json,
    values_to_text,
)
from omniscio_tui.model.sessions import Options
from omniscio_tui.model.text import one_line

_NO_ALLOWANCE = Options()


def _details(recipe: Definition) -> list[Detail]:
    details = [
        Detail("Name", recipe.name),
        Detail("About", recipe.description),
        Detail("Steps run", MODES[recipe.mode]),
        Detail("Parameters", values_to_text(recipe.parameters)),
    ]
    return [detail for detail in details if detail.text] + step_details(recipe.steps)


class Recipes(Feature):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._engine = core.use(Runs).engine
        self._store, self._table = self._engine.store, self._engine.store.recipes

    async def _checked(self, recipe: Recipe, **changes: Any) -> Recipe:
        """The recipe with the changes that are not None, if it could be stored so."""
        recipe = replace(recipe, **{name: value for name, value in changes.items() if value is not None})
        recipe.check()
        recipe.name = one_line(recipe.name, 100)
        if await self._table.count("WHERE casefold(name) = casefold(?) AND id != ?", recipe.name, recipe.id):
            raise OmniscioError(f"There is already a recipe named “{recipe.name}”.", "conflict")
        for job in await self._users(recipe):
            try:
                recipe.filled(job.effect.values if isinstance(job.effect, RunRecipe) else {})
            except OmniscioError as error:
                raise OmniscioError(f"That would break the job “{job.name}”. {error.message}", "conflict") from error
        return recipe

    async def _save(self, recipe: Recipe, **changes: Any) -> Recipe:
        async with self.core.db.transaction():
            recipe = await self._checked(recipe, **changes)
            self.core.bus.changed("recipes")
            if recipe.id:
                return await self._table.update(recipe.id, **recipe.fields())
            return await self._table.insert(replace(recipe, id=new_id("recipe-")))

    async def _users(self, recipe: Recipe) -> list[Job]:
        return (
            await self._store.jobs.select("WHERE json_extract(effect, '$.recipe') = ?", recipe.id) if recipe.id else []
        )

    async def _use(self, recipe: Recipe) -> list[Detail]:
        users = [f"{job.name}: {job.when}, paid by {job.payer}" for job in await self._users(recipe)]
        return [Detail("Run by", "\n".join(users))] if users else []

    @operation("recipe.list", Kind.READ)
    async def list_recipes(self) -> list[Recipe]:
        """List the recipes: saved workflows of prompt steps."""
        return await self._table.select("ORDER BY name")

    @operation("recipe.get", Kind.READ)
    async def get(self, id: str) -> Recipe:
        """One recipe, by its id or its name."""
        return await self._store.recipe(id)

    @operation("recipe.describe", Kind.OWNER)
    async def describe(self, id: str) -> Description:
        """A recipe in plain words, with its latest runs."""
        recipe = await self._store.recipe(id)
        return await self._store.description(recipe.id, _details(recipe)[1:] + await self._use(recipe))

    @operation("recipe.create", Kind.CHANGE)
    async def create(
        self,
        name: Name,
        steps: Steps,
        mode: RecipeMode = "one_session",
        parameters: Parameters | None = None,
        description: Short = "",
    ) -> Recipe:
        """Save a recipe: a named workflow of prompt steps, to run by hand or from a job. `parameters` gives each name
        its default, or "" if a value must be given; a prompt uses one as {{name}}.
        """
        recipe = Recipe(id="", name=name, steps=steps, mode=mode, description=description)
        return await self._save(recipe, parameters=parameters)

    @preview("recipe.create")
    async def _preview_create(
        self, name: str, steps: Steps, mode: RecipeMode, parameters: Parameters | None, description: str
    ) -> Preview:
        recipe = Recipe(id="", name=name, steps=steps, mode=mode, description=description)
        recipe = await self._checked(recipe, parameters=parameters)
        return Preview(f"Save the recipe “{recipe.name}”, without running it", _details(recipe)[1:])

    @operation("recipe.update", Kind.CHANGE)
    async def update(
        self,
        id: str,
        name: Name | None = None,
        steps: Steps | None = None,
        mode: RecipeMode | None = None,
        parameters: Parameters | None = None,
        description: Short | None = None,
    ) -> Recipe:
        """Edit a recipe. What is left out stays as it is, and a run that is under way keeps the steps it began with."""
        recipe = await self._store.recipe(id)
        return await self._save(
            recipe, name=name, steps=steps, mode=mode, parameters=parameters, description=description
        )

    @preview("recipe.update")
    async def _preview_update(
        self,
        id: str,
        name: str | None,
        steps: Steps | None,
        mode: RecipeMode | None,
        parameters: Parameters | None,
        description: str | None,
    ) -> Preview:
        before = await self._store.recipe(id)
        after = await self._checked(
            before, name=name, steps=steps, mode=mode, parameters=parameters, description=description
        )
        return await self._card("Change", after, difference(_details(before), _details(after)), starts_work=True)

    async def _card(self, verb: str, recipe: Recipe, *first: Detail, starts_work: bool) -> Preview:
        """Changing a recipe costs money if jobs run it."""
        use = await self._use(recipe)
        details = [*first, *use, *_details(recipe)[1:]]
        title = f"{verb} the recipe “{recipe.name}”"
        return Preview(title, details, costs_money=starts_work and bool(use), basis=(recipe.id, details))

    @operation("recipe.switch", Kind.CHANGE)
    async def switch(self, id: str, on: bool) -> Recipe:
        """Switch a recipe on or off. While it is off, nothing runs it."""
        recipe = await self._table.update((await self._store.recipe(id)).id, enabled=on)
        self.core.bus.changed("recipes")
        return recipe

    @preview("recipe.switch")
    async def _preview_switch(self, id: str, on: bool) -> Preview:
        return await self._card("Switch on" if on else "Switch off", await self._store.recipe(id), starts_work=on)

    @operation("recipe.delete", Kind.CHANGE)
    async def delete(self, id: str) -> None:
        """Delete a recipe that no job runs, with its past runs."""
        async with self.core.db.transaction():
            recipe = await self._unused(id)
            await self._table.delete(recipe.id)
            await self.core.db.write("DELETE FROM runs WHERE recipe_id = ? AND job_id = ''", recipe.id)
            self.core.bus.changed("recipes")
            self.core.bus.changed("runs")

    @preview("recipe.delete")
    async def _preview_delete(self, id: str) -> Preview:
        warning = permanent("Its past runs go with it.")
        return await self._card("Delete", await self._unused(id), warning, starts_work=False)

    async def _unused(self, id: str) -> Recipe:
        recipe = await self._store.recipe(id)
        if users := await self._users(recipe):
            raise OmniscioError(f"The job “{users[0].name}” runs this recipe. Change or delete it first.", "conflict")
        if await self._store.runs.count("WHERE recipe_id = ? AND ended_at IS NULL", recipe.id):
            raise OmniscioError("This recipe is running. Stop its run first.", "conflict")
        return recipe

    async def _plan(self, id: str, project: str, values: Values | None, allowance: Options) -> tuple[Recipe, Plan]:
        if not (recipe := await self._store.recipe(id)).enabled:
            raise OmniscioError(f"The recipe “{recipe.name}” is switched off.", "conflict")
        if why := await self._store.over_cap():
            raise OmniscioError(why, "refused")
        return recipe, await self._engine.planner.plan(RunRecipe(recipe.id, project, values or {}), allowance)

    @operation("recipe.run", Kind.CHANGE)
    async def run(
        self, id: str, project: Short, values: Values | None = None, allowance: Options = _NO_ALLOWANCE
    ) -> Run:
        """Run a recipe now in a project, by its id or name, with `values` for its parameters."""
        recipe, plan = await self._plan(id, project, values, allowance)
        now = self.core.clock.now()
        run = Run(id=new_id("run-"), name=recipe.name, kind="recipe", reason="Run by hand", started_at=now)
        async with self.core.db.transaction():
            return await self._engine.begin(run, plan)

    @preview("recipe.run")
    async def _preview_run(self, id: str, project: str, values: Values | None, allowance: Options) -> Preview:
        recipe, plan = await self._plan(id, project, values, allowance)
        return Preview(f"Run the recipe “{recipe.name}”", plan.details()[1:], costs_money=True, basis=plan.details())

    @operation("recipe.export", Kind.READ)
    async def export(self, id: str = "") -> str:
        """A recipe as JSON to share, or with no id all of them."""
        if not (recipes := [await self._store.recipe(id)] if id else await self.list_recipes()):
            raise OmniscioError("There are no recipes.", "not_found")
        return to_json(recipes)

    @operation("recipe.import", Kind.OWNER)
    async def import_(self, text: Annotated[str, Meta(max_length=FILE_LIMIT)], replace: bool = False) -> list[Recipe]:
        """Add the recipes in some JSON, all or none. With `replace` they take the place of those of the same name."""
        async with self.core.db.transaction():
            saved = []
            for found in from_json(text):
                name = one_line(found.name, 100)
                same = await self._table.first("WHERE casefold(name) = casefold(?)", name) if replace else None
                saved.append(await self._save(same or Recipe(id="", **found.fields()), **found.fields()))
            return saved
