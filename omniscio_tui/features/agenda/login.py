"""Starting the service at login: a systemd user unit with lingering, or a launchd agent."""

import os
import plistlib
import shutil
import sys
import zlib
from pathlib import Path

from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.core.operations import Kind, operation
from omniscio_tui.features.inbox import Notices
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.home import write_private
from omniscio_tui.model.text import one_line

_SERVE = (sys.executable, "-P", "-m", "omniscio_tui", "serve")
_CARRIED = ("PATH", "LANG", "TZ", "CLAUDE_CONFIG_DIR")  # never a credential
_NO_LINGERING = (
    "Omniscio will start when you log in, but stops when you log out. To keep it running, an administrator must run "
    "`loginctl enable-linger` for you."
)
_UNIT = """[Unit]
Description=Omniscio

[Service]
ExecStart={command}
Environment={environment}
Restart=on-abnormal
KillMode=mixed

[Install]
WantedBy=default.target
"""


def _quoted(word: str) -> str:
    """One word of a unit file."""
    return '"' + word.translate(str.maketrans({"\\": "\\\\", '"': '\\"', "%": "%%", "\n": "\\n"})) + '"'


class Login(Feature):
    """The running service is left alone: the system's manager takes over from the next start."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._notices = core.use(Notices)

    @property
    def manager(self) -> str:
        """The program that manages the user's services here, if there is one."""
        path = self.core.hosts.local.environment.get("PATH")
        return next((name for name in ("systemctl", "launchctl") if shutil.which(name, path=path)), "")

    @property
    def is_on(self) -> bool:
        return self._file.exists()

    @property
    def _name(self) -> str:
        return f"omniscio-{zlib.crc32(os.fsencode(self.core.home.path)):08x}"  # one for each home

    @property
    def _file(self) -> Path:
        environment, user = self.core.hosts.local.environment, self.core.hosts.local.user_home
        if self.manager == "launchctl":
            return user / "Library/LaunchAgents" / f"{self._name}.plist"
        return Path(environment.get("XDG_CONFIG_HOME") or user / ".config") / "systemd/user" / f"{self._name}.service"

    @operation("login.enable", Kind.OWNER, outside=True)
    async def enable(self) -> str:
        """Start the service at login, so that reminders and jobs run before a screen is opened. Says how it went."""
        if not self.manager:
            raise OmniscioError("This machine has neither systemd nor launchd to start Omniscio.", "unavailable")
        own = self.core.hosts.local.environment
        environment = {name: own[name] for name in _CARRIED if name in own} | {
            "OMNISCIO_HOME": str(self.core.home.path)
        }
        self._file.parent.mkdir(parents=True, exist_ok=True)
        try:
            return await (self._with_systemd if self.manager == "systemctl" else self._with_launchd)(environment)
        except OmniscioError:
            self._file.unlink(missing_ok=True)
            raise
        finally:
            self.core.bus.changed("agenda")

    @operation("login.disable", Kind.OWNER, outside=True)
    async def disable(self) -> None:
        """Stop starting the service at login."""
        if self.is_on and self.manager == "systemctl":
            await self._run("systemctl", "--user", "disable", self._file.name)
        self._file.unlink(missing_ok=True)
        self.core.bus.changed("agenda")

    async def _with_systemd(self, environment: dict[str, str]) -> str:
        variables = " ".join(_quoted(f"{name}={value}") for name, value in environment.items())
        write_private(self._file, _UNIT.format(command=" ".join(map(_quoted, _SERVE)), environment=variables))
        await self._run("systemctl", "--user", "enable", self._file.name)
        try:
            await self._run("loginctl", "--no-ask-password", "enable-linger")
        except OmniscioError:
            await self._notices.post("Reminders stop when you log out", _NO_LINGERING, key="lingering")
            return _NO_LINGERING
        return "Omniscio will start with this computer, and keep running when you log out."

    async def _with_launchd(self, environment: dict[str, str]) -> str:
        agent = {
            "Label": self._name,
            "ProgramArguments": _SERVE,
            "EnvironmentVariables": environment,
            "RunAtLoad": True,
        }
        write_private(self._file, plistlib.dumps(agent).decode())
        await self._run("launchctl", "enable", f"gui/{os.getuid()}/{self._name}")
        return "Omniscio will start when you log in."

    async def _run(self, *argv: str) -> None:
        if (done := await self.core.hosts.local.run(argv, "/", timeout=30)).status:
            raise OmniscioError(f"This computer would not allow it: {one_line(done.errors)}", "unavailable")
