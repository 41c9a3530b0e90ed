"""The kinds of thing that the catalog lists."""

from collections.abc import Collection, Mapping
from typing import Any, Literal

from msgspec import Struct


class Action(Struct, frozen=True):
    """Something the user can do. It feeds keys, the footer, the palette, key help and rebinding."""

    id: str  # "area.verb"
    label: str
    help: str
    keys: tuple[str, ...] = ()  # Textual's key names
    scopes: tuple[str, ...] = ("app",)  # it applies while the focus is inside a widget with one of these scopes
    footer: bool = False
    feature: str = ""  # it exists only while this feature is on
    approves: bool = False  # it answers a request or a pending action, so only the owner may rebind it
    rank: int = 0  # -1 leads the footer; 1 comes late in it, among the keys that apply everywhere


class Page(Struct, frozen=True):
    """A view that fills the work area. `ui/pages/<id>` builds it when it is first shown."""

    id: str
    title: str
    help: str
    feature: str = ""
    listed: bool = True  # in the palette and the list of pages; not if it needs arguments


class View(Struct, frozen=True):
    """A layout that replaces the whole window. `ui/views/<id>` builds it."""

    id: str
    title: str
    feature: str = ""


class Shortcut(Struct, frozen=True):
    """An action offered as a top-bar button, a sidebar row or a line of the welcome, while the action applies."""

    id: str  # in the top bar, the widget's id
    place: Literal["top_bar", "sidebar", "welcome"]
    action: str
    label: str
    note: str = ""
    order: int = 50


class SettingsRow(Struct, frozen=True):
    """An action offered as a row on a page of Settings, while its feature is on."""

    page: str
    action: str
    after: str = ""  # the setting that it follows; by default it comes last


HookPoint = Literal["connect", "event", "chat", "top_bar", "drop"]


class Hook(Struct, frozen=True):
    """A function that the screen imports and calls at a fixed point. docs/screen.md gives each point's arguments."""

    point: HookPoint
    function: str  # "module:name", under `omniscio_tui.ui`
    feature: str = ""


class Target(Struct, frozen=True):
    """A control that a tour can point at."""

    id: str  # the widget's id
    label: str
    page: str = ""  # what `app.open` must show first: a page, a view or "ask"; empty for what is always on screen
    feature: str = ""
    select: str = ""  # for a page with several parts, the one to open
    instead: str = ""  # the selector of what takes its place while it has nothing to show
    action: str = ""  # while no such widget is on show, this action's key is lit in the footer


# In the order in which they are recommended.
Goal = Literal[
    "Learn the app",
    "Work with Claude",
    "Keep on top of many sessions",
    "Find and keep past work",
    "Automate work",
    "Organise your day",
    "Set it up your way",
]


class FeatureInfo(Struct, frozen=True):
    """A feature as users know it: what recommendations and the Lab are made from."""

    id: str
    name: str
    pitch: str
    goal: Goal  # what a user who wants it is trying to do
    manual: str  # its page in library/
    status: Literal["shipped", "lab"] = "shipped"
    setting: str = ""  # its toggle
    switch: str = ""  # the environment variable that reveals it while it is in the Lab

    def is_on(self, settings: Mapping[str, Any], revealed: Collection[str]) -> bool:
        if self.status == "lab":
            return self.id in revealed or bool(settings.get(self.setting))
        # A Lab feature keeps its switch when it ships, and loses its toggle.
        return bool(self.switch) or bool(settings.get(self.setting, True))
