"""Finds the home's service, and starts one if there is none."""

import os
import socket
import subprocess
import sys
import time

import msgspec

from omniscio_tui.model import starting
from omniscio_tui.model.build import build_time
from omniscio_tui.model.credentials import CREDENTIAL_VARIABLES
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.home import Home
from omniscio_tui.model.wire import Hello

START_TIMEOUT = 60
ALREADY_RUNNING = 3  # the exit status of a service that lost the race for the home


def hello(*, screen: bool) -> Hello:
    shared = {
        name: value
        for name, value in os.environ.items()
        if name.startswith("AMC_") or name in (*CREDENTIAL_VARIABLES, "SSH_AUTH_SOCK")
    }
    return Hello(build_time(), sys.executable, screen, shared)


def try_connect(home: Home) -> socket.socket | None:
    connection = socket.socket(socket.AF_UNIX)
    try:
        connection.connect(str(home.socket))
    except (FileNotFoundError, NotADirectoryError, ConnectionRefusedError):
        connection.close()
        return None
    return connection


def wait_for_any_start(home: Home) -> None:
    """Until a service that is starting answers or has failed, and one that is stopping has gone."""
    deadline = time.monotonic() + START_TIMEOUT
    while starting.is_marked(home):
        if time.monotonic() > deadline:
            raise OmniscioError(f"The service is stuck starting or stopping. See {home.log}.", "unavailable")
        time.sleep(0.01)


def connect(home: Home) -> socket.socket:
    """A connection to the service. Blocks while one starts."""
    service = None
    deadline = time.monotonic() + START_TIMEOUT
    while (connection := try_connect(home)) is None:
        # The holder of the home may have been on its way out, so a lost race is run again.
        if service is None or service.poll() == ALREADY_RUNNING:
            service = _start(home)
        elif service.returncode is not None:
            said = service.communicate()[1].strip().splitlines()
            raise OmniscioError(said[-1] if said else f"The service stopped. See {home.log}.", "unavailable")
        if time.monotonic() > deadline:
            raise OmniscioError(f"The service did not start. See {home.log}.", "unavailable")
        time.sleep(0.01)
    if service and service.stderr:
        service.stderr.close()
        if not _is_serving(service.pid, home):  # waiting for the lock, it would take over after an `omniscio stop`
            service.kill()
            service.wait()
    return connection


def _is_serving(pid: int, home: Home) -> bool:
    try:
        return bool(msgspec.json.decode(home.service_info.read_bytes())["pid"] == pid)
    except FileNotFoundError:  # whichever answered is stopping, and ours may be next
        return True


def _start(home: Home) -> "subprocess.Popen[str]":
    home.create()
    mark = starting.mark(home)
    try:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "omniscio_tui", "serve", "--detached", f"--mark={mark}"],
            env={**os.environ, "OMNISCIO_HOME": str(home.path)},
            cwd="/",
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            pass_fds=[mark],
            text=True,
            start_new_session=True,
        )
    finally:
        os.close(mark)
