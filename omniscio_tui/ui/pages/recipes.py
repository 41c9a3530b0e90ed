"""Saved lists of prompt steps."""

import re
from pathlib import Path

from omniscio_tui.model.numbers import counted
from omniscio_tui.model.recipes import Recipe, read_file, to_json, write_file
from omniscio_tui.ui.app import Omniscio
from omniscio_tui.ui.jobs.forms import edit_recipe, run_recipe
from omniscio_tui.ui.jobs.pages import RunnablesPage
from omniscio_tui.ui.kit.form import Field, Values, form
from omniscio_tui.ui.kit.rows import Row
from omniscio_tui.ui.kit.words import MUTED
from omniscio_tui.ui.writing.paths import files_in


class RecipesPage(RunnablesPage[Recipe]):
    title, empty = "Recipes", "No recipes yet. A recipe saves the prompts that you keep typing, as steps."
    empty_action = "jobs.new jobs.import"
    area, operation, kind, topics = "recipe", "recipe.list", Recipe, ("recipes",)
    lacks = ("change_effect",)

    def row(self, item: Recipe) -> Row[Recipe]:
        size = counted(len(item.steps), "step")
        return self.make_row(item, (size if item.enabled else "Off", MUTED), item.description or item.steps[0].prompt)

    async def action_new(self) -> None:
        await self.show_saved(await edit_recipe(self.app, None))

    async def action_edit(self) -> None:
        await self.show_saved(await edit_recipe(self.app, self.current))

    async def action_run(self) -> None:
        if self.current:
            await run_recipe(self.app, self.current)

    async def action_import(self) -> None:
        async def add(values: Values) -> None:
            text = read_file(next(iter(files_in(values["path"])), values["path"].strip()))  # dropped, or typed
            added = await self.app.link.fetch(list[Recipe], "recipe.import", text=text, replace=values["replace"])
            await self.show_saved(added[0])

        fields = [
            Field("path", "JSON file", required=True),
            Field("replace", "Replace those of the same name", "toggle", False),
        ]
        await form(self.app, "Import recipes", fields, add, accept="Import")

    async def action_export(self) -> None:
        if not (recipe := self.current):
            return

        async def save(values: Values) -> None:
            write_file(values["path"].strip(), to_json([recipe]))
            self.app.toast(f"Saved {values['path']}")

        name = re.sub(r"\W+", "-", recipe.name.lower()).strip("-") or "recipe"
        path = Field("path", "JSON file", value=str(Path.cwd() / f"{name}.json"), required=True)
        await form(self.app, f"Export “{recipe.name}”", [path], save)


def build(app: Omniscio, select: str = "") -> RecipesPage:
    return RecipesPage("recipes", select=select)
