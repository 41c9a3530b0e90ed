"""The subcommands that `cron`, `automation` and `recipe` share."""

from collections.abc import Callable
from typing import Any

import click

from omniscio_tui.cli.support import json_option, place, print_json, print_rows, say, service, warn, warn_of_payer
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.jobs import PERMISSION_MODES
from omniscio_tui.model.text import visible

Options = dict[str, Any]
Decorator = Callable[[Callable[..., None]], Callable[..., None]]


def _together(*decorators: Decorator) -> Decorator:
    def decorate(function: Callable[..., None]) -> Callable[..., None]:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


run_options = _together(
    click.option("--project", default=".", help="The project to work in. By default, this folder."),
    click.option("--set", "values", multiple=True, metavar="NAME=VALUE", help="A value for a recipe's parameter."),
    click.option("--model", default="", help="The model for its sessions."),
    click.option("--mode", type=click.Choice([*filter(None, PERMISSION_MODES)]), help="Their permission mode."),
    click.option("--allow", multiple=True, metavar="RULE", help="A tool that they may use without asking."),
    json_option,
)
effect_options = _together(
    click.option("--prompt", help="Start a session with this prompt."),
    click.option("--message", nargs=2, metavar="SESSION TEXT", help="Send a message to a session."),
    click.option("--recipe", help="Run this recipe."),
    click.option("--command", help="Run this shell command."),
    click.option("--inbox", metavar="TITLE", help="Post this to the inbox."),
    run_options,
)


def allowance_of(options: Options) -> Options:
    return {"model": options["model"], "mode": options["mode"] or "", "allowed_tools": options["allow"]}


def values_of(options: Options) -> dict[str, str]:
    if any("=" not in pair for pair in options["values"]):
        raise OmniscioError("--set takes NAME=VALUE.")
    return dict(pair.split("=", 1) for pair in options["values"])


def create_job(operation: str, options: Options, **arguments: Any) -> None:
    project, (session, text) = place(options["project"]), options["message"] or ("", "")
    effects = {
        "prompt": {"kind": "session", "project": project, "prompt": options["prompt"]},
        "message": {"kind": "message", "session": session, "text": text},
        "recipe": {"kind": "recipe", "project": project, "recipe": options["recipe"], "values": values_of(options)},
        "command": {"kind": "command", "project": project, "command": options["command"]},
        "inbox": {"kind": "inbox", "title": options["inbox"]},
    }
    if len(chosen := [effect for name, effect in effects.items() if options[name] is not None]) != 1:
        raise OmniscioError("Give one of --prompt, --message, --recipe, --command and --inbox.")
    job = service().call(operation, effect=chosen[0], allowance=allowance_of(options), **arguments)
    if "when" in job:  # else it waits for the owner's approval
        warn(job["when"])
    report(job, as_json=options["as_json"])


def report(record: Options, *, as_json: bool) -> None:
    if payer := record.get("payer"):
        warn_of_payer()
        warn(f"This costs money. Paid by {payer}.")
    if as_json:
        print_json(record)
    else:
        say(record["id"])


def add_shared(group: click.Group, area: str, kind: str = "") -> None:
    """`area` begins the names of the operations. Each takes an id or a name. `kind` is a job's."""

    @group.command()
    @click.argument("name")
    @json_option
    def show(name: str, as_json: bool) -> None:
        """Say what it does."""
        about = service().call(f"{area}.describe", id=name)
        if as_json:
            print_json(about)
        else:
            say("\n".join(visible(f"{d['label']}: {d['text']}").replace("\n", "\n    ") for d in about["details"]))

    @group.command()
    @click.argument("name")
    def on(name: str) -> None:
        """Switch it on."""
        report(service().call(f"{area}.switch", id=name, on=True), as_json=False)

    @group.command()
    @click.argument("name")
    def off(name: str) -> None:
        """Switch it off."""
        say(service().call(f"{area}.switch", id=name, on=False)["id"])

    @group.command()
    @click.argument("name")
    def delete(name: str) -> None:
        """Delete it, with its past runs."""
        found = service().call(f"{area}.get", id=name)
        if (other := found.get("kind", "")) != kind:
            raise OmniscioError(f"“{found['name']}” is not one of these. To delete it, use `omniscio {other} delete`.")
        service().call(f"{area}.delete", id=found["id"])

    @group.command()
    @click.argument("name")
    @json_option
    def runs(name: str, as_json: bool) -> None:
        """List its runs, newest first."""
        found = service().call("run.list", of=service().call(f"{area}.get", id=name)["id"])
        print_rows(found, ("id", "status", "reason", "cost_usd", "outcome"), as_json=as_json, empty="No runs.")


def add_shared_by_jobs(group: click.Group, kind: str, empty: str) -> None:
    add_shared(group, "job", kind)

    @group.command("list")
    @json_option
    def list_jobs(as_json: bool) -> None:
        """List them."""
        jobs = service().call("job.list", kind=kind)
        rows = jobs if as_json else [job | {"state": "on" if job["enabled"] else "off"} for job in jobs]
        print_rows(rows, ("id", "name", "state", "when", "last_status"), as_json=as_json, empty=empty)

    @group.command()
    @click.argument("name")
    @json_option
    def run(name: str, as_json: bool) -> None:
        """Run it once, now."""
        report(service().call("job.run", id=name), as_json=as_json)
