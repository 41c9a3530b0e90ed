import re
import sys

import click

from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.home import Home


def _require_page(name: str) -> None:
    from omniscio_tui.model.catalog import PAGES, VIEWS

    if name not in ("ask", *PAGES, *VIEWS):
        listed = sorted({"ask", *VIEWS, *(page.id for page in PAGES.values() if page.listed)})
        raise OmniscioError(f"There is no page named {name!r}. Give a session's id, or one of {', '.join(listed)}.")


@click.command()
@click.argument("target", default="")
def command(target: str) -> None:
    """Open the screen at a session's id, or at a page such as ask, chief, inbox or settings."""
    if not re.fullmatch(r"[a-f]*|.*\d.*", target):  # it cannot be a session's id
        _require_page(target)
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise OmniscioError("The screen needs a terminal. See `omniscio --help` for commands that do not.")
    if target == "chief":  # asking for it opts in, as its sidebar item does
        from omniscio_tui.cli.support import service

        service().call("settings.set", values={"chief_of_staff_enabled": True})
    from omniscio_tui.ui.main import run

    run(Home.locate(), target)
