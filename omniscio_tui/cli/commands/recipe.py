from typing import Any

import click

from omniscio_tui.cli.jobs import add_shared, allowance_of, report, run_options, values_of
from omniscio_tui.cli.support import json_option, place, print_rows, service, text_from
from omniscio_tui.model.recipes import read_file, write_file


@click.group()
def command() -> None:
    """Saved lists of prompt steps."""


def _print(recipes: list[dict[str, Any]], as_json: bool) -> None:
    worded = [each | {"steps": len(each["steps"]), "state": "on" if each["enabled"] else "off"} for each in recipes]
    rows = recipes if as_json else worded
    print_rows(rows, ("id", "name", "state", "steps", "mode", "description"), as_json=as_json, empty="No recipes.")


@command.command("list")
@json_option
def list_recipes(as_json: bool) -> None:
    """List the recipes."""
    _print(service().call("recipe.list"), as_json)


@command.command()
@click.argument("name")
@run_options
def run(name: str, **options: Any) -> None:
    """Start a run, and print its id."""
    given = {"project": place(options["project"]), "values": values_of(options), "allowance": allowance_of(options)}
    report(service().call("recipe.run", id=name, **given), as_json=options["as_json"])


@command.command("import")
@click.argument("file")
@click.option("--replace", is_flag=True, help="Replace recipes of the same name.")
@json_option
def import_(file: str, replace: bool, as_json: bool) -> None:
    """Add the recipes in a JSON file, or with - in standard input."""
    text = text_from([file]) if file == "-" else read_file(file)
    _print(service().call("recipe.import", text=text, replace=replace), as_json)


@command.command()
@click.argument("name", default="")
@click.option("-o", "--output", metavar="FILE", help="Write a new file instead of printing.")
def export(name: str, output: str | None) -> None:
    """Print a recipe as JSON, or with no name all of them."""
    text = service().call("recipe.export", id=name)
    if output:
        write_file(output, text)
    else:
        click.echo(text, nl=False)


add_shared(command, "recipe")
