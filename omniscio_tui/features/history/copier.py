"""Copies what is new in one of the CLI's transcripts into its session, which it makes if need be."""

import asyncio
import json
import logging
import math
import os
import sqlite3
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import UUID

from msgspec import Struct
from msgspec.structs import replace

from omniscio_tui.core.database import AMONG
from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.core.table import Table, new_id
from omniscio_tui.features.history.entries import Translation, answered_calls, subagent_steps
from omniscio_tui.features.history.records import Record, Stretch, read_stretch
from omniscio_tui.features.sessions import Projects, Sessions
from omniscio_tui.features.sessions.sessions import TITLE_LIMIT
from omniscio_tui.model.ask_page import SCRATCH_SUFFIX
from omniscio_tui.model.chat import Entry
from omniscio_tui.model.chief import CHIEF
from omniscio_tui.model.events import ChatReset
from omniscio_tui.model.history import IMPORTED
from omniscio_tui.model.inbox import PREVIEW_LIMIT
from omniscio_tui.model.sessions import ASK_PROJECT, WORKING, Session
from omniscio_tui.model.text import one_line

log = logging.getLogger(__name__)
_MOST_OPEN_CALLS = 200
# How the paths of the helpers' folders end, in any home.
_OF_HELPERS = (f"/workspaces/{ASK_PROJECT}", f"/workspaces/{CHIEF}", SCRATCH_SUFFIX)


class Bookmark(Struct):
    """How far a transcript has been read."""

    id: str  # its path
    stamp: str = ""  # of the file when it was last read to its end
    offset: int = 0
    in_our_turn: bool = False  # we recorded this turn live
    calls: dict[str, int] = {}  # the places of the tool calls whose outcome is still to come
    damaged: int = 0
    problem: str = ""


@dataclass
class Copied:
    sessions: int = 0
    messages: int = 0


def stamp_of(found: os.stat_result) -> str:
    return f"{found.st_size} {found.st_mtime_ns}"


def is_transcript(name: str) -> bool:
    try:
        return name == f"{UUID(name[:36])}.jsonl"
    except ValueError:
        return False


