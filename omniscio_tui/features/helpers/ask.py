"""Ask Omniscio: the guide that explains the app."""

from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.core.operations import Kind, operation
from omniscio_tui.features.helpers.fallback import FallbackProfile
from omniscio_tui.features.helpers.settings import HelperSettings
from omniscio_tui.features.sessions import Projects, Sessions
from omniscio_tui.features.sessions.sessions import MessageText
from omniscio_tui.model.events import SettingsChanged
from omniscio_tui.model.sessions import ASK_PROJECT, Session

TITLE = "Ask Omniscio"
_TOOLS = (
    "library.search",
    "state",
    "sessions.search",
    "ui.snapshot",
    "ui.highlight",
    "capabilities.search",
    "session.new",
)
# A request, an error, a stall or a card. Of the unread replies, only one that ends in a question asks for anything.
_WAITING = """AS chat WHERE project_id = ? AND hold = '' AND snoozed_until IS NULL AND (
    status = 'needs_you' AND (reason != 'reply' OR (
        SELECT rtrim(text, char(10) || ' *_)') LIKE '%?' FROM entries
        WHERE session_id = chat.id AND role = 'assistant' ORDER BY seq DESC LIMIT 1))
    OR id IN (SELECT session_id FROM pending_actions
        WHERE status = 'pending' AND id NOT IN (SELECT id FROM snoozed_rows))
) ORDER BY updated_at DESC"""


class Ask(Feature):
    part_of = "ask"

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._projects, self._sessions = core.use(Projects), core.use(Sessions)
        self._sessions.launcher.profiles["ask"] = FallbackProfile(
            core=core,
            name="ask",
            title=TITLE,
            persona="ask-omniscio.md",
            operations=_TOOLS,
            surface="ask_amc",
            part_of=self.part_of,
        )

    async def start(self) -> None:
        await self._projects.built_in(ASK_PROJECT, TITLE, profile="ask", pinned=True, position=1)
        await self._follow_switch()
        self.core.bus.subscribe(SettingsChanged, lambda _: self._follow_switch())

    async def _follow_switch(self) -> None:
        store = self._sessions.store
        async with self.core.db.transaction():
            hidden = not self.core.settings.of(HelperSettings).ask_omniscio_enabled
            if (await store.projects.get(ASK_PROJECT)).hidden != hidden:
                await store.update_project(ASK_PROJECT, hidden=hidden)

    @operation("ask.open", Kind.OWNER)
    async def open(self) -> Session:
        """The Ask Omniscio chat that waits on you, or else a blank one."""
        return await self._sessions.store.shown.first(_WAITING, ASK_PROJECT) or await self._sessions.blank(ASK_PROJECT)

    @operation("ask.new", Kind.OWNER)
    async def new(self, text: MessageText) -> Session:
        """Put a question to Ask Omniscio, in a chat of its own."""
        return await self.begin(text)

    async def begin(self, text: str, context: str = "", origin: str = "user") -> Session:
        async with self.core.db.transaction():
            session = await self._sessions.create(await self._sessions.project(ASK_PROJECT), origin=origin)
            await self._sessions.post(session.id, text, context=context)
            return await self._sessions.store.get(session.id)
