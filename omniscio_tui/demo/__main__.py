"""The demo's keeper: sets it up, says where it is, plays the model, and clears it away when standard input closes."""

import json
import os
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path
from subprocess import CalledProcessError
from tempfile import TemporaryDirectory

import psutil

from omniscio_tui.demo.script import respond
from omniscio_tui.demo.seed import seed
from omniscio_tui.model.catalog.demo import IN_DEMO
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.home import Home
from omniscio_tui.scripted.server import ScriptedModel

# "Start at login" would reach the real user's service manager, whatever HOME says.
_REFUSED_PROGRAMS = ("systemctl", "loginctl", "launchctl")
_PAUSES_BEFORE_LOOKS = (0, 0.2)


def _environment(root: Path, model_url: str) -> dict[str, str]:
    for name in ("user", "tmp", "bin"):
        (root / name).mkdir()
    for name in _REFUSED_PROGRAMS:
        (program := root / "bin" / name).write_text("#!/bin/sh\necho 'This is not part of the demo.' >&2\nexit 1\n")
        program.chmod(0o700)
    return {
        IN_DEMO: "1",
        "HOME": str(root / "user"),
        "PATH": f"{root / 'bin'}{os.pathsep}{os.environ.get('PATH', os.defpath)}",
        "TMPDIR": str(root / "tmp"),
        "CLAUDE_CODE_TMPDIR": str(root / "tmp"),
        "CLAUDE_CONFIG_DIR": str(root / "user" / ".claude"),
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_AUTOUPDATER": "1",
        "ANTHROPIC_BASE_URL": model_url,
        "ANTHROPIC_API_KEY": "sk-ant-made-up-key-for-the-demo",
        "OMNISCIO_HOME": str(root / "home"),
        "OMNISCIO_CONTROL_PORT": "0",
        "OMNISCIO_AUTOMATIC_TITLES": "false",
        "OMNISCIO_DESKTOP_NOTIFICATIONS": "false",
        "OMNISCIO_SEARCH_BY_MEANING": "false",
    }


def _inhabitants(root: Path) -> list[psutil.Process]:
    """Known by their HOME, because the screen may have started a service that is no child of ours."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if process.pid != os.getpid() and process.environ().get("HOME") == str(root / "user"):
                found.append(process)
    return found


def _end_processes(root: Path) -> None:
    # A process shows no environment while it loads its program, so one look that finds none is not enough.
    for pause in _PAUSES_BEFORE_LOOKS:
        time.sleep(pause)
        while processes := _inhabitants(root):
            for process in processes:
                with suppress(psutil.NoSuchProcess):
                    process.kill()  # there is nothing for them to save


def _tell(**news: object) -> None:
    with suppress(BrokenPipeError):
        os.write(sys.stdout.fileno(), json.dumps(news).encode() + b"\n")


def main() -> None:
    # The screen must go first, or it would start another service once we had cleared up.
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda *_: None)
    # Not under TMPDIR, which may be too long a path for a socket.
    with TemporaryDirectory(prefix="omniscio-demo-", dir="/tmp") as made, ScriptedModel(responder=respond) as model:
        root = Path(made).resolve()
        try:
            os.environ.update(_environment(root, model.url))
            folder = seed(Home.locate(), root / "user")
            _tell(environment=dict(os.environ), folder=str(folder))
            sys.stdin.read()
        except (OmniscioError, OSError, CalledProcessError) as error:
            _tell(problem=str(error))
        finally:
            _end_processes(root)


main()
