"""Asking for a key, and giving it to an action."""

from functools import partial

from textual import events
from textual.app import ComposeResult

from omniscio_tui.model import keymap
from omniscio_tui.model.catalog.kinds import Action
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.ui.app import Omniscio
from omniscio_tui.ui.commands.keymap import restore
from omniscio_tui.ui.keys import key_name
from omniscio_tui.ui.kit.dialogs import Dialog, confirm, prompt
from omniscio_tui.ui.kit.part import Label
from omniscio_tui.ui.kit.words import BAD, KEY, MUTED


class _Capture(Dialog[str]):
    DEFAULT_CSS = "_Capture #refusal, _Capture #way-out { margin-top: 1; }"
    scope = ""  # no key runs an action here

    def __init__(self, action: Action) -> None:
        super().__init__(f"A key for “{action.label}”", {})
        self._action, self._refusal = action, Label(id="refusal")

    def body(self) -> ComposeResult:
        yield Label(["Press the new key.\n", ("If nothing happens, your terminal keeps that key for itself.", MUTED)])
        yield from (self._refusal, Label([("esc", KEY), (" Cancel", MUTED)], id="way-out"))

    def on_key(self, event: events.Key) -> None:
        event.stop().prevent_default()
        try:
            self.finish(None if event.key == "escape" else keymap.usable_keys(self._action, [event.key])[0])
        except OmniscioError as error:
            self._refusal.show((error.message, BAD))


async def capture(app: Omniscio, action: Action) -> str | None:
    return await _Capture(action).ask(app)


async def ask_for_names(app: Omniscio, action: Action, keys: list[str]) -> list[str] | None:
    def read(text: str) -> list[str]:
        return keymap.usable_keys(action, text.split())

    about = "Write its keys with spaces between them, such as: ctrl+k f12"
    text = await prompt(
        app, f"Keys for “{action.label}”", about, value=" ".join(keys), hint=lambda text: _names(read(text))
    )
    return None if text is None else read(text)


def clashes(action: Action, keys: list[str], bindings: keymap.Bindings) -> list[str]:
    rivals = ((key, rival) for key in keys for rival in keymap.rivals(action, key, bindings))
    return [f"{key_name(key)} already runs “{rival.label}” ({rival.id})." for key, rival in rivals]


async def bind(app: Omniscio, action: Action, keys: list[str]) -> None:
    bindings = app.store.settings["keybindings"]
    taken = clashes(action, keys, bindings)
    if taken and not await confirm(app, "That key is in use", "\n".join(taken), yes="Take it over", no="Leave it"):
        return
    changed = await app.link.call("keys.set", action=action.id, keys=keys, take=bool(taken))
    before = {id: keymap.keys_of(keymap.find_action(id), bindings) for id in changed}
    app.toast(f"“{action.label}” now has {_names(keys)}.", undo=partial(restore, app, before))


def _names(keys: list[str]) -> str:
    return ", ".join(map(key_name, keys)) or "no key"
