"""What a feature is, and what it is given."""

import os
from datetime import datetime, time, timedelta
from typing import TypeVar, cast

from omniscio_tui.core.bus import Bus
from omniscio_tui.core.clock import Clock
from omniscio_tui.core.database import Database
from omniscio_tui.core.host_directory import Hosts
from omniscio_tui.core.local_host import LocalHost
from omniscio_tui.core.pending import PendingActions
from omniscio_tui.core.processes import ProcessLedger
from omniscio_tui.core.registry import Registry
from omniscio_tui.core.screens import Screens
from omniscio_tui.core.secrets import Secrets
from omniscio_tui.core.settings_store import SettingsStore
from omniscio_tui.core.tasks import Tasks
from omniscio_tui.core.timers import Timers
from omniscio_tui.model.catalog import FEATURES
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.events import Pushed, Toast
from omniscio_tui.model.home import Home

F = TypeVar("F", bound="Feature")


class Core:
    def __init__(self, home: Home, db: Database, clock: Clock) -> None:
        self.home, self.db, self.clock = home, db, clock
        self.tasks = Tasks()
        self.bus = Bus(db, self.tasks)
        self.secrets = Secrets(home)
        self.settings = SettingsStore(home, self.secrets, self.bus)
        self.pending = PendingActions(db, self.bus, clock)
        self.registry = Registry(self.pending, self.bus, clock, self.is_on, self.require)
        self.timers = Timers(db, self.registry, self.bus, clock, self.tasks)
        self.hosts = Hosts(LocalHost(home, self.settings, ProcessLedger(db)))
        self.screens = Screens()
        self.bus.subscribe(Pushed, self.screens.push)
        db.when_damaged = lambda message: self.screens.push(Toast(message, error=True))
        self.features: dict[type[Feature], Feature] = {}  # each after those that it uses

    def use(self, kind: type[F]) -> F:
        """The one instance of a feature."""
        if kind not in self.features:
            self.features[kind] = feature = kind(self)
            self.registry.add(feature, kind.part_of)
        return cast(F, self.features[kind])

    def today(self) -> tuple[float, float]:
        """When the owner's day began, and when it ends."""
        zone = self.settings.zone
        start = datetime.combine(datetime.fromtimestamp(self.clock.now(), zone).date(), time.min, zone)
        return start.timestamp(), (start + timedelta(days=1)).timestamp()

    def is_on(self, feature_id: str) -> bool:
        """Whether a feature of the catalog is on, by its setting or by a Lab switch here or on an attached screen."""
        feature = FEATURES[feature_id]
        switched = os.environ.get(feature.switch) == "1" or any(feature_id in s.labs for s in self.screens.attached)
        return feature.is_on(self.settings.values(), [feature_id] * switched)

    def require(self, feature_id: str) -> None:
        if not self.is_on(feature_id):
            feature = FEATURES[feature_id]
            raise OmniscioError(f"{feature.name} is turned off. Turn on the {feature.setting} setting.", "refused")


class Feature:
    """The service makes one of each subclass that a module of `features` exports, and registers its operations."""

    part_of = ""  # a feature of the catalog: while that is off, these operations are refused and not listed

    def __init__(self, core: Core) -> None:
        self.core = core

    async def start(self) -> None:
        """Runs before the doors open, so keep it quick: hand long work to `core.tasks`."""

    async def opened(self) -> None:
        """Runs once every feature has started."""

    async def stop(self) -> None:
        """Runs after the doors close, before `core.tasks` are cancelled."""

    def is_busy(self) -> bool:
        """Whether replacing the service now would cut work off."""
        return False
