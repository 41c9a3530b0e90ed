"""A helper, as data."""

import asyncio
from dataclasses import dataclass
from pathlib import Path

from omniscio_tui.claude.launch import Launch
from omniscio_tui.claude.rules import path_rules
from omniscio_tui.core.cron import moment_in_words
from omniscio_tui.core.feature import Core
from omniscio_tui.core.operations import Agent, Caller
from omniscio_tui.core.other_homes import other_homes
from omniscio_tui.features.helpers import workspace
from omniscio_tui.features.helpers.tools import any_operation_tool, operation_tool
from omniscio_tui.features.sessions import Profile
from omniscio_tui.model.chat import QueuedMessage
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.help import Surface
from omniscio_tui.model.home import shipped
from omniscio_tui.model.sessions import Session, Visibility

_WEB_TOOLS = ("WebFetch", "WebSearch")
READING_TOOLS = ("Read", "Grep", "Glob", *_WEB_TOOLS)


@dataclass(kw_only=True)
class HelperProfile(Profile):
    """It runs with none of the user's Claude settings but their sign-in and deny rules."""

    core: Core
    name: Agent
    title: str
    persona: str  # its file in personas/
    built_in_tools: tuple[str, ...] = READING_TOOLS
    operations: tuple[str, ...]  # each a tool of its own; with capability search, it can call what that finds too
    reads_library: bool = True  # its folder gets a fresh copy of the manual at each start
    knowledge: str = ""  # a folder in personas/ whose pages are copied there too
    surface: Surface | None = None  # its opening questions go in the question log under this name
    visibility: Visibility = "listed"
    part_of: str  # a feature of the catalog: while that is off, it takes no message
    is_helper = True

    def require_open(self) -> None:
        self.core.require(self.part_of)

    async def answer(self, session: Session, message: QueuedMessage) -> str | None:
        self.require_open()
        return None

    async def prepare(self, session: Session, launch: Launch) -> None:
        core, caller = self.core, Caller(self.name, self.title, session.id)
        launch.only_tools = self.built_in_tools
        launch.tools = [operation_tool(core, name, caller) for name in self.operations]
        if "capabilities.search" in self.operations:
            launch.tools.append(any_operation_tool(core, caller))
        launch.deny += self._off_limits(Path(session.cwd), launch.credentials.config_dir)
        launch.ask += [tool for tool in _WEB_TOOLS if tool in self.built_in_tools]  # the CLI trusts some sites unasked
        try:
            persona = await asyncio.to_thread(self._gather_context, Path(session.cwd))
        except (OSError, UnicodeError) as error:
            raise OmniscioError(
                f"{self.title} did not start, because its instructions and manual could not be put in place: {error}.",
                "unavailable",
            ) from error
        launch.system_prompt = f"{persona}\nWhen this chat was last opened it was {self._now()}."

    def _now(self) -> str:
        zone = self.core.settings.zone
        return f"{moment_in_words(self.core.clock.now(), zone)} ({zone})"

    def _off_limits(self, folder: Path, config_dir: str) -> list[str]:
        """Rules for what no approval can open: our homes but for its own folder, the user's credentials and chats."""
        home, user = self.core.home, self.core.hosts.local.user_home
        # On a named account, the user's own folder is not the helper's.
        named = (config_dir, self.core.hosts.local.config_dir)
        configs = {user / ".claude", *(Path(folder) for folder in named if folder)}
        # A rule on the whole home would cover the folder too, so each neighbour is named.
        neighbours = {*home.path.iterdir(), *home.workspaces.iterdir()} - {folder, *folder.parents}
        copies = (other for other in other_homes(home) if not folder.is_relative_to(other))
        # These may first appear in the middle of a turn, as when a screen is opened to answer its card.
        late = (home.screen_cache, home.form_drafts, *(home.path / name for name in ("run", "attachments", "accounts")))
        ours = (*neighbours, *copies, *late, home.token, home.secrets, home.settings)
        # `projects` is the CLI's record of every chat, Chief of Staff's and the popover's too.
        names = (".credentials.json", "projects", "settings.json", ".claude.json")
        theirs = (*(config / name for config in sorted(configs) for name in names), user / ".claude.json")
        return path_rules(("Read",), (*ours, *theirs, "/proc"))

    def _gather_context(self, folder: Path) -> str:
        """Bring its folder up to date, and give its persona."""
        personas = shipped("personas")
        if self.reads_library:
            pages = list((personas / self.knowledge).iterdir()) if self.knowledge else []
            pack = {f"{self.knowledge}/{page.name}": page.read_text(encoding="utf-8-sig") for page in pages}
            workspace.refresh(folder, pack)
        return (personas / self.persona).read_text(encoding="utf-8-sig")
