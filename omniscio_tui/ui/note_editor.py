"""Writing a note. Neither what was typed here nor what another editor saved meanwhile is ever lost."""

from __future__ import annotations

from datetime import datetime
from typing import TYPE_CHECKING

from msgspec.structs import replace
from textual.app import ComposeResult

from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.vault import Note
from omniscio_tui.ui.kit.drafts import RESTORED, Draft, Values, Writing
from omniscio_tui.ui.kit.inputs import TextBox
from omniscio_tui.ui.kit.lines import LinesBox
from omniscio_tui.ui.kit.part import Label
from omniscio_tui.ui.kit.times import now, zone
from omniscio_tui.ui.kit.words import BAD

if TYPE_CHECKING:
    from omniscio_tui.ui.app import Omniscio


class _Editor(Writing[str]):
    DEFAULT_CSS = """
    _Editor #dialog { width: 100; height: 90%; }
    _Editor TextBox { margin-bottom: 1; }
    _Editor LinesBox { height: 1fr; max-height: 100%; }
    """

    def __init__(self, app: Omniscio, note: Note | None) -> None:
        super().__init__(note.name if note else "New note", {"dialog.save": "Save", "dialog.cancel": "Cancel"})
        self.draft = Draft(app, "note", note and note.name)
        kept, text = self.draft.read(), note.text if note else ""
        # A draft keeps the version that it began from, so that it cannot replace a later one unnoticed.
        self._note = replace(note, version=kept["version"]) if note and kept else note
        self._version, self._saving = self._note and self._note.version, False
        self._name_box, self._problem = TextBox(kept.get("name", ""), "Name"), Label(RESTORED if kept else "")
        self._name_box.display = note is None
        self._text_box = LinesBox(kept.get("text", text), "Write in Markdown")
        self._first_text = None if kept else self._text_box.value

    def unsaved(self) -> Values:
        values = {"name": self._name_box.value, "text": self._text_box.value, "version": self._version}
        return {} if values["text"] == self._first_text else values

    def body(self) -> ComposeResult:
        yield from (self._name_box, self._text_box, self._problem)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "accept" or self._name_box.has_focus

    def action_accept(self) -> None:
        self.set_focus(self._text_box)

    async def action_save(self) -> None:
        if not self._saving:
            self._saving = True
            try:
                self.finish((await self._save(self._text_box.value)).name)
            except OmniscioError as error:
                self._problem.show((f"✗ {error.message}", BAD))
            finally:
                self._saving = False

    async def _save(self, text: str) -> Note:
        link, note = self.app.link, self._note
        if not note:
            return await link.fetch(Note, "note.create", name=self._name_box.value, text=text)
        try:
            return await link.fetch(Note, "note.edit", name=note.name, text=text, version=note.version)
        except OmniscioError as error:
            if error.code not in ("conflict", "not_found"):
                raise
        # From here on it is a new note, so that both texts are kept.
        moment = datetime.fromtimestamp(now(), zone(self.app.store.time_zone))
        self._note, self._name_box.display = None, True
        self._name_box.value = f"{note.name} (my copy, {moment:%Y-%m-%d %H.%M})"
        raise OmniscioError("This note was changed elsewhere meanwhile. Save again to keep yours under the name above.")


async def edit(app: Omniscio, note: Note | None) -> str | None:
    """Edit a note, or write a new one. Gives the name that it was saved under."""
    return await _Editor(app, note).ask(app)
