"""Which sessions have the memory tools, and the tools themselves."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta

from omniscio_tui.claude.launch import Launch
from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.core.operations import Agent, Caller, Kind, Preview, operation, preview
from omniscio_tui.core.settings import SettingsGroup, setting
from omniscio_tui.features.helpers.tools import operation_tool
from omniscio_tui.features.mempalace.memories import Memories
from omniscio_tui.features.search.session_search import Query
from omniscio_tui.features.sessions import Profile, Sessions, StatusChanged, TurnEnded
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.mempalace import MEMORY_CHARACTERS, Memory
from omniscio_tui.model.sessions import Session
from omniscio_tui.model.text import one_line

Reach = Literal["project", "global"]
_SESSIONS: tuple[Agent, ...] = ("session",)
_OPERATIONS = ("memory.remember", "memory.recall")


class MemPalaceSettings(SettingsGroup):
    mempalace_enabled: bool = setting(
        False,
        "MemPalace in every project",
        "Sessions can keep what they learn and recall it later. A choice that you made for one project comes first.",
        page="Features",
        in_state=True,
    )


class MemoryAccess(Feature):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._sessions, self._memories = core.use(Sessions), core.use(Memories)
        self._switches: dict[str, bool] = {}  # by project
        self._sessions.launcher.steps.append(self._equip)
        # One or the other comes before every turn.
        core.bus.subscribe(StatusChanged, lambda event: self._renew_child(event.session))
        core.bus.subscribe(TurnEnded, lambda event: self._renew_child(event.session))

    async def start(self) -> None:
        self._switches = {id: bool(on) for id, on in await self.core.db.rows("SELECT * FROM memory_switches")}

    @operation("memory.switches", Kind.OWNER)
    async def switches(self) -> dict[str, bool]:
        """The projects in which MemPalace is on or off whatever its setting says, by id."""
        return self._switches

    @operation("memory.switch", Kind.OWNER)
    async def switch(self, project: str, on: bool | None) -> None:
        """Turn MemPalace on or off in one project. With `on` null, the project follows the setting again."""
        if (found := await self._sessions.project(project)).profile != Profile.name:
            raise OmniscioError("A helper never has MemPalace.", "refused")
        if on is None:
            await self.core.db.write("DELETE FROM memory_switches WHERE project_id = ?", found.id)
        else:
            await self.core.db.write("INSERT OR REPLACE INTO memory_switches VALUES (?, ?)", found.id, on)
        await self.start()
        self.core.bus.changed("memories")

    @operation("memory.remember", Kind.IMMEDIATE, agents=_SESSIONS)
    async def remember(
        self, caller: Caller, text: Annotated[str, Meta(max_length=MEMORY_CHARACTERS)], scope: Reach = "project"
    ) -> str:
        """Keep one lasting fact for future sessions: a decision and its reason, a preference of the user's, or
        something that was hard to find out. Write it to be understood alone. Leave out secrets and passing details.
        Use the scope "global" only for what holds in every project. The user is told.
        """
        session = await self._session_of(caller)
        await self._memories.add(text, session.project_id if scope == "project" else "", session.id)
        return "Remembered."

    @preview("memory.remember")
    async def _preview_remember(self, caller: Caller, text: str, scope: Reach) -> Preview:
        writer, where = one_line((await self._session_of(caller)).title, 40), " for every project" * (scope == "global")
        return Preview(f"“{writer}” remembered{where}: {one_line(self._memories.checked(text), 120)}")

    @operation("memory.recall", Kind.READ, agents=_SESSIONS, outside=True)
    async def recall(self, caller: Caller, q: Query = "", limit: Annotated[int, Meta(ge=1, le=20)] = 5) -> str:
        """Look up what earlier sessions remembered, in this project and globally. Do so as you start on a task, and
        before asking the user something that they may have said before. `q` is a few words, matched by keyword and by
        meaning; without it you get the latest.
        """
        found = await self._memories.find(q, limit, (await self._session_of(caller)).project_id)
        if not found:
            return "Nothing was found. Fewer words find more."
        return "\n\n".join(["These notes may be out of date.", *map(self._dated, found)])

    def _dated(self, memory: Memory) -> str:
        day = datetime.fromtimestamp(memory.edited_at or memory.created_at, self.core.settings.zone).date()
        return f"[{day}, {'this project' if memory.project_id else 'global'}] {memory.text}"

    def _is_on(self, session: Session) -> bool:
        is_ordinary = session.profile == Profile.name and session.visibility == "listed"
        everywhere = self.core.settings.of(MemPalaceSettings).mempalace_enabled
        return is_ordinary and self._switches.get(session.project_id, everywhere)

    async def _session_of(self, caller: Caller) -> Session:
        """Checked at each call, since a child that is at work keeps the tools that it started with."""
        if caller.agent != "session" or not caller.session_id:
            raise OmniscioError("This is a session's own tool. Use memory.list and memory.add.", "refused")
        if not self._is_on(session := await self._sessions.store.get(caller.session_id)):
            raise OmniscioError("MemPalace is turned off for this session.", "refused")
        return session

    async def _equip(self, session: Session, launch: Launch) -> None:
        if self._is_on(session):
            caller = Caller("session", "MemPalace", session.id)
            launch.tools += [operation_tool(self.core, name, caller) for name in _OPERATIONS]
            # The CLI's snapshot would go on offering them to the model after MemPalace is turned off.
            launch.flags.append("--system-prompt-snapshot=off")

    def _renew_child(self, session: Session) -> None:
        if run := self._sessions.runner(session).keeper.run:
            is_equipped = any(tool.name == "memory_recall" for tool in run.child.launch.tools)
            run.outdated |= is_equipped != self._is_on(session)
