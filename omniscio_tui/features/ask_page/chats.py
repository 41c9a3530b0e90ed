"""The popover's chats. These operations are the only ones that list a hidden session."""

from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.core.operations import Kind, operation
from omniscio_tui.features.ask_page.capture import Capture
from omniscio_tui.features.ask_page.profile import PageProfile
from omniscio_tui.features.ask_page.settings import require_consent
from omniscio_tui.features.branching import Forks
from omniscio_tui.features.helpers.profile import READING_TOOLS
from omniscio_tui.features.sessions import Projects, Sessions
from omniscio_tui.features.sessions.launcher import require_trust
from omniscio_tui.features.vault import Notes
from omniscio_tui.model.ask_page import PAGE_PROFILE, Glimpse
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.events import Changed, SettingsChanged
from omniscio_tui.model.sessions import Session

PROJECT, TITLE = "ask-page", "Ask about this page"
_MOST_LISTED = 500
_FOLDERS = ("overview", "backups")  # the topics that may bring another folder to close
_OURS = f"WHERE project_id = '{PROJECT}' AND deleted_at IS NULL"
_WAITS = "reason IN ('permission', 'question', 'plan')"


class PageChats(Feature):
    part_of = "ask_page"

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        core.use(Notes)
        self._projects, self._sessions, self._forks = core.use(Projects), core.use(Sessions), core.use(Forks)
        self._table, self._capture = self._sessions.store.sessions, Capture(core)
        self._sessions.launcher.profiles[PAGE_PROFILE] = profile = PageProfile(
            core=core,
            name="page",
            title=TITLE,
            persona="ask-about-this-page.md",
            built_in_tools=(*READING_TOOLS, "Write", "Edit"),
            operations=("library.search", "ui.snapshot", "ui.highlight"),
            reads_library=False,  # we never write into a folder that it could fill with links
            surface="ask_page",
            visibility="hidden",
            part_of=self.part_of,
        )
        core.bus.subscribe(Changed, lambda event: profile.follow_folders() if event.topic in _FOLDERS else None)
        core.bus.subscribe(SettingsChanged, lambda _: profile.follow_folders())

    async def start(self) -> None:
        await self._projects.built_in(PROJECT, TITLE, profile=PAGE_PROFILE, hidden=True)

    async def _own(self, id: str) -> Session:
        if not (chat := await self._table.first(f"{_OURS} AND id = ?", id)):
            raise OmniscioError("The popover has no such chat.", "not_found")
        return chat

    @operation("ask_page.open", Kind.OWNER)
    async def open(self, id: str = "") -> Session:
        """A chat of the popover. With no id, one that waits for an answer, else the latest."""
        require_consent(self.core)
        if id:
            return await self._own(id)
        return await self.waiting() or await self._table.first(f"{_OURS} ORDER BY updated_at DESC") or await self.new()

    @operation("ask_page.new", Kind.OWNER)
    async def new(self) -> Session:
        """A blank chat for the popover."""
        require_consent(self.core)
        blank = await self._sessions.blank(PROJECT)
        return await self._sessions.store.update(blank.id, updated_at=self.core.clock.now())

    @operation("ask_page.history", Kind.OWNER)
    async def history(self) -> list[Session]:
        """The popover's past chats, the latest first."""
        return await self._table.select(f"{_OURS} AND title != '' ORDER BY updated_at DESC LIMIT ?", _MOST_LISTED)

    @operation("ask_page.waiting", Kind.OWNER)
    async def waiting(self) -> Session | None:
        """A chat of the popover that waits for Allow or Deny, if there is one."""
        return await self._table.first(f"{_OURS} AND {_WAITS} ORDER BY updated_at DESC")

    @operation("ask_page.capture", Kind.OWNER)
    async def capture(self, glimpse: Glimpse) -> str:
        """The text that describes a page to the popover's Claude."""
        require_consent(self.core)
        return await self._capture.describe(glimpse)

    @operation("ask_page.move", Kind.OWNER, outside=True)
    async def move(self, id: str, project: str) -> Session:
        """Continue a chat of the popover as an ordinary session in a project. The chat itself stays where it is."""
        chat, target = await self._own(id), await self._sessions.project(project)
        require_trust(target)
        if not chat.title or target.profile != "project":
            raise OmniscioError("Only a chat that has begun can be continued, and only in a project.")
        # Another machine or account has no record of the conversation, so there Claude is told it from our copy.
        same_record = (target.host, target.account) == (chat.host, chat.account)
        afresh = {} if same_record else {"claude_id": "", "resume_at": "", "fork_pending": False}
        fork = await self._forks.fork(chat, title=chat.title, model="")
        return await self._sessions.update(
            fork.id,
            project_id=target.id,
            profile=target.profile,
            visibility="listed",
            host=target.host,
            cwd=target.path,
            account=target.account,
            config_dir="" if target.host else chat.config_dir,
            options=target.defaults,
            **afresh,
        )
