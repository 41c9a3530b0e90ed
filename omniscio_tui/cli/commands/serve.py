import sys

import click

from omniscio_tui.client.launcher import ALREADY_RUNNING
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.home import Home


@click.command()
@click.option("--detached", is_flag=True, hidden=True)
@click.option("--mark", type=int, hidden=True)
def command(detached: bool, mark: int | None) -> None:
    """Run the service in the foreground."""
    from omniscio_tui.service.main import serve

    try:
        serve(Home.locate(), detached=detached, mark=mark)
    except OmniscioError as error:
        if not detached:
            raise
        # The client that started us reads this line.
        click.echo(error.message, err=True)
        sys.exit(ALREADY_RUNNING if error.code == "conflict" else 1)
