"""Greets clients, and decides when the service stops or makes way for newer code."""

import asyncio
import os
from collections.abc import Iterator
from contextlib import contextmanager

from msgspec import Struct

from omniscio_tui import __version__
from omniscio_tui.core.database import storage_error
from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.core.local_host import bundled_claude
from omniscio_tui.core.operations import Kind, operation
from omniscio_tui.core.settings import General
from omniscio_tui.features.helpers.fallback import KILL_SWITCH
from omniscio_tui.features.inbox import Inbox
from omniscio_tui.features.sessions.payers import payer_in
from omniscio_tui.model.build import build_time
from omniscio_tui.model.catalog import FEATURES
from omniscio_tui.model.credentials import CREDENTIAL_VARIABLES
from omniscio_tui.model.events import SessionChanged
from omniscio_tui.model.wire import Hello, Welcome

_QUIET_SECONDS = 1


class ServiceStatus(Struct):
    pid: int
    version: str
    home: str
    working: int
    needs_you: int
    screens: int


class Lifetime(Feature):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self.ended = asyncio.Event()
        self.successor = ""  # the Python that holds newer code
        self._build = build_time()
        self._uses = 0

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Put off making way for newer code, while a call is answered or a command is connected."""
        self._uses += 1
        try:
            yield
        finally:
            self._uses -= 1
            if self.successor:
                self._make_way_soon()

    def is_busy(self) -> bool:
        return self._uses > 0

    def greet(self, hello: Hello) -> Welcome:
        """The answer to the owner's first call."""
        core = self.core
        if hello.build > self._build:
            if not self.successor:
                core.bus.subscribe(SessionChanged, lambda _: self._make_way_soon())
            self.successor = hello.python
            if self._make_way():
                return Welcome(replacing=True)
        core.settings.reload()
        core.hosts.local.use_ssh_agent(hello.environment.get("SSH_AUTH_SOCK", ""))
        labs = [
            id
            for id, feature in FEATURES.items()
            if "1" in (hello.environment.get(feature.switch), os.environ.get(feature.switch))
        ]
        notices = [core.settings.problem] if core.settings.problem else []
        if core.db.damage and hello.screen:  # a command says it when it is refused
            notices.append(storage_error(core.db.damage).message)
        if not (bundled_claude() or core.settings.of(General).claude_path):
            notices.append("The tested Claude CLI is not installed, so the one on your PATH is used.")
        if hello.environment.get(KILL_SWITCH) and not os.environ.get(KILL_SWITCH):
            notices.append(f"The running service started without {KILL_SWITCH}. Run `omniscio stop` to apply it.")
        return Welcome(core.settings.values(), labs, self._credential_difference(hello.environment), notices)

    def _credential_difference(self, theirs: dict[str, str]) -> str:
        differing = [name for name in CREDENTIAL_VARIABLES if theirs.get(name, "") != os.environ.get(name, "")]
        if not differing:
            return ""
        ours, shell = (payer_in(environment) or "your Claude sign-in" for environment in (os.environ, theirs))
        return f"The service pays with {ours}; this shell would use {shell} (differing: {', '.join(differing)})."

    def _make_way(self) -> bool:
        if not any(feature.is_busy() for feature in self.core.features.values()):
            self.ended.set()
        return self.ended.is_set()

    def _make_way_soon(self) -> None:
        # What follows from that, such as a recipe's next step, gets to start first.
        asyncio.get_running_loop().call_later(_QUIET_SECONDS, self._make_way)

    @operation("service.status", Kind.OWNER)
    async def status(self) -> ServiceStatus:
        """How the service is doing."""
        core = self.core
        working = await core.db.value("SELECT count(*) FROM sessions WHERE status IN ('starting', 'running')")
        needs_you = await core.use(Inbox).count()
        return ServiceStatus(
            os.getpid(), __version__, str(core.home.path), working, needs_you, len(core.screens.attached)
        )

    @operation("service.restart", Kind.OWNER)
    async def restart(self) -> int:
        """Stop the service, so that the next client starts one with its own environment. Work is interrupted.
        Gives the number of open screens.
        """
        self.successor = ""
        asyncio.get_running_loop().call_soon(self.ended.set)
        return len(self.core.screens.attached)
