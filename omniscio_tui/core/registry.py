"""Every operation, and the gate that every door goes through."""

import logging
import sqlite3
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from msgspec import Struct

from omniscio_tui.core.bus import Bus
from omniscio_tui.core.clock import Clock
from omniscio_tui.core.database import is_damage, storage_error
from omniscio_tui.core.operations import Caller, Kind, Operation
from omniscio_tui.core.pending import PendingActions
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.events import Toast
from omniscio_tui.model.unknown import no_such

log = logging.getLogger(__name__)
READS_A_MINUTE = 60
CHANGES_A_MINUTE = 30


class Drafted(Struct):
    """An agent's answer when its change waits for the owner."""

    id: str
    status: str = "pending"


class Registry:
    def __init__(
        self,
        pending: PendingActions,
        bus: Bus,
        clock: Clock,
        is_on: Callable[[str], bool],
        require: Callable[[str], None],
    ) -> None:
        self._pending, self._bus, self._clock = pending, bus, clock
        self._is_on, self._require = is_on, require
        self._part_of: dict[str, str] = {}  # the feature of the catalog that an operation needs, by its name
        self._operations: dict[str, Operation] = {}
        self._recent: defaultdict[tuple[object, ...], deque[float]] = defaultdict(deque)

    def __iter__(self) -> Iterator[Operation]:
        return iter(self._operations.values())

    def offered(self) -> list[Operation]:
        """All but those of a feature that is switched off or still in the Lab."""
        off = {feature for feature in set(self._part_of.values()) if feature and not self._is_on(feature)}
        return [each for each in self if self._part_of[each.name] not in off]

    def require_on(self, operation: Operation) -> None:
        if feature := self._part_of[operation.name]:
            self._require(feature)

    def add(self, feature: object, part_of: str = "") -> None:
        """Register the operations that a feature's class declares."""
        members = {name: getattr(member, "__dict__", {}) for name, member in vars(type(feature)).items()}
        previewers = {
            marks["previews"]: getattr(feature, name) for name, marks in members.items() if "previews" in marks
        }
        for name, marks in members.items():
            if declared := marks.get("declaration"):
                if declared.name in self._operations:
                    raise TypeError(f"{declared.name} is declared twice")
                self._operations[declared.name] = Operation(getattr(feature, name), previewers.get(declared.name))
                self._part_of[declared.name] = part_of

    def get(self, name: str) -> Operation:
        if name not in self._operations:
            raise OmniscioError(no_such("operation", name, self._operations), "not_found")
        return self._operations[name]

    async def call(self, name: str, arguments: Mapping[str, Any], caller: Caller) -> Any:
        """Run an operation under the safety rules. Whatever goes wrong is raised as an OmniscioError."""
        try:
            operation = self.get(name)
            if caller.is_owner:
                self.require_on(operation)
                return await operation.run(arguments, caller)
            return await self._call_as_agent(operation, arguments, caller)
        except OmniscioError:
            raise
        except OverflowError as error:
            raise OmniscioError(f"Bad input for {name}: a number is too large.") from error
        except Exception as error:
            log.exception("%s failed", name)
            if isinstance(error, sqlite3.OperationalError | OSError) or is_damage(error):
                raise storage_error(error) from error
            raise OmniscioError(
                f"{name} failed unexpectedly. The service's log has the details.", "internal"
            ) from error

    async def _call_as_agent(self, operation: Operation, arguments: Mapping[str, Any], caller: Caller) -> Any:
        if caller.agent not in operation.agents:
            raise OmniscioError(f"{operation.name} is not open to this agent.", "refused")
        self.require_on(operation)
        self._count(caller, operation.kind is Kind.READ)
        if operation.kind is Kind.READ:
            return await operation.run(arguments, caller)
        preview = await operation.preview(arguments, caller)
        arguments = {**arguments, **(preview.arguments or {})}
        if operation.kind is Kind.CHANGE if preview.ask_first is None else preview.ask_first:
            return Drafted((await self._pending.draft(operation, arguments, preview, caller)).id)
        result = await operation.run(arguments, caller)
        if preview.title:
            self._bus.publish(Toast(f"{caller.name}: {preview.title}"))
        return result

    def _count(self, caller: Caller, is_read: bool) -> None:
        limit, what = (READS_A_MINUTE, "reads") if is_read else (CHANGES_A_MINUTE, "changes")
        # Outside agents share one allowance: the session that one names is only its own claim.
        session_id = "" if caller.agent == "outside" else caller.session_id
        now = self._clock.now()
        for key in [key for key, times in self._recent.items() if abs(now - times[-1]) >= 60]:
            del self._recent[key]  # else each helper chat would leave one behind
        recent = self._recent[caller.agent, session_id, is_read]
        while recent and recent[0] <= now - 60:
            recent.popleft()
        if len(recent) >= limit:
            raise OmniscioError(f"The limit is {limit} {what} a minute.", "limited", retry_after=recent[0] + 60 - now)
        recent.append(now)