class Copier(Feature):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._sessions, self._projects, self._db = core.use(Sessions), core.use(Projects), core.db
        self._store, self._transcripts = self._sessions.store, self._sessions.transcripts
        self.bookmarks = Table(core.db, "history_files", Bookmark, "transcript", json=("calls",))
        self._in_turn = asyncio.Lock()

    async def copy(self, path: Path, config_dir: str, *, even_if_working: bool = False) -> Copied:
        """A file that cannot be read is noted in its bookmark."""
        copied = Copied()
        async with self._in_turn:
            session = await self._store.sessions.first(
                "WHERE id = (SELECT session_id FROM conversations WHERE claude_id = ?)", path.stem
            )
            if session and session.status in WORKING and not even_if_working:
                return copied
            try:
                await self._copy_changes(path, config_dir, session, copied)
            except sqlite3.OperationalError:
                raise  # our own disk is at fault, and every other file would fail too
            except Exception as error:
                log.warning("Could not read %s", path, exc_info=True)
                reason = error.strerror if isinstance(error, OSError) else "it is not as Claude Code writes them"
                mark = await self._bookmark(path, session)
                await self._keep(replace(mark, stamp="", problem=f"It could not be read: {reason}."))
        return copied

    async def _bookmark(self, path: Path, session: Session | None, size: float = math.inf) -> Bookmark:
        """A file that has shrunk was written anew, and is read from its start."""
        mark = await self.bookmarks.first("WHERE id = ? AND offset <= ?", str(path), size)
        return mark or Bookmark(str(path), in_our_turn=bool(session and session.origin != IMPORTED))

    async def _copy_changes(self, path: Path, config_dir: str, session: Session | None, copied: Copied) -> None:
        found = path.stat()
        mark = await self._bookmark(path, session, found.st_size)
        if stamp_of(found) == mark.stamp or (session and session.deleted_at):  # deleting can be undone
            return
        mark.stamp = mark.problem = ""
        if self._follows(session, path) if session else await self._is_wanted(path, mark):
            await self._copy_rest(path, config_dir, session, mark, found, copied)
        else:
            await self._keep(replace(mark, stamp=stamp_of(found)))

    async def _keep(self, mark: Bookmark) -> None:
        if mark.damaged and not mark.problem:
            mark = replace(mark, problem=f"Lines that could not be read, and were left out: {mark.damaged:,}.")
        async with self._db.transaction():
            await self.bookmarks.delete(mark.id)
            await self.bookmarks.insert(mark)

    def _follows(self, session: Session, path: Path) -> bool:
        return (
            session.claude_id == path.stem
            and session.visibility != "hidden"
            and not self._sessions.parts.is_helper(session)
        )

    async def _is_wanted(self, path: Path, mark: Bookmark) -> bool:
        """Whether it holds a conversation that was had outside Omniscio, and never deleted here."""
        if await self._db.value("SELECT 1 FROM erased_conversations WHERE claude_id = ?", path.stem):
            return False
        stretch, asked, mark.offset, mark.damaged = Stretch(0), False, 0, 0
        while not stretch.is_last:
            stretch = await asyncio.to_thread(read_stretch, path, stretch.offset)
            mark.damaged += stretch.damaged
            senders = await self._senders(stretch.records)
            for record in stretch.records:
                if record.is_sidechain or not _is_folder(record.cwd):
                    mark.damaged += record.is_prompt and not record.is_sidechain
                    continue
                if Path(record.cwd).is_relative_to(self.core.home.workspaces) or record.cwd.endswith(_OF_HELPERS):
                    return False
                is_prompt = record.is_prompt
                asked = record.uuid not in senders if is_prompt else asked
                # A command alone, such as /clear or /model, is no conversation.
                if asked and (record.type == "assistant" or (is_prompt and not record.typed.startswith("/"))):
                    mark.damaged = 0
                    return True
        return False

    async def _senders(self, records: list[Record]) -> dict[str, str]:
        """For the prompts that we sent, the session that each went to."""
        uuids = json.dumps([record.uuid for record in records if record.type == "user"])
        rows = await self._db.rows(f"SELECT uuid, session_id FROM sent_messages WHERE uuid {AMONG}", uuids)
        return {row[0]: row[1] for row in rows}

    async def _copy_rest(
        self,
        path: Path,
        config_dir: str,
        session: Session | None,
        mark: Bookmark,
        found: os.stat_result,
        copied: Copied,
    ) -> None:
        """Each stretch is stored with its bookmark, so an import that is cut off carries on where it was."""
        while not mark.stamp:
            stretch = await asyncio.to_thread(read_stretch, path, mark.offset)
            mark.offset, mark.damaged = stretch.offset, mark.damaged + stretch.damaged
            mark.stamp = stamp_of(found) if stretch.is_last else ""
            records = [record for record in stretch.records if not record.is_sidechain]
            async with self._db.transaction():
                first = None if session else next((record for record in records if _is_folder(record.cwd)), None)
                if first:
                    session = await self._create(path, config_dir, first, found.st_mtime)
                added = await self._add(session.id, path, mark, records, is_new=bool(first)) if session else 0
                await self._keep(mark)
            copied.sessions += bool(first)
            copied.messages += added

    async def _create(self, path: Path, config_dir: str, first: Record, modified: float) -> Session:
        # The folder's own name cannot be decoded: the CLI writes every unusual character in it as a hyphen.
        project = await self._projects.ensure("", os.path.realpath(first.cwd))
        at = first.timestamp.timestamp() if first.timestamp else modified
        session = Session(
            id=new_id(),
            project_id=project.id,
            origin=IMPORTED,
            cwd=project.path,
            config_dir=config_dir,
            claude_id=path.stem,
            options=project.defaults,
            created_at=at,
            updated_at=at,
        )
        await self._store.sessions.insert(session)
        await self._db.write("INSERT INTO conversations VALUES (?, ?)", path.stem, session.id)
        return session

    async def _add(self, id: str, path: Path, mark: Bookmark, records: list[Record], *, is_new: bool) -> int:
        session = await self._store.sessions.get(id)
        records = await self._not_yet_copied(session, mark, records)
        earlier = {
            call: await self._whole_entry(id, mark.calls[call])
            for call in {call for record in records for call in answered_calls(record)} & mark.calls.keys()
        }
        calls = {call: entry for call, entry in earlier.items() if entry and entry.tool}
        translation = Translation(session.cwd, await self._transcripts.count(id), dict(calls), session.updated_at)
        for record in records:
            translation.take(record)
        await self._transcripts.add_many(id, translation.entries)
        for entry in calls.values():
            await self._transcripts.save(id, entry)
        for call, agent in translation.agents.items():
            await self._add_steps(session, path, translation.calls[call], agent)
        places = mark.calls | {call: entry.seq for call, entry in translation.calls.items()}
        mark.calls = dict([each for each in places.items() if each[0] not in translation.settled][-_MOST_OPEN_CALLS:])

        if changes := _described(session, records, translation.entries):
            # An event for each new session would swamp the screens: they are told when the import has a batch.
            await (self._store.sessions if is_new else self._store).update(id, **changes)
        if translation.entries and not is_new:
            self.core.bus.publish(ChatReset(id))
            if run := self._sessions.runner(session).keeper.run:
                run.outdated = True  # an idle child has not seen this
        return len(translation.entries)

    async def _not_yet_copied(self, session: Session, mark: Bookmark, records: list[Record]) -> list[Record]:
        """Forks and compaction write earlier messages again, under the same ids."""
        senders, uuids = await self._senders(records), json.dumps([record.uuid for record in records if record.uuid])
        rows = await self._db.rows(f"SELECT uuid FROM entries WHERE session_id = ? AND uuid {AMONG}", session.id, uuids)
        known, new = {row[0] for row in rows}, []
        for record in records:
            if record.is_prompt and record.subtype != "joined":
                # In a fork that was made in a terminal, what we sent to its parent is history to copy.
                sender = senders.get(record.uuid)
                mark.in_our_turn = sender == session.id or (sender is not None and session.origin != IMPORTED)
            if not record.uuid or not (mark.in_our_turn or record.uuid in known):
                known.add(record.uuid)
                new.append(record)
        return new

    async def _whole_entry(self, session_id: str, seq: int) -> Entry | None:
        found = await self._transcripts.window(session_id, seq, seq + 1)
        return (await self._transcripts.detail(found[0].id)).entry if found else None

    async def _add_steps(self, session: Session, path: Path, call: Entry, agent: str) -> None:
        steps = await asyncio.to_thread(subagent_steps, path, agent, session.cwd, call.at)
        if steps and call.tool:
            call.id = (await self._transcripts.window(session.id, call.seq, call.seq + 1))[0].id
            call.tool.step_count = len(steps)
            await self._db.write("DELETE FROM entries WHERE parent_id = ?", call.id)
            await self._transcripts.add_many(session.id, steps, call.id)
            await self._transcripts.save(session.id, call)


def _is_folder(cwd: str) -> bool:
    return cwd.startswith("/") and "\0" not in cwd


def _described(session: Session, records: list[Record], entries: list[Entry]) -> dict[str, Any]:
    """How new records change a session's title, preview and time. They never make it unread."""
    changes: dict[str, Any] = {}
    if entries:
        changes["updated_at"] = max(session.updated_at, *(entry.at for entry in entries))
    if entries and not session.title:
        prompts = sorted((entry.text for entry in entries if entry.role == "user"), key=lambda text: text[:1] == "/")
        changes["title"] = one_line(next(iter(prompts), ""), TITLE_LIMIT) or "Chat"
    if replies := [entry.text for entry in entries if entry.role == "assistant"]:
        changes["preview"] = one_line(replies[-1], PREVIEW_LIMIT)
    for record in records:
        if record.type == "assistant" and record.message.model.startswith("claude"):
            changes["model"] = one_line(record.message.model)
        title = one_line(record.custom_title or record.ai_title, TITLE_LIMIT)
        if (
            title
            and session.origin == IMPORTED
            and not session.named
            and (record.custom_title or "named" not in changes)
        ):
            changes |= {"title": title} | ({"named": True} if record.custom_title else {})
    return changes
