"""Chief of Staff's chats, and the ordinary sessions that it passes work to."""

import re
from pathlib import Path

from msgspec.structs import replace

from omniscio_tui.claude.launch import Launch
from omniscio_tui.claude.rules import path_rules
from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.core.operations import Kind, Preview, operation, preview
from omniscio_tui.features.chief.documents import Documents
from omniscio_tui.features.chief.profile import ChiefProfile
from omniscio_tui.features.chief.router import Router
from omniscio_tui.features.search.reader import SlowReader
from omniscio_tui.features.search.session_search import Query
from omniscio_tui.features.sessions import Profile, Projects, Sessions
from omniscio_tui.features.sessions.launcher import require_trust
from omniscio_tui.features.sessions.sessions import TITLE_LIMIT, MessageText
from omniscio_tui.model.chief import CHIEF, NAME, QUOTED_LINES, ROUTED
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.events import SettingsChanged
from omniscio_tui.model.inbox import Detail
from omniscio_tui.model.sessions import Project, Session, Visibility
from omniscio_tui.model.text import one_line

_TOOLS = (
    "inbox.list",
    "agenda.today",
    "reminder.create",
    "reminder.list",
    "task.create",
    "task.list",
    "note.create",
    "note.search",
    "note.read",
    "library.search",
    "capabilities.search",
    "chief.batch",
    "chief.hand_off",
)
_LONGEST_NAME = 200  # of a folder of the CLI's copies; a longer one is cut there, and ends in a hash
_CHATS = """
SELECT * FROM shown_sessions AS chat
WHERE (profile = ?1 OR origin IN (?1, ?2)) AND title != '' AND hold != 'archived' AND (?3 = '' OR contains(title, ?3)
    OR EXISTS (
        SELECT 1 FROM entries WHERE session_id = chat.id AND role IN ('user', 'assistant') AND contains(text, ?3)))
ORDER BY updated_at DESC, created_at DESC LIMIT 500"""


class Chief(Feature):
    part_of = CHIEF

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._projects, self._sessions, self._reader = core.use(Projects), core.use(Sessions), core.use(SlowReader)
        self._router, self._folder = Router(core), core.home.workspaces / CHIEF
        self._documents = Documents(core)
        self._sessions.launcher.steps += [self._keep_chats_private, self._documents.fence]
        self._sessions.launcher.profiles[CHIEF] = ChiefProfile(
            core=core,
            name="chief",
            title=NAME,
            persona="chief-of-staff.md",
            knowledge="chief-knowledge",
            operations=_TOOLS,
            visibility="private",
            part_of=self.part_of,
        )

    async def start(self) -> None:
        if self._folder.exists():
            await self._own_project()
        self.core.bus.subscribe(SettingsChanged, lambda _: self._own_project() if self._folder.exists() else None)

    @operation("chief.new", Kind.OWNER, outside=True)
    async def new(self, text: MessageText, route: bool = True) -> Session:
        """A blank session for a new request to Chief of Staff: in the project that it is work for, else its own."""
        own = await self._own_project()
        if route and (project := await self._router.choose(text)):
            return await self._ordinary(project, ROUTED, "listed")
        item = QUOTED_LINES.match(text)
        return await self._sessions.create(
            own, title=one_line(item[0][1:].partition("\n")[0], TITLE_LIMIT) if item else ""
        )

    @operation("chief.chats", Kind.OWNER, outside=True)
    async def chats(self, q: Query = "") -> list[Session]:
        """All that was started from Chief of Staff, newest first; with `q`, those whose title or messages hold it."""
        if self._folder.exists():  # a screen's Lab switch may just have revealed it
            await self._own_project()
        rows = await self._reader.rows(_CHATS, CHIEF, ROUTED, q.strip())
        return [self._sessions.store.sessions.decode(row) for row in rows]

    @operation("chief.wrong_place", Kind.OWNER, outside=True)
    async def wrong_place(self, id: str) -> Session:
        """Stop and archive a routed session, and give its request to Chief of Staff instead."""
        session = await self._sessions.store.get(id)
        first = "SELECT text FROM entries WHERE session_id = ? AND role = 'user' ORDER BY seq LIMIT 1"
        if session.origin != ROUTED or session.hold == "archived" or not (text := await self.core.db.value(first, id)):
            raise OmniscioError("That request was not sent to a project, so there is nothing to move.", "conflict")
        await self._sessions.hold(id, "archived")
        async with self.core.db.transaction():
            moved = await self._sessions.create(await self._own_project())
            await self._sessions.post(moved.id, text)
            return await self._sessions.store.get(moved.id)

    @operation("chief.hand_off", Kind.CHANGE, agents=["chief"], outside=True)
    async def hand_off(self, prompt: MessageText, project: str = "") -> Session:
        """Start an ordinary Claude session for work on files or code, in a project or else in the documents folder."""
        place = await (self._place(project) if project else self._documents.project())
        async with self.core.db.transaction():
            session = await self._ordinary(place, CHIEF, "private")  # the prompt may quote notes or mail
            await self._sessions.post(session.id, prompt, literal=True)
            return await self._sessions.store.get(session.id)

    @preview("chief.hand_off")
    async def _preview_hand_off(self, prompt: str, project: str) -> Preview:
        place = await self._place(project) if project else None
        self._sessions.check_agents_message(place.profile if place else Profile.name, prompt)
        afterwards = "You can follow it under Chats."
        if not place:
            afterwards += f" Its files will be in {(await self._documents.choose()).in_words}."
        return Preview(
            f"Have Claude work on this in {place.name if place else 'your documents folder'}",
            [Detail("The work", prompt), Detail("Afterwards", afterwards)],
            costs_money=True,
            basis=(place.path, place.defaults) if place else afterwards,
            arguments={"project": place.id if place else ""},
        )

    async def _place(self, project: str) -> Project:
        require_trust(found := await self._sessions.project(project))
        return found

    async def _ordinary(self, project: Project, origin: str, visibility: Visibility) -> Session:
        """It asks before acting, whatever the project's usual mode."""
        options = replace(project.defaults, mode="default")
        return await self._sessions.create(project, origin=origin, visibility=visibility, options=options)

    async def _own_project(self) -> Project:
        """It is made when first used, and out of sight with its chats while the feature is off."""
        async with self.core.db.transaction():
            project = await self._projects.built_in(CHIEF, NAME, profile=CHIEF, hidden=True, pinned=True, position=2)
            if project.hidden == self.core.is_on(CHIEF):
                return await self._sessions.store.update_project(CHIEF, hidden=not project.hidden)
            return project

    async def _keep_chats_private(self, session: Session, launch: Launch) -> None:
        """The CLI keeps its own copy of each chat, in a folder named after the working directory."""
        if not session.host:
            copies = self.core.hosts.local.claude_folder(launch.credentials.config_dir) / "projects"
            for folder in {self._folder, *self._documents.folders} - {Path(launch.cwd)}:
                name = re.sub(r"[^a-zA-Z0-9]", "-", str(folder))
                start = name[:_LONGEST_NAME]
                rules = path_rules(("Read",), [copies / start])
                launch.deny += rules if start == name else [rule.replace(start, f"{start}*") for rule in rules]
