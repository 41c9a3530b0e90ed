"""Side questions, each asked of a hidden fork that can only read."""

import asyncio

from msgspec import Struct
from msgspec.structs import replace

from omniscio_tui.claude.launch import Launch
from omniscio_tui.claude.rules import path_rules
from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.core.operations import Kind, operation
from omniscio_tui.core.table import Table
from omniscio_tui.features.branching import Forks
from omniscio_tui.features.sessions import Profile, Sessions, prompts
from omniscio_tui.features.sessions.launcher import WITH_FOLDERS_SETTINGS
from omniscio_tui.features.triage import Eraser
from omniscio_tui.model.asides import ASIDE_PROFILE, Aside
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.events import SessionChanged
from omniscio_tui.model.sessions import Session

_BRIEFING = (
    "The next message is a side question. Another copy of you is carrying on with the work above, and will not see "
    "this. Answer the question briefly and leave that work alone. For this message you can only read files."
)


class _Branch(Struct):
    id: str
    parent_id: str
    last_entry_id: int


class AsideProfile(Profile):
    name = ASIDE_PROFILE
    visibility = "hidden"
    is_helper = True

    def __init__(self, core: Core) -> None:
        self._core = core

    async def prepare(self, session: Session, launch: Launch) -> None:
        launch.only_tools = ("Read", "Grep", "Glob")
        # It reads the settings that its parent reads, for their deny rules, sign-in and CLAUDE.md.
        launch.flags.append(WITH_FOLDERS_SETTINGS)
        launch.flags.append("--system-prompt-snapshot=off")  # else the model is still offered its parent's tools
        launch.flags += [f"--add-dir={folder}" for folder in session.options.extra_dirs]
        if not session.host:
            home = self._core.home
            databases = home.path.glob(f"{home.database.stem}*.db*")  # with its log of writes, and earlier copies
            folders = (home.path / "run", home.form_drafts)
            launch.deny += path_rules(("Read",), (home.token, home.secrets, *databases, *folders))


