"""Remembers what Claude last said about each account's plan limits."""

from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.core.operations import OWNER, Caller, Kind, operation
from omniscio_tui.core.table import Table
from omniscio_tui.features.sessions import RateLimitSeen, Sessions
from omniscio_tui.features.sessions.payers import payer_in
from omniscio_tui.model.triage import UsageLimit

_MARGIN_SECONDS = 60  # our clock and Anthropic's may differ


class UsageLimits(Feature):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._sessions = core.use(Sessions)
        self._table = Table(core.db, "usage_limits", UsageLimit, "usage limit")
        core.bus.subscribe(RateLimitSeen, self._note)

    async def start(self) -> None:
        if payer_in(self.core.hosts.local.environment):  # a key pays now, so the plan that paid before limits nothing
            await self.core.db.write("DELETE FROM usage_limits WHERE host = '' AND account = ''")

    async def _note(self, event: RateLimitSeen) -> None:
        info, session, now = event.info, event.session, self.core.clock.now()
        windows = {name: {**each, "status": "allowed"} for name, each in (info.get("unifiedWindows") or {}).items()}
        if binding := info.get("rateLimitType"):
            windows[binding] = windows.get(binding, {}) | info
        async with self.core.db.transaction():
            await self.core.db.write_many(
                "INSERT OR REPLACE INTO usage_limits VALUES (?, ?, ?, ?, ?, ?, ?)",
                [
                    (
                        session.host,
                        session.account,
                        name,
                        each["status"],
                        *map(each.get, ("resetsAt", "utilization")),
                        now,
                    )
                    for name, each in windows.items()
                ],
            )
            self.core.bus.changed("limits")

    @operation("usage.limits", Kind.READ)
    async def limits(self, session_id: str = "", caller: Caller = OWNER) -> list[UsageLimit]:
        """The plan's usage limits that have not reset yet, the soonest first: all, or those of a session's account."""
        known = await self._table.select("WHERE coalesce(resets_at > ?, 1) ORDER BY resets_at", self.core.clock.now())
        if not session_id:
            return known
        session = await self._sessions.get(session_id, caller)
        return [limit for limit in known if (limit.host, limit.account) == (session.host, session.account)]

    @operation("usage.next_reset", Kind.OWNER)
    async def next_reset(self, session_id: str) -> float | None:
        """Just after the last of a session's exhausted limits resets; with none exhausted, the soonest to reset."""
        resets = [(limit.resets_at, limit.status) for limit in await self.limits(session_id) if limit.resets_at]
        blocking = [at for at, status in resets if status == "rejected"]
        return (max(blocking) if blocking else resets[0][0]) + _MARGIN_SECONDS if resets else None
