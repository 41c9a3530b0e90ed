"""Finds a host by its name."""

from collections.abc import Callable

from omniscio_tui.core.hosts import Host
from omniscio_tui.core.local_host import LocalHost
from omniscio_tui.model.errors import OmniscioError


class Hosts:
    def __init__(self, local: LocalHost) -> None:
        self.local = local
        self.remote: Callable[[str], Host] | None = None

    def get(self, name: str) -> Host:
        if not name:
            return self.local
        if not self.remote:
            raise OmniscioError(f"The host {name} cannot be reached.", "unavailable")
        return self.remote(name)