class Asides(Feature):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._sessions, self._forks, self._eraser = core.use(Sessions), core.use(Forks), core.use(Eraser)
        self._store, self._transcripts = self._sessions.store, self._sessions.transcripts
        self._branches = Table(core.db, "asides", _Branch, "aside")
        self._one_change = asyncio.Lock()
        self._sessions.launcher.profiles[ASIDE_PROFILE] = AsideProfile(core)
        self._sessions.parts.briefings.append(self._brief)
        core.bus.subscribe(SessionChanged, lambda event: event.session.deleted_at and self._follow_out(event.session))

    @operation("aside.find", Kind.OWNER)
    async def find(self, parent_id: str) -> Session | None:
        """A session's aside, if it has one."""
        return await self._store.sessions.first("WHERE id = (SELECT id FROM asides WHERE parent_id = ?)", parent_id)

    @operation("aside.list", Kind.OWNER)
    async def list_asides(self) -> list[Aside]:
        """The asides that have not been dismissed, the latest first."""
        rows = await self.core.db.rows(
            "SELECT chat.*, parent_id, parent.title AS parent_title FROM asides JOIN sessions AS chat USING (id)"
            " JOIN shown_sessions AS parent ON parent.id = parent_id ORDER BY chat.updated_at DESC"
        )
        return [Aside(self._store.sessions.decode(row), row["parent_id"], row["parent_title"]) for row in rows]

    @operation("aside.open", Kind.OWNER, outside=True)
    async def open(self, parent_id: str) -> Session:
        """A session's aside, to send questions to. If it has none, one branches off from where the session is now."""
        async with self._one_change:
            parent = await self._store.get(parent_id)
            # A helper's limits and privacy are its profile's, and would not follow its chat into an aside and beyond.
            if parent.profile != Profile.name or parent.visibility != "listed":
                raise OmniscioError("A helper's chat or a private one cannot have an aside.", "refused")
            if not parent.title:
                raise OmniscioError("There is nothing to ask about yet.")
            if found := await self.find(parent_id):
                return found
            last = await self.core.db.value("SELECT max(id) FROM entries WHERE session_id = ?", parent_id)
            options = replace(parent.options, mode="", allowed_tools=())
            aside = await self._forks.fork(
                parent, copy_transcript=False, title="", profile=ASIDE_PROFILE, visibility="hidden", options=options
            )
            await self._branches.insert(_Branch(aside.id, parent_id, last or 0))
            self.core.bus.changed("asides")
            return aside

    @operation("aside.dismiss", Kind.OWNER, outside=True)
    async def dismiss(self, id: str) -> None:
        """Stop an aside and erase it."""
        async with self._one_change:
            await self._erase((await self._branches.get(id)).id)

    @operation("aside.promote", Kind.OWNER, outside=True)
    async def promote(self, id: str) -> Session:
        """Turn an aside into an ordinary session, with the permissions that a new session of its project has."""
        async with self._one_change:
            branch, aside = await self._branches.get(id), await self._store.get(id)
            if not aside.title:
                raise OmniscioError("Ask a question first.")
            if (runner := self._sessions.runner(aside)).busy:
                raise OmniscioError("Claude is still answering. Stop it first, or wait.", "conflict")
            await runner.keeper.stop()  # which also completes its record
            defaults = (await self._store.projects.get(aside.project_id)).defaults
            session = await self._forks.fork(
                aside,
                copy_transcript=False,
                title=aside.title,
                profile=Profile.name,
                visibility="listed",
                options=replace(aside.options, mode=defaults.mode, allowed_tools=defaults.allowed_tools),
            )
            session = await self._move_record(branch, aside, session.id)
            await self._erase(id)
            return session

    async def _move_record(self, branch: _Branch, aside: Session, to: str) -> Session:
        db, transcripts = self.core.db, self._transcripts
        async with db.transaction():
            await self._forks.copy_entries(branch.parent_id, await self._shared_entries(branch), to)
            await transcripts.notice(to, f"An aside to “{(await self._store.get(branch.parent_id)).title}” began here.")
            await self._forks.copy_entries(aside.id, await transcripts.count(aside.id), to)
            await transcripts.notice(to, "Promoted to a session: Claude has its usual tools from here on.")
            await db.write("UPDATE costs SET session_id = ? WHERE session_id = ?", to, aside.id)
            await db.write("UPDATE drafts SET session_id = ? WHERE session_id = ?", to, aside.id)
            return await self._store.update(to, cost_usd=aside.cost_usd, preview=aside.preview)

    async def _shared_entries(self, branch: _Branch) -> int:
        """How many of the parent's entries the aside knows. Counted by id, since the parent may have been rewound."""
        query = "SELECT count(*) FROM entries WHERE session_id = ? AND seq >= 0 AND id <= ?"
        return int(await self.core.db.value(query, branch.parent_id, branch.last_entry_id))

    async def _erase(self, id: str) -> None:
        await self._sessions.hold(id, "archived")
        async with self.core.db.transaction():
            await self._store.update(id, deleted_at=self.core.clock.now())
            await self._eraser.erase([id])
            self.core.bus.changed("asides")

    async def _follow_out(self, deleted: Session) -> None:
        async with self._one_change:
            if aside := await self.find(deleted.id):
                await self._erase(aside.id)

    async def _brief(self, id: str) -> str:
        if not (branch := await self._branches.first("WHERE id = ?", id)):
            return ""
        if (await self._store.get(id)).claude_id:
            return _BRIEFING
        # The CLI has no record to branch off from, and the aside's own transcript does not hold its parent's.
        stop = await self._shared_entries(branch)
        earlier = await self._transcripts.window(branch.parent_id, stop - prompts.RECAP_ENTRIES, stop)
        return f"{prompts.recap(earlier)}\n\n{_BRIEFING}"
