"""The Vault: notes, their trash, and secrets. None of it is ever captured."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.widget import Widget

from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.vault import MOST_NOTES, MaskedSecret, Note, NoteSummary
from omniscio_tui.ui.commands.writing import EDIT
from omniscio_tui.ui.extensions import load
from omniscio_tui.ui.kit.article import Article
from omniscio_tui.ui.kit.dialogs import confirm
from omniscio_tui.ui.kit.page import ListPage
from omniscio_tui.ui.kit.part import Label, Part, give_focus
from omniscio_tui.ui.kit.prose import prose
from omniscio_tui.ui.kit.rows import Row
from omniscio_tui.ui.kit.times import short_time
from omniscio_tui.ui.kit.words import KEY, MUTED, joined

if TYPE_CHECKING:
    from omniscio_tui.ui.app import Omniscio


class _NoteList(ListPage[NoteSummary]):
    operation, kind, topics = "note.list", NoteSummary, ("notes",)
    row_actions = ("edit", "editor", "trash", "rename", "restore", "delete")
    trashed = False

    def __init__(self, select: str = "") -> None:
        super().__init__(self.scope, select=select, trashed=self.trashed, limit=MOST_NOTES)

    def row(self, item: NoteSummary) -> Row[NoteSummary]:
        when = short_time(item.modified_at, self.app.store.time_zone)
        return Row(item.name, [item.name, (when, MUTED)], item, (prose(item.snippet), MUTED))

    def detail(self, item: NoteSummary) -> Widget:
        self.app.attempt(self._fill, document := Article(), item.name)
        return document

    async def _fill(self, document: Article, name: str) -> None:
        try:
            note = await self.app.link.fetch(Note, "note.read", name=name, trashed=self.trashed)
        except OmniscioError as error:
            document.show_text(error.message)
        else:
            document.show_markdown(note.text)


class NotesPart(_NoteList):
    scope = "notes"
    empty, empty_action = "No notes yet.", "notes.new"
    search_hint = "Search your notes"
    notes_if_beside = True

    async def fetch(self) -> list[NoteSummary]:
        if self.sought:
            return await self.app.link.fetch(list[NoteSummary], "note.search", q=self.sought, limit=200)
        return await super().fetch()

    async def action_new(self) -> None:
        await self._point_at(await load("note_editor:edit")(self.app, None))

    async def action_edit(self) -> None:
        if self.current:
            async with self.app.moving:  # keys typed ahead are meant for the editor
                note = await self.app.link.fetch(Note, "note.read", name=self.current.name)
            await self._point_at(await load("note_editor:edit")(self.app, note))

    async def action_editor(self) -> None:
        if self.current:
            file = await self.app.link.call("note.file", name=self.current.name)
            if status := self.app.run_in_terminal([*EDIT, file]):
                self.app.toast(f"Your editor ended with status {status}.", error=True)
            self.reload()

    async def action_rename(self) -> None:
        if not (note := self.current):
            return

        async def save(name: str) -> None:
            await self.point_at(await self.app.link.call("note.rename", name=note.name, new_name=name))

        await load("kit.form:rename")(self.app, "Rename the note", note.name, save)

    async def action_trash(self) -> None:
        if note := self.current:
            name = await self.app.link.call("note.trash", name=note.name)
            undo = partial(self.app.link.call, "note.restore", name=name)
            self.app.toast(f"“{note.name}” is in the trash.", undo=undo)

    async def _point_at(self, name: str | None) -> None:
        if name:
            await self.point_at(name)


class TrashPart(_NoteList):
    scope = "note_trash"
    empty, empty_action = "The trash is empty. On a note:", "notes.trash"
    trashed = filterable = True

    async def action_restore(self) -> None:
        if note := self.current:
            self.app.toast(f"“{await self.app.link.call('note.restore', name=note.name)}” is back among your notes.")

    async def action_delete(self) -> None:
        if note := self.current:
            text = f"This is permanent: “{note.name}” cannot be brought back."
            if await confirm(self.app, "Delete this note for good?", text, yes="Delete", no="Keep it"):
                await self.app.link.call("note.delete", name=note.name)


class SecretsPart(ListPage[MaskedSecret]):
    scope = "secrets"
    operation, kind, topics = "secret.list", MaskedSecret, ("secrets",)
    empty, empty_action, filterable = "No secrets yet.", "secrets.add", True
    row_actions = ("remove",)

    def __init__(self) -> None:
        super().__init__("secrets")

    def row(self, item: MaskedSecret) -> Row[MaskedSecret]:
        return Row(item.name, [item.about or item.name, (item.masked, MUTED)], item)

    async def action_add(self) -> None:
        from omniscio_tui.ui.kit.form import Field, form

        fields = [Field("name", "Name", required=True), Field("value", "Secret", "secret", required=True)]
        await form(self.app, "Add a secret", fields, lambda values: self.app.link.call("secret.add", **values))

    async def action_remove(self) -> None:
        if secret := self.current:
            text = f"This is permanent, and whatever uses “{secret.about or secret.name}” will stop working."
            if await confirm(self.app, "Remove this secret?", text, yes="Remove", no="Keep it"):
                await self.app.link.call("secret.remove", name=secret.name)


_Part = NotesPart | TrashPart | SecretsPart
_PARTS = {"notes": NotesPart, "trash": TrashPart, "secrets": SecretsPart}


class VaultPage(Part):
    DEFAULT_CSS = """
    VaultPage { height: 1fr; }
    VaultPage > Label { padding: 0 1; margin: 1 0; }
    VaultPage #secrets-list { max-width: 64; }
    """
    scope = "vault"

    def __init__(self, part: _Part) -> None:
        super().__init__(id="vault-page", classes="sensitive")
        self.focus_target, self._tabs = part, Label(" ", id="vault-parts", classes="line")

    def compose(self) -> ComposeResult:
        self.focus_target.heading.display = False
        yield from (self._tabs, self.focus_target)

    def on_mount(self) -> None:
        self.app.store.watch(self, self._redraw, "settings")
        self.watch(self.app, "app_focus", self._look_again, init=False)

    def _look_again(self, in_this_window: bool) -> None:
        """The user may be back from another editor."""
        if in_this_window:
            self.focus_target.reload()

    async def action_notes(self) -> None:
        await self._show(NotesPart())

    async def action_trash(self) -> None:
        await self._show(TrashPart())

    async def action_secrets(self) -> None:
        await self._show(SecretsPart())

    async def _show(self, part: _Part) -> None:
        async with self.app.moving:
            with self.app.batch_update():
                await self.focus_target.remove()
                self.focus_target, part.heading.display = part, False
                await self.mount(part)
                give_focus(part)
                self._redraw()

    def _redraw(self) -> None:
        tabs = []
        for name, kind in _PARTS.items():
            action, style = f"vault.{name}", "bold underline" if isinstance(self.focus_target, kind) else MUTED
            tabs.append(joined([(self.app.keys.name(action), KEY, action), (name.title(), style, action)], " "))
        self._tabs.show(joined([("Vault", "bold"), *tabs], "   "))


def build(app: Omniscio, select: str = "") -> VaultPage:
    """`select` is a note's name, or ".secrets", which no note can have."""
    return VaultPage(SecretsPart() if select == ".secrets" else NotesPart(select))
