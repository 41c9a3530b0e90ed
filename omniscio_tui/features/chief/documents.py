"""The ready-made folder for work that fits no project, where its owner would look for it."""

import os
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_documents_path

from omniscio_tui.claude.launch import Launch
from omniscio_tui.claude.rules import path_rules
from omniscio_tui.core.feature import Core
from omniscio_tui.core.other_homes import other_homes
from omniscio_tui.features.sessions import Projects, Sessions
from omniscio_tui.features.sessions.trust import what_would_run
from omniscio_tui.features.vault import Notes
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.sessions import Project, Session

_NOWHERE = "There is no safe place for a documents folder. Add a folder of your own as a project, and ask again."


class Place(NamedTuple):
    folder: Path
    in_words: str


def _place(parent: Path, name: str, parent_in_words: str) -> Place:
    return Place(Path(os.path.realpath(parent)) / name, f"the folder “{name}” in {parent_in_words}")


class Documents:
    def __init__(self, core: Core) -> None:
        self._core, self._notes, self._projects = core, core.use(Notes), core.use(Projects)
        self._store = core.use(Sessions).store
        self._places = (
            _place(user_documents_path(), "Omniscio", "your Documents"),
            _place(Path.home(), "Omniscio Documents", "your home folder"),
        )
        self.folders = [place.folder for place in self._places]

    async def choose(self) -> Place:
        """The first that is apart from the Vault and our home, and runs nothing that the owner has not trusted."""
        closed = (self._notes.path, self._core.home.path)
        for place in self._places:
            folder = place.folder
            overlaps = any(folder.is_relative_to(each) or each.is_relative_to(folder) for each in closed)
            if overlaps or folder.is_symlink() or folder.is_file():
                continue
            trusted = await self._store.projects.first("WHERE host = '' AND path = ? AND trusted", str(folder))
            if trusted or not await what_would_run(self._core.hosts.local, str(folder)):
                return place
        raise OmniscioError(_NOWHERE, "unavailable")

    async def project(self) -> Project:
        folder = (await self.choose()).folder
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise OmniscioError(f"Your documents folder could not be made: {error.strerror}.", "unavailable") from error
        project = await self._projects.add(str(folder), trust=True)
        if project.name == folder.name:  # else its owner has named it
            return await self._store.update_project(project.id, name="Documents")
        return project

    async def fence(self, session: Session, launch: Launch) -> None:
        """Its owner may say Yes to anything, so no approval opens our home or the Vault, even one moved around it."""
        if not session.host and Path(launch.cwd) in self.folders:
            home = self._core.home
            launch.deny += path_rules(("Read", "Edit"), [home.path, *other_homes(home), self._notes.path])
