"""Turns keys, clicks and palette choices into actions from the action table."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from textual.dom import DOMNode
from textual.keys import REPLACED_KEYS, key_to_character
from textual.widget import Widget

from omniscio_tui.model.catalog import ACTIONS
from omniscio_tui.model.catalog.kinds import Action
from omniscio_tui.ui.extensions import find
from omniscio_tui.ui.kit.words import KEY, MUTED, Span

if TYPE_CHECKING:
    from omniscio_tui.ui.app import Omniscio

Handler = Callable[[], object]
_CATCH_UP_SECONDS = 1
_NAMES = {"escape": "esc", "delete": "del", "up": "↑", "down": "↓", "left": "←", "right": "→", "space": "space"}


def key_name(key: str) -> str:
    """A key as people write it."""
    *modifiers, last = key.split("+")
    if last[:1] == "f" and last[1:].isdigit():
        last = last.upper()
    return "+".join([*modifiers, _NAMES.get(last) or _printable(last) or last])


def _printable(key: str) -> str:
    character = key_to_character(REPLACED_KEYS.get(key, key))
    return character if character and character.isprintable() else ""


def _takes_text(widget: Widget | None) -> bool:
    return widget is not None and (getattr(widget, "scope", "") == "composer" or widget.check_consume_key("a", "a"))


class Keys:
    def __init__(self, app: Omniscio) -> None:
        self._app = app
        self._keys: dict[str, tuple[str, ...]] = {}
        self._by_key: dict[str, list[Action]] = {}
        self.rebind()

    def rebind(self) -> None:
        """Take up the `keybindings` setting and the features that are on."""
        store = self._app.store
        overrides = store.settings.get("keybindings") or {}
        self.actions = [action for action in ACTIONS.values() if store.feature_on(action.feature)]
        self._keys = {action.id: tuple(overrides.get(action.id, action.keys)) for action in self.actions}
        self._by_key = {}
        for action in self.actions:
            for key in self._keys[action.id]:
                self._by_key.setdefault(key, []).append(action)

    def exists(self, action_id: str) -> bool:
        """Whether its feature is on."""
        return action_id in self._keys

    def of(self, action_id: str) -> tuple[str, ...]:
        return self._keys.get(action_id, ())

    def name(self, action_id: str) -> str:
        """The action's first key as people write it, or nothing."""
        return next(map(key_name, self.of(action_id)), "")

    def working(self, action_id: str, origin: Widget | None = None) -> str:
        """The name of the first of its keys that would run the action where the focus is."""
        runs = ((key, self.action_for(key, origin)) for key in self.of(action_id))
        runs_it = (key for key, found in runs if found and found[0].id == action_id)
        return next(map(key_name, runs_it), "")

    def hint(self, action_id: str, label: str = "", key: str = "") -> list[Span]:
        """An action's key and label, to be clicked."""
        label, key = label or ACTIONS[action_id].label, key or self.name(action_id)
        return [(key, KEY, action_id), (f" {label}", MUTED, action_id)] if key else [(label, KEY, action_id)]

    def applies(self, action_id: str, origin: Widget | None = None) -> bool:
        return self.resolve(action_id, origin) is not None

    def available(self, among: Callable[[Action], bool] = bool, origin: Widget | None = None) -> list[Action]:
        """The actions that apply where the focus is, or would if it were on `origin`, innermost first."""
        found = {
            action.id: action
            for scope, node in self._scopes(origin)
            for action in self.actions
            if scope in action.scopes and among(action) and self._handler(action, scope, node)
        }
        return list(found.values())

    def action_for(self, key: str, origin: Widget | None = None) -> tuple[Action, Handler] | None:
        """What this key would do now."""
        if not self._could_act(key, origin):
            return None
        for scope, node in self._scopes(origin):
            for action in self._by_key[key]:
                if scope in action.scopes and (handler := self._handler(action, scope, node)):
                    return action, handler
        return None

    def run(self, action_id: str, origin: Widget | None = None) -> None:
        """Run an action as if the focus were on `origin`, or failing that where it is."""
        if handler := self.resolve(action_id, origin) or self.resolve(action_id, None):
            self._app.attempt(handler)

    async def press(self, key: str) -> bool:
        """Run the key's action, if it has one here. Keys act in the order typed, however fast they come."""
        async with self._app.moving:
            pass
        screen = self._app.screen
        move = {"tab": screen.focus_next, "shift+tab": screen.focus_previous}.get(key)
        if not (move or self._could_act(key)):
            return False
        await self._let_focused_catch_up()
        if not (found := self.action_for(key)):
            if move:
                move()
            return move is not None
        self._app.attempt(found[1])
        # An action that opens something takes `moving` in its first steps, and so holds back the next key.
        for _ in range(3):
            await asyncio.sleep(0)
        return True

    def _could_act(self, key: str, origin: Widget | None = None) -> bool:
        return key in self._by_key and not (_printable(key) and _takes_text(origin or self._app.focused))

    async def _let_focused_catch_up(self) -> None:
        done = asyncio.Event()
        if (focused := self._app.focused) and focused.call_later(done.set):
            with suppress(TimeoutError):
                await asyncio.wait_for(done.wait(), _CATCH_UP_SECONDS)

    def _scopes(self, origin: Widget | None) -> Iterator[tuple[str, DOMNode]]:
        path = (origin or self._app.focused or self._app.screen).ancestors_with_self
        for node in path:
            for each in (node, getattr(node, "proxy", None)):
                if each is not None:
                    for scope in (getattr(each, "scope", ""), getattr(each, "base_scope", "")):
                        if scope:
                            yield scope, each
        if not any(node.is_modal for node in path):
            yield "app", self._app

    def resolve(self, action_id: str, origin: Widget | None = None) -> Handler | None:
        """What would run the action now. It stays tied to the widget that it was found on."""
        if not self.exists(action_id):
            return None
        action = ACTIONS[action_id]
        handlers = (
            self._handler(action, scope, node) for scope, node in self._scopes(origin) if scope in action.scopes
        )
        return next(filter(None, handlers), None)

    def _handler(self, action: Action, scope: str, node: DOMNode) -> Handler | None:
        area, verb = action.id.split(".")
        if area == scope != "app":
            method: Handler | None = getattr(node, f"action_{verb}", None)
            return method if node.check_action(verb, ()) else None
        command, can = find(f"commands.{area}", verb), find(f"commands.{area}", f"can_{verb}")
        return partial(command, self._app) if command and (not can or can(self._app)) else None
