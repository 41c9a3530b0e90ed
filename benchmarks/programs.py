"""The three programs that are compared, each in a throw-away home with an environment built from nothing."""

import atexit
import compileall
import json
import subprocess
import sys
import sysconfig
import tempfile
from contextlib import ExitStack, closing, contextmanager
from functools import cache
from pathlib import Path

import psutil

from benchmarks import corpus
from omniscio_tui.client.blocking import Client
from omniscio_tui.client.launcher import try_connect
from omniscio_tui.core.local_host import bundled_claude
from omniscio_tui.model.home import Home
from omniscio_tui.scripted.server import ScriptedModel
from tests.support.terminal import Terminal

ROOT = Path(__file__).parent.parent
_API_KEY = "sk-ant-made-up-key-for-benchmarks-0000"


def prepare():
    # An installed package has its bytecode, whatever this shell says about writing it.
    compileall.compile_dir(ROOT / "omniscio_tui", quiet=1)
    # The thread that stamps output must not wait for the one that emulates it.
    sys.setswitchinterval(0.0002)


class Program(ExitStack):
    """Leaving it ends all that it started, and removes its home."""

    command: list[str]
    ready: str  # on screen once it looks ready for typing

    def __init__(self):
        super().__init__()
        self.user = Path(self.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))).resolve()
        self.folder = self.user / "project"
        self.folder.mkdir()
        self.env = {
            "HOME": str(self.user),
            "PATH": "/usr/bin:/bin",
            "LANG": "C.UTF-8",
            "COLORTERM": "truecolor",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
        }

    def start(self, **options):
        terminal = self.enter_context(Terminal(self.command, self.env, cwd=self.folder, **options))
        terminal.wait_for_bytes(self.ready.encode())
        return terminal

    def own_processes(self, terminal):
        """Those whose CPU time is the program's."""
        return family(terminal.process.pid)

    def all_processes(self, terminal):
        return self.own_processes(terminal)

    def _use_scripted_model(self):
        command = [sys.executable, "-m", "benchmarks.model"]
        model = subprocess.Popen(command, cwd=ROOT, env={}, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        address = self.enter_context(model).stdout.readline().strip()
        if not address:
            raise RuntimeError("The scripted model did not start.")
        self.env |= {"ANTHROPIC_API_KEY": _API_KEY, "ANTHROPIC_BASE_URL": address}


def family(pid):
    process = psutil.Process(pid)
    return [process, *process.children(recursive=True)]


class Minimal(Program):
    command = [sys.executable, "-P", str(ROOT / "benchmarks" / "minimal.py")]
    ready = "to type"


class ClaudeUI(Program):
    """The bundled CLI's own full-screen renderer."""

    command = [str(bundled_claude())]
    ready = "❯"

    def __init__(self):
        super().__init__()
        self._use_scripted_model()
        self.env["CLAUDE_CODE_NO_FLICKER"] = "1"
        answered = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [_API_KEY[-20:]], "rejected": []},
            "projects": {str(self.folder): {"hasTrustDialogAccepted": True}},
        }
        (self.user / ".claude.json").write_text(json.dumps(answered))


class Omniscio(Program):
    """The installed command, opening the newest of so many sessions. Its service is running.

    `extras` are named in `seed.EXTRAS`. A `responder` scripts the model, which then runs in this process.
    """

    executable = str(Path(sysconfig.get_path("scripts")) / "omniscio")
    command = [executable, "open", corpus.session_id(0)]
    ready = "Message Claude"

    def __init__(self, sessions=1, messages=0, extras=(), responder=None):
        super().__init__()
        if responder:
            self.model = self.enter_context(ScriptedModel(responder=responder))
            self.env |= {"ANTHROPIC_API_KEY": _API_KEY, "ANTHROPIC_BASE_URL": self.model.url}
        else:
            self._use_scripted_model()
        self.home = Home(self.user / "omniscio")
        self.env |= {
            "OMNISCIO_HOME": str(self.home.path),
            "OMNISCIO_MAX_RUNNING_SESSIONS": "20",
            "OMNISCIO_DESKTOP_NOTIFICATIONS": "false",
            "OMNISCIO_SEARCH_BY_MEANING": "false",  # it would download a model
        }
        seed = [sys.executable, "-m", "benchmarks.seed", str(sessions), str(messages), *extras]
        subprocess.run(seed, env=self.env | {"PYTHONPATH": str(ROOT)}, cwd=self.folder, check=True)
        self.callback(self.run, "stop")
        self.run("inbox")

    def run(self, *arguments):
        command = [self.executable, *arguments]
        if (done := subprocess.run(command, env=self.env, stdin=subprocess.DEVNULL, capture_output=True)).returncode:
            raise RuntimeError(f"{' '.join(arguments)}: {done.stderr.decode()}")

    def restart(self):
        self.run("stop")
        self.run("inbox")

    def connect(self):
        """A client of the running service, for a `with` block."""
        return closing(Client(try_connect(self.home)))

    def send(self, number, prompt):
        self.run("session", "send", corpus.session_id(number), prompt)

    @property
    def _service_pid(self):
        return json.loads(self.home.service_info.read_text())["pid"]

    def own_processes(self, terminal):
        return [psutil.Process(terminal.process.pid), psutil.Process(self._service_pid)]

    def all_processes(self, terminal):
        return [psutil.Process(terminal.process.pid), *family(self._service_pid)]


@cache
def _filled_home(sessions):
    program = Omniscio(sessions, 20, ["features"])
    atexit.register(program.close)
    return program


@contextmanager
def filled_home(sessions):
    """So many sessions of 20 messages and as many mails, with a tenth as many of all else. It is built only once."""
    program = _filled_home(sessions)
    program.run("inbox")
    try:
        yield program
    finally:
        program.run("stop")
