from typing import Any

import click
from click.core import ParameterSource

from omniscio_tui.cli.jobs import add_shared_by_jobs, create_job, effect_options
from omniscio_tui.cli.support import place
from omniscio_tui.model.jobs import EVENTS


@click.group()
def command() -> None:
    """Jobs that run when something happens."""


@command.command()
@click.argument("name")
@click.argument("event", type=click.Choice(list(EVENTS)))
@click.option(
    "--in",
    "only_in",
    default="",
    metavar="PROJECT",
    help="Only for sessions there. Also the default --project.",
)
@click.option("--source", default="", help="Only for inbox items of this source, such as notice.")
@click.option("--sender", default="", help="Only for inbox items whose sender contains this.")
@click.option("--contains", default="", help="Only if the title or the text contains this.")
@effect_options
def add(name: str, event: str, only_in: str, source: str, sender: str, contains: str, **options: Any) -> None:
    """Make an automation."""
    project = only_in and place(only_in)
    trigger = {"event": event, "project": project, "source": source, "sender": sender, "contains": contains}
    if only_in and click.get_current_context().get_parameter_source("project") is ParameterSource.DEFAULT:
        options["project"] = only_in
    create_job("automation.create", options, name=name, trigger=trigger)


add_shared_by_jobs(command, "automation", "No automations.")
