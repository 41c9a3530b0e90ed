import json
import time
from contextlib import suppress

import click
import psutil

from omniscio_tui.cli.support import say, warn
from omniscio_tui.client.blocking import Client
from omniscio_tui.client.launcher import try_connect, wait_for_any_start
from omniscio_tui.model.home import Home


@click.command()
def command() -> None:
    """Stop the service. Working sessions are interrupted, and can be resumed."""
    wait_for_any_start(home := Home.locate())
    if not (connection := try_connect(home)):
        say("The service is not running.")
        return
    client = Client(connection)
    pid = json.loads(home.service_info.read_bytes())["pid"]  # not by its status, which needs a sound database
    screens = client.call("service.restart")
    client.wait_closed()
    _wait_for_exit(pid)
    say("Stopped.")
    if screens:
        warn("An open screen will start it again as it was. Close every screen first, then stop it.")


def _wait_for_exit(pid: int) -> None:
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.01)
