"""Notes. Of the agents, only Chief of Staff may reach them."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, TypeVar

from msgspec import Meta

from omniscio_tui.claude.launch import Launch
from omniscio_tui.claude.rules import path_rules
from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.core.operations import Agent, Kind, Preview, operation, preview
from omniscio_tui.features.sessions import Sessions
from omniscio_tui.features.sessions.tool_calls import unified_diff
from omniscio_tui.features.vault.catalogue import Catalogue
from omniscio_tui.features.vault.folder import Folder
from omniscio_tui.features.vault.settings import VaultSettings
from omniscio_tui.model.events import SettingsChanged
from omniscio_tui.model.inbox import Detail, permanent
from omniscio_tui.model.search import QUERY_LIMIT
from omniscio_tui.model.sessions import Session
from omniscio_tui.model.vault import MOST_NOTES, NOTE_BYTES, Note, NoteSummary

T = TypeVar("T")
Name = Annotated[str, Meta(max_length=1000)]
Text = Annotated[str, Meta(max_length=NOTE_BYTES)]
CHIEF: tuple[Agent, ...] = ("chief",)


class Notes(Feature):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._catalogue = Catalogue(core)
        self._one_change = asyncio.Lock()
        self._sessions = core.use(Sessions)
        self._sessions.launcher.steps.append(self._keep_out)
        self._denied: dict[str, Path] = {}  # by session, the folder that its last child was denied
        core.bus.subscribe(SettingsChanged, lambda _: self._follow_folder())

    @property
    def path(self) -> Path:
        return self.core.settings.of(VaultSettings).notes_folder(self.core.home)

    @property
    def _notes(self) -> Folder:
        return Folder(self.path)

    @property
    def _trash(self) -> Folder:
        return Folder(self.path, trash=True)

    async def _keep_out(self, session: Session, launch: Launch) -> None:
        """No approval opens the folder to a file tool, unless the user made the folder itself a project."""
        if not session.host and (launch.isolated or not Path(launch.cwd).is_relative_to(self.path)):
            launch.deny += path_rules(("Read", "Edit"), [self.path])
            self._denied[session.id] = self.path

    async def _follow_folder(self) -> None:
        """A child's rules are fixed at its start, so after a move the next message gets a new one."""
        path = self.path
        for id in [id for id, denied in self._denied.items() if denied != path]:
            session = await self._sessions.store.sessions.first("WHERE id = ?", id)
            if session and (run := self._sessions.runner(session).keeper.run):
                run.outdated = True

    async def _change(self, work: Callable[[], T]) -> T:
        async with self._one_change:
            result = await asyncio.to_thread(work)
        await self._catalogue.follow(self._notes)
        self.core.bus.changed("notes")
        return result

    @operation("note.list", Kind.READ, agents=CHIEF, outside=True)
    async def list_notes(
        self, trashed: bool = False, limit: Annotated[int, Meta(ge=1, le=MOST_NOTES)] = 100
    ) -> list[NoteSummary]:
        """List the notes in the Vault, or those in its trash, the latest first."""
        if not trashed:
            await self._catalogue.follow(self._notes)
            return await self._catalogue.latest(limit)
        found = [NoteSummary(name, file.st_mtime) for name, file in (await asyncio.to_thread(self._trash.scan)).items()]
        return sorted(found, key=lambda note: -note.modified_at)[:limit]

    @operation("note.search", Kind.READ, agents=CHIEF, outside=True)
    async def search(
        self, q: Annotated[str, Meta(max_length=QUERY_LIMIT)], limit: Annotated[int, Meta(ge=1, le=200)] = 20
    ) -> list[NoteSummary]:
        """Find notes in the Vault by their words or their meaning, the best first."""
        await self._catalogue.follow(self._notes)
        return await self._catalogue.search(q, limit)

    @operation("note.read", Kind.READ, agents=CHIEF, outside=True)
    async def read(self, name: Name, trashed: bool = False) -> Note:
        """Read a note in the Vault, or one in its trash."""
        folder = self._trash if trashed else self._notes
        return await asyncio.to_thread(lambda: folder.read(folder.find(name)))

    @operation("note.file", Kind.OWNER)
    async def file(self, name: Name) -> str:
        """Where a note's file is, for another editor."""
        return str(self.path / f"{await asyncio.to_thread(self._notes.find, name)}.md")

    @operation("note.create", Kind.CHANGE, agents=CHIEF, outside=True)
    async def create(self, name: Name, text: Text = "") -> Note:
        """Save a new note in the Vault. Its name is its title, and its text is Markdown."""
        return await self._change(lambda: self._notes.create(name, text))

    @preview("note.create")
    async def _preview_create(self, name: str, text: str) -> Preview:
        name = await asyncio.to_thread(self._notes.vacant, name)
        return Preview(f"Save a new note called “{name}”", [Detail("It says", text)] * bool(text))

    @operation("note.edit", Kind.CHANGE, agents=CHIEF, outside=True)
    async def edit(self, name: Name, text: Text, version: str) -> Note:
        """Replace the whole text of a note. `version` is the one that reading it gave: newer text is never lost."""
        notes = self._notes
        return await self._change(lambda: notes.replace(notes.find(name), text, version))

    @preview("note.edit")
    async def _preview_edit(self, name: str, text: str, version: str) -> Preview:
        note = await self.read(name)
        await asyncio.to_thread(self._notes.require_version, note.name, version)
        diff = (await asyncio.to_thread(unified_diff, note.text, text, "")).split("\n")[2:]
        changes = {
            label: "\n".join(line[1:] for line in diff if line.startswith(sign))
            for label, sign in (("Take out", "-"), ("Put in", "+"))
        }
        details = [Detail(label, lines) for label, lines in changes.items() if lines.strip()]
        return Preview(f"Change the note “{note.name}”", details, arguments={"name": note.name})

    @operation("note.append", Kind.CHANGE, agents=CHIEF, outside=True)
    async def append(self, name: Name, text: Text) -> Note:
        """Add lines to the end of a note, keeping all that it holds."""
        note = await self.read(name)
        gap = "\n" if note.text and not note.text.endswith("\n") else ""
        return await self.edit(note.name, note.text + gap + text.removesuffix("\n") + "\n", note.version)

    @preview("note.append")
    async def _preview_append(self, name: str, text: str) -> Preview:
        name = (await self.read(name)).name
        return Preview(f"Add to the note “{name}”", [Detail("Add", text)], arguments={"name": name})

    def _renaming(self, name: str, new_name: str) -> tuple[str, str]:
        name = self._notes.find(name)
        return name, self._notes.vacant(new_name, apart_from=name)

    @operation("note.rename", Kind.CHANGE, agents=CHIEF, outside=True)
    async def rename(self, name: Name, new_name: Name) -> str:
        """Give a note another name."""
        name, new_name = await asyncio.to_thread(self._renaming, name, new_name)
        return await self._change(lambda: self._notes.move(name, self._notes, new_name))

    @preview("note.rename")
    async def _preview_rename(self, name: str, new_name: str) -> Preview:
        name, new_name = await asyncio.to_thread(self._renaming, name, new_name)
        return Preview(f"Rename the note “{name}” to “{new_name}”", arguments={"name": name})

    @operation("note.trash", Kind.CHANGE, agents=CHIEF, outside=True)
    async def trash(self, name: Name) -> str:
        """Move a note to the trash, from which it can be restored. Gives its name there."""
        return await self._move(name, self._notes, self._trash)

    @preview("note.trash")
    async def _preview_trash(self, name: str) -> Preview:
        name = await asyncio.to_thread(self._notes.find, name)
        undo = Detail("Afterwards", "You can get it back from the trash in the Vault.")
        return Preview(f"Move the note “{name}” to the trash", [undo], arguments={"name": name})

    @operation("note.restore", Kind.CHANGE, agents=CHIEF, outside=True)
    async def restore(self, name: Name) -> str:
        """Bring a note back from the trash. Gives its name, which gains a number if another note has taken it."""
        return await self._move(name, self._trash, self._notes)

    @preview("note.restore")
    async def _preview_restore(self, name: str) -> Preview:
        name = await asyncio.to_thread(self._trash.find, name)
        return Preview(f"Bring the note “{name}” back from the trash", arguments={"name": name})

    async def _move(self, name: str, source: Folder, to: Folder) -> str:
        name = await asyncio.to_thread(source.find, name)
        return await self._change(lambda: source.move(name, to, name))

    @operation("note.delete", Kind.CHANGE, agents=CHIEF, outside=True)
    async def delete(self, name: Name) -> None:
        """Permanently delete a note that is in the trash."""
        await self._change(lambda: self._trash.delete(self._trash.find(name)))

    @preview("note.delete")
    async def _preview_delete(self, name: str) -> Preview:
        note = await self.read(name, trashed=True)
        warning = permanent("The note cannot be brought back.")
        title = f"Permanently delete the note “{note.name}”"
        return Preview(title, [warning], basis=note.version, arguments={"name": note.name})
