"""The three kinds of row on the Settings page: a setting, an action to run, and an action's keys."""

from abc import ABC, abstractmethod
from functools import partial
from itertools import pairwise
from typing import Any

from omniscio_tui.model import keymap
from omniscio_tui.model.catalog import ACTIONS, FEATURES, SETTINGS_ROWS
from omniscio_tui.model.catalog.kinds import Action
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.settings import SettingInfo, as_typed
from omniscio_tui.model.text import one_line
from omniscio_tui.ui.app import Omniscio
from omniscio_tui.ui.extensions import find
from omniscio_tui.ui.keys import key_name
from omniscio_tui.ui.kit.dialogs import confirm
from omniscio_tui.ui.kit.form import Field, form
from omniscio_tui.ui.kit.picker import choose
from omniscio_tui.ui.kit.words import ACCENT, BAD, GOOD, KEY, MUTED, Words, joined
from omniscio_tui.ui.settings import rebinding

_VALUE_WIDTH = 22
_OWN_PICKERS = {"time_zone": "app.time_zone"}


class Item(ABC):
    def __init__(self, app: Omniscio, key: str, page: str, title: str, help: str) -> None:
        self.app, self.key, self.page, self.title, self.help = app, key, page, title, help
        self.group = ""  # its heading within the page
        self.is_changed = False

    @abstractmethod
    def value(self) -> Words:
        """What the row shows on its right."""

    def small_print(self) -> Words:
        return ""

    @abstractmethod
    async def choose(self) -> None:
        """Enter or a click."""

    async def reset(self) -> None:
        """Offered only while `is_changed`."""
        raise NotImplementedError


class SettingItem(Item):
    def __init__(self, app: Omniscio, info: SettingInfo) -> None:
        super().__init__(app, info.name, info.page, info.title, info.help)
        self._info, self.group = info, info.heading
        self.is_changed = not info.fixed_by and (info.value if info.kind == "secret" else info.value != info.default)
        revealed = (FEATURES[id] for id in app.store.revealed)
        self._switch = next((each.switch for each in revealed if each.setting == info.name), "")

    def value(self) -> Words:
        info = self._info
        if info.kind == "toggle":
            return ("● On", GOOD) if info.value or self._switch else ("○ Off", MUTED)
        if info.kind == "secret" and info.value:
            return "••••••••"
        return ("not set", MUTED) if info.kind == "secret" or not self._text else one_line(self._text, _VALUE_WIDTH)

    def small_print(self) -> Words:
        info = self._info
        default = {True: "on", False: "off"}[info.default] if info.kind == "toggle" else as_typed(info.default)
        decider = info.fixed_by or self._switch
        notes = [info.name, default and f"default: {one_line(default, 40)}", decider and f"decided by {decider}"]
        return (" · ".join(filter(None, notes)), MUTED)

    @property
    def _text(self) -> str:
        value = self._info.value
        if self._info.kind == "list" and not any("," in as_typed(each) for each in value):
            return ", ".join(map(as_typed, value))
        return "" if value is None else as_typed(value)

    async def choose(self) -> None:
        info = self._info
        if decider := info.fixed_by or self._switch:
            raise OmniscioError(f"{decider} is set in the environment, and decides this.")
        if info.name in _OWN_PICKERS:
            self.app.keys.run(_OWN_PICKERS[info.name])
        elif info.kind == "toggle":
            await self._save(not self.app.store.settings[info.name])
        elif info.kind == "choice":
            labels = {choice: choice or "not set" for choice in info.choices}
            if (chosen := await choose(self.app, info.title, labels, current=self._text)) is not None:
                await self._save(chosen)
        else:
            await form(self.app, info.title, [self._field()], lambda got: self._save(got["value"]), text=info.help)

    def _field(self) -> Field:
        info = self._info
        if info.kind == "secret":
            return Field("value", "New value", "secret", help="It is never shown again", required=True)
        help = "Separate them with commas" if info.kind == "list" else info.limits
        return Field("value", "Value", "lines" if info.kind in ("lines", "table") else "text", self._text, help)

    async def reset(self) -> None:
        if self._info.kind != "secret":
            await self._save(None)
            self.app.toast(f"{self.title} is back at its default.", undo=partial(self._save, self._info.value))
        elif await confirm(self.app, f"Remove {self.title}?", "It cannot be brought back.", yes="Remove", no="Keep"):
            await self._save(None)

    async def _save(self, value: Any) -> None:
        await self.app.link.call("settings.set", values={self.key: value})


class ActionItem(Item):
    def __init__(self, app: Omniscio, page: str, action: Action) -> None:
        super().__init__(app, f"run:{action.id}", page, action.label, action.help)
        self._action = action
        self._status: tuple[Words, str] = "", ""

    async def load_status(self) -> None:
        area, _, verb = self._action.id.partition(".")
        if status := find(f"commands.{area}", f"status_{verb}"):
            self._status = await status(self.app)

    def value(self) -> Words:
        return joined([self._status[0], ("›", ACCENT)], " ")

    def small_print(self) -> Words:
        return self._status[1]

    async def choose(self) -> None:
        if not self.app.keys.applies(self._action.id):
            raise OmniscioError(f"“{self.title}” is not available now.")
        self.app.keys.run(self._action.id)


class KeyItem(Item):
    def __init__(self, app: Omniscio, action: Action) -> None:
        super().__init__(app, action.id, "Keys", action.label, action.help)
        bindings = app.store.settings.get("keybindings") or {}
        self.action, self.keys = action, keymap.keys_of(action, bindings)
        self.group = "Everywhere" if "app" in action.scopes else action.scopes[0].replace("_", " ").capitalize()
        self.is_changed = action.id in bindings
        # Rebinding never makes a conflict, but a hand edit or a newer version's defaults can.
        self._clashes = rebinding.clashes(action, self.keys, bindings) if self.is_changed else []

    def value(self) -> Words:
        names = one_line("  ".join(map(key_name, self.keys)), _VALUE_WIDTH)
        return joined([("conflict", BAD) if self._clashes else "", (names, KEY) if names else ("no key", MUTED)], " ")

    def small_print(self) -> Words:
        default = " ".join(map(key_name, self.action.keys)) or "no key"
        return joined([(" ".join(self._clashes), BAD), (f"{self.key} · default: {default}", MUTED)], "\n")

    async def choose(self) -> None:
        if key := await rebinding.capture(self.app, self.action):
            await self.bind([key])

    async def reset(self) -> None:
        await self.bind(list(self.action.keys))

    async def bind(self, keys: list[str]) -> None:
        await rebinding.bind(self.app, self.action, keys)


def all_items(app: Omniscio, settings: list[SettingInfo]) -> list[Item]:
    items: list[Item] = [SettingItem(app, info) for info in settings if info.page]
    keys = [KeyItem(app, action) for action in app.keys.actions]
    items += sorted(keys, key=lambda item: (item.group != "Everywhere", item.group, not item.action.keys, item.title))
    for row in SETTINGS_ROWS:
        if app.keys.exists(row.action):
            place = next((index + 1 for index, item in enumerate(items) if item.key == row.after), len(items))
            while place < len(items) and isinstance(items[place], ActionItem):
                place += 1
            items.insert(place, ActionItem(app, row.page, ACTIONS[row.action]))
    for above, item in pairwise(items):
        if not item.group and item.page == above.page != "Keys":
            item.group = above.group
    return items
