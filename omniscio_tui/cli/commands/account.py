import sys

import click

from omniscio_tui.cli.signing_in import sign_in_with
from omniscio_tui.cli.support import json_option, place, print_json, print_rows, say, service, text_from
from omniscio_tui.model.errors import OmniscioError

_address = click.option("--base-url", default="", help="An Anthropic-compatible address, such as a gateway.")
_check = click.option("--check/--no-check", default=True, help="Try the key by listing its models.")


def _read_key() -> str:
    """Never an argument, which other users and the shell's history would see."""
    if sys.stdin.isatty():
        return str(click.prompt("API key", hide_input=True, default="", show_default=False, err=True))
    return text_from(["-"])


@click.group()
def command() -> None:
    """Your Claude sign-ins and API keys."""


@command.command("list")
@json_option
def list_accounts(as_json: bool) -> None:
    """List the accounts."""
    rows = [{**each, "default": "yes" * each["is_default"]} for each in service().call("account.list")]
    print_rows(rows, ("id", "name", "status", "default", "base_url"), as_json=as_json, empty="")


@command.command("add-key")
@click.argument("name")
@_address
@click.option("--model", default="", help="The model for sessions that choose none.")
@_check
@json_option
def add_key(name: str, base_url: str, model: str, check: bool, as_json: bool) -> None:
    """Add an API key. It is asked for, or read from standard input."""
    account = service().call("account.add_key", name=name, key=_read_key(), base_url=base_url, model=model, check=check)
    if as_json:
        print_json(account)
    else:
        say(account["id"])


@command.command("set-key")
@click.argument("account")
@_check
def set_key(account: str, check: bool) -> None:
    """Replace an account's API key. It is asked for, or read from standard input."""
    if not (key := _read_key()).strip():
        raise OmniscioError("No key was given, so nothing has changed.")
    service().call("account.update", account=account, key=key, check=check)


@command.command("add-sign-in")
@click.argument("name")
@_address
def add_sign_in(name: str, base_url: str) -> None:
    """Add a further Claude sign-in. In a terminal, go on to sign in to it."""
    say(id := service().call("account.add_sign_in", name=name, base_url=base_url)["id"])
    if sys.stdin.isatty():
        sign_in_with("sign_in.command", account=id)


@command.command("sign-in")
@click.argument("account", required=False)
def sign_in(account: str | None) -> None:
    """Sign in to an account with the Claude CLI's own flow."""
    sign_in_with("sign_in.command", account=account)


@command.command()
@click.argument("account")
@click.argument("project")
def use(account: str, project: str) -> None:
    """Use an account for a project's new sessions."""
    service().call("project.set_account", project=place(project), account=account)


@command.command()
@click.argument("account")
def default(account: str) -> None:
    """Use an account for the helpers, new projects and the projects on the former default."""
    service().call("account.set_default", account=account)


@command.command()
@click.argument("account")
def remove(account: str) -> None:
    """Remove an account, with its key or sign-in. Its chats can be read, but not continued."""
    service().call("account.remove", account=account)
