"""Every test runs in an environment built from nothing, with a temporary home and a scripted model on loopback."""

import gc
import os
from tempfile import TemporaryDirectory
from unittest.mock import patch

import pytest

from omniscio_tui.model.home import Home
from omniscio_tui.scripted.server import ScriptedModel
from tests.support.clock import FakeClock
from tests.support.command import Command
from tests.support.screen import camera, open_screen, screen  # noqa: F401
from tests.support.service import Service

API_KEY = "sk-ant-made-up-key-for-tests-0000"


def pytest_collection_finish():
    # With the usual thresholds, collecting garbage takes a quarter of the tests' time.
    gc.freeze()
    gc.set_threshold(100_000, 10, 10)


@pytest.fixture
def model():
    """Add steps with `model.script.extend(...)`; once they are used up it says "ok"."""
    with ScriptedModel() as scripted:
        yield scripted


@pytest.fixture(autouse=True)
def environment(tmp_path):
    (user := tmp_path / "user").mkdir()
    # Not under tmp_path: the CLI's sandbox makes sockets in it, and their paths must be short.
    temporary = TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True)
    built = {
        "HOME": str(user),
        "TMPDIR": temporary.name,
        "PATH": "/usr/bin:/bin:/usr/sbin:/sbin",
        "LANG": "C.UTF-8",
        "TZ": "UTC",
        "TERM": "xterm-256color",
        "COLORTERM": "truecolor",
        "OMNISCIO_HOME": str(tmp_path / "home"),
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_AUTOUPDATER": "1",
        # These would take steps from a script, or reach the desktop or a model hub. Their own tests remove them.
        "OMNISCIO_AUTOMATIC_TITLES": "false",
        "OMNISCIO_DESKTOP_NOTIFICATIONS": "false",
        "OMNISCIO_SEARCH_BY_MEANING": "false",
        "PYTEST_CURRENT_TEST": os.environ["PYTEST_CURRENT_TEST"],
    }
    with temporary, patch.dict(os.environ, built, clear=True):
        yield os.environ


@pytest.fixture
def home(environment, model):
    """A home whose service would talk to the scripted model."""
    environment.update(ANTHROPIC_API_KEY=API_KEY, ANTHROPIC_BASE_URL=model.url)
    return Home.locate()


@pytest.fixture
def clock():
    return FakeClock()


@pytest.fixture
async def service(home, clock):
    """The real service, started. After changing `environment`, `await service.restart()`."""
    running = Service(home, clock)
    await running.start()
    yield running
    await running.stop()


@pytest.fixture
def folder(tmp_path):
    (path := tmp_path / "garden").mkdir()
    return path


@pytest.fixture
async def project(service, folder):
    return await service.call("project.add", path=str(folder), trust=True)


@pytest.fixture
def omniscio(home):
    """Runs the command against a service of its own. Not for use with the `service` fixture."""
    command = Command(home)
    yield command
    command.run("stop")
