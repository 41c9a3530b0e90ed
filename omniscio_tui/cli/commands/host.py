import click

from omniscio_tui.cli.signing_in import sign_in_with
from omniscio_tui.cli.support import json_option, print_rows, say, service, warn


@click.group()
def command() -> None:
    """The other machines that projects live on."""


@command.command("list")
@json_option
def list_hosts(as_json: bool) -> None:
    """List the hosts that have projects."""
    empty = "No remote hosts. Add a project on one: omniscio project add HOST:PATH"
    print_rows(service().call("host.list"), ("id", "cap", "connected"), as_json=as_json, empty=empty)


@command.command()
@click.argument("host")
def check(host: str) -> None:
    """Connect to a host, and look for its Claude CLI and sign-in."""
    say(service().call("host.check", host=host))


@command.command()
@click.argument("host")
@click.argument("sessions", type=click.IntRange(1, 100))
def cap(host: str, sessions: int) -> None:
    """Say how many sessions may work at once on a host."""
    service().call("host.set_cap", host=host, sessions=sessions)
    if host not in [each["id"] for each in service().call("host.list")]:
        warn(f"No project is on {host} yet. `omniscio host list` shows the hosts that have one.")


@command.command("sign-in")
@click.argument("host")
def sign_in(host: str) -> None:
    """Sign in to Claude on a host, with the Claude CLI's own flow."""
    sign_in_with("host.sign_in_command", host=host)
