"""Slash commands, file names and earlier prompts, for the composer to offer."""

import asyncio
from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.core.operations import Kind, operation
from omniscio_tui.features.composing.file_index import FileIndex, list_files
from omniscio_tui.features.sessions import Sessions, TurnEnded
from omniscio_tui.features.sessions.launcher import require_trust
from omniscio_tui.model.sessions import Session
from omniscio_tui.model.workbench import SHELL_TOOL, SlashCommand

_OFFERED_FILES = 30
_FOLDERS_KEPT = 3
_FRESH_SECONDS = 30
_LONGEST_PROMPT = 20_000
# Limited to recent sessions first, so that the cost does not grow with the history.
_HISTORY = f"""SELECT iif(role = 'user', text, '!' || text) AS typed FROM entries WHERE id IN (
        SELECT id FROM entries WHERE role = 'user' AND session_id IN (
            SELECT ?1 UNION SELECT * FROM (
                SELECT id FROM shown_sessions WHERE ?2 IN ('', project_id) AND origin IN ('user', 'import')
                ORDER BY updated_at DESC LIMIT ?3))
        UNION ALL SELECT id FROM entries WHERE session_id = ?1 AND tool LIKE '{{"name":"{SHELL_TOOL}"%')
    AND seq >= 0 AND length(text) BETWEEN 1 AND {_LONGEST_PROMPT}
    GROUP BY typed ORDER BY max(session_id = ?1) DESC, max(at) DESC, max(id) DESC LIMIT 4 * ?3"""


@dataclass
class _Listing:
    index: FileIndex | None = None
    reading: asyncio.Task[FileIndex] | None = None
    fresh_until: float = 0


class Offers(Feature):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._sessions = core.use(Sessions)
        self._listings: dict[tuple[str, str], _Listing] = {}  # by host and folder, the latest used last
        core.bus.subscribe(TurnEnded, self._outdate)

    def _outdate(self, event: TurnEnded) -> None:
        if listing := self._listings.get((event.session.host, event.session.cwd)):
            listing.fresh_until = 0

    @operation("compose.commands", Kind.OWNER, outside=True)
    async def commands(self, id: str) -> list[SlashCommand]:
        """The slash commands and skills that Claude has in a session."""
        if self._sessions.parts.is_helper(session := await self._sessions.store.get(id)) or session.hold:
            return []
        runner = self._sessions.runner(session)
        offered = (await runner.keeper.start()).child.info.get("commands", [])
        await runner.settle()
        return [
            SlashCommand(each["name"], each.get("description", ""), str(each.get("argumentHint", "")))
            for each in offered
            if not (each["name"].startswith("_") or each.get("description", "").startswith("(removed)"))
        ]

    @operation("compose.files", Kind.OWNER, outside=True)
    async def files(self, id: str, query: Annotated[str, Meta(max_length=300)] = "") -> list[str]:
        """The paths in a session's folder that best fit what was typed after `@`. Folders end in a slash."""
        if self._sessions.parts.is_helper(session := await self._sessions.store.get(id)):
            return []
        # Git runs programs that a repository's own configuration names.
        require_trust(await self._sessions.store.projects.get(session.project_id))
        if query.startswith(("/", "~/", "./", "../")):
            return await self._within(session, query)
        return (await self._index(session.host, session.cwd)).search(query, _OFFERED_FILES)

    async def _within(self, session: Session, query: str) -> list[str]:
        host, (folder, _, start) = self.core.hosts.get(session.host), query.rpartition("/")
        real = await host.folder(f"{session.cwd}/{folder}" if folder.startswith(".") else f"{folder}/")
        names = (await host.run(["ls", "-1Ap"], real)).output.splitlines()
        return [f"{folder}/{name}" for name in names if name.lower().startswith(start.lower())][:_OFFERED_FILES]

    async def _index(self, host: str, folder: str) -> FileIndex:
        """One that is out of date still answers while the next is read."""
        listing = self._listings[host, folder] = self._listings.pop((host, folder), _Listing())
        if len(self._listings) > _FOLDERS_KEPT:
            del self._listings[next(iter(self._listings))]
        if not listing.reading or (listing.reading.done() and listing.fresh_until <= self.core.clock.now()):
            listing.reading = self.core.tasks.spawn(self._read(listing, host, folder))
        return listing.index or await asyncio.shield(listing.reading)

    async def _read(self, listing: _Listing, host: str, folder: str) -> FileIndex:
        listing.index = await asyncio.to_thread(FileIndex, await list_files(self.core.hosts.get(host), folder))
        listing.fresh_until = self.core.clock.now() + _FRESH_SECONDS
        return listing.index

    @operation("compose.history", Kind.OWNER)
    async def history(self, id: str = "", everywhere: bool = False) -> list[str]:
        """Earlier prompts, newest first: a session's own, then those of its project or of every project."""
        project_id = "" if everywhere or not id else (await self._sessions.store.get(id)).project_id
        return [row[0] for row in await self.core.db.rows(_HISTORY, id, project_id, 500 if everywhere else 50)]
