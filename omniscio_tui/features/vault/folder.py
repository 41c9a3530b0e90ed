"""A folder of Markdown files that other editors change too. Every call blocks, and none follows a link."""

import hashlib
import io
import os
import shutil
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.home import create_private, write_private
from omniscio_tui.model.text import one_line, visible
from omniscio_tui.model.vault import MOST_NOTES, NOTE_BYTES, Note

_SUFFIX = ".md"
_LONGEST_PART = 200  # bytes: file systems allow 255, and a temporary file's name is longer than its note's


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _version(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _encoded(text: str, newline: str = "\n") -> bytes:
    if len(data := text.replace("\r\n", "\n").replace("\n", newline).encode()) > NOTE_BYTES:
        raise OmniscioError("A note can hold 1 MB at most.", "too_large")
    return data


@contextmanager
def _plain_errors(name: str) -> Iterator[None]:
    """Without a path, because Chief of Staff passes these on."""
    try:
        yield
    except UnicodeError as error:
        raise OmniscioError(f"The note “{name}” must be saved as UTF-8.") from error
    except OSError as error:
        raise OmniscioError(f"Cannot use the note “{name}”: {error.strerror}.", "unavailable") from error


class Folder:
    def __init__(self, vault: Path, *, trash: bool = False) -> None:
        """`vault` is a real path. Its trash is the sub-folder that Obsidian uses too."""
        self._root = vault / ".trash" if trash else vault
        self._where = " in the trash" if trash else ""

    def scan(self) -> dict[str, os.stat_result]:
        """Every note by name. Hidden files and folders are passed over, and so are names that cannot be shown."""
        found: dict[str, os.stat_result] = {}
        waiting = [] if self._root.is_symlink() else [""]
        while waiting:
            prefix = waiting.pop()
            try:
                entries = list(os.scandir(self._root / prefix))
            except OSError:
                continue
            for entry in entries:
                if entry.name.startswith(".") or entry.name.encode(errors="replace").decode() != entry.name:
                    continue
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(f"{prefix}{entry.name}/")
                elif entry.name.endswith(_SUFFIX) and entry.is_file(follow_symlinks=False):
                    try:
                        found[prefix + entry.name.removesuffix(_SUFFIX)] = entry.stat(follow_symlinks=False)
                    except FileNotFoundError:
                        continue
            if len(found) > MOST_NOTES:
                raise OmniscioError(f"The Vault's folder holds more than {MOST_NOTES:,} notes.", "too_large")
        return found

    def find(self, name: str) -> str:
        """A note's exact name, given one in any case and with accents composed or not."""
        with _plain_errors(one_line(name)):
            if self._path(name).is_file():
                return name
        wanted = _folded(name.strip().removesuffix(_SUFFIX))
        if len(alike := [each for each in self.scan() if _folded(each) == wanted]) == 1:
            return alike[0]
        raise OmniscioError(f"There is no note named “{one_line(name)}”{self._where}.", "not_found")

    def vacant(self, name: str, *, apart_from: str = "") -> str:
        """A tidy name for a new note, if no other has it."""
        name = "/".join(part.strip() for part in name.strip().removesuffix(_SUFFIX).split("/"))
        if visible(name) != name or any(sign in name for sign in "\\\n\t"):
            raise OmniscioError("A note's name cannot hold a backslash, a line break or a control code.")
        if any(len(part.encode()) > _LONGEST_PART for part in name.split("/")):
            raise OmniscioError("That name is too long for a note.")
        self._path(name)
        if _folded(name) in {_folded(each) for each in self.scan() if each != apart_from}:
            raise OmniscioError(f"There is already a note named “{name}”.", "conflict")
        return name

    def read(self, name: str) -> Note:
        with _plain_errors(name):
            data = self._bytes(name)
            return Note(name, io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig").read(), _version(data))

    def create(self, name: str, text: str) -> Note:
        data, name = _encoded(text), self.vacant(name)
        with _plain_errors(name):
            create_private(self._make_room(name), data)
        return self.read(name)

    def replace(self, name: str, text: str, version: str) -> Note:
        """Save over that version alone, keeping the file's line endings and permissions."""
        path = self._path(name)
        draft = path.with_name(f".draft-{os.urandom(4).hex()}")
        with _plain_errors(name):
            try:
                write_private(draft, _encoded(text, "\r\n" if b"\r\n" in self._bytes(name) else "\n").decode())
                shutil.copymode(path, draft)
                self.require_version(name, version)  # last, so that another editor has the least time to slip in
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)
        return self.read(name)

    def require_version(self, name: str, version: str) -> None:
        if self.read(name).version != version:
            raise OmniscioError(f"“{name}” was changed elsewhere since it was read, so it was not saved.", "conflict")

    def move(self, name: str, to: "Folder", new_name: str) -> str:
        """Gives its name there, which gains a number if another note has it."""
        taken = {_folded(each) for each in to.scan() if to._root != self._root or each != name}
        numbered = (new_name if number == 1 else f"{new_name} {number}" for number in count(1))
        free = next(each for each in numbered if _folded(each) not in taken)
        with _plain_errors(name):
            self._path(name).rename(to._make_room(free))
        return free

    def delete(self, name: str) -> None:
        with _plain_errors(name):
            self._path(name).unlink()

    def _path(self, name: str) -> Path:
        if "\0" in name or any(not part or part.startswith(".") for part in name.split("/")):
            raise OmniscioError("A note's name, and each folder in it, must not be empty or start with a dot.")
        path = self._root / (name + _SUFFIX)
        if os.path.realpath(path) != str(path):
            raise OmniscioError(f"“{one_line(name)}” is reached by a link, which the Vault does not follow.", "refused")
        return path

    def _make_room(self, name: str) -> Path:
        path = self._path(name)
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        return path

    def _bytes(self, name: str) -> bytes:
        with self._path(name).open("rb") as file:
            if len(data := file.read(NOTE_BYTES + 1)) > NOTE_BYTES:
                raise OmniscioError(f"The note “{name}” is over 1 MB. Open it in another editor.", "too_large")
            return data
