"""A setting as the Settings screen, the command and the reference page show it."""

import json
from typing import Any, Literal

from msgspec import Struct

# Our two, then Textual's.
ThemeName = Literal[
    "dark",
    "light",
    "ansi-dark",
    "ansi-light",
    "atom-one-dark",
    "atom-one-light",
    "catppuccin-frappe",
    "catppuccin-latte",
    "catppuccin-macchiato",
    "catppuccin-mocha",
    "dracula",
    "flexoki",
    "gruvbox",
    "monokai",
    "nord",
    "rose-pine",
    "rose-pine-dawn",
    "rose-pine-moon",
    "solarized-dark",
    "solarized-light",
    "textual-dark",
    "textual-light",
    "tokyo-night",
]
SettingKind = Literal["toggle", "choice", "number", "text", "lines", "secret", "list", "table"]
_FIRST_PAGES = ("General", "Appearance", "Features", "Notifications")
_LAST_PAGES = ("CLI Control", "Keys", "Lab")


class SettingInfo(Struct, kw_only=True, omit_defaults=True):
    name: str
    title: str
    help: str
    page: str  # empty for one that the screen does not show
    heading: str = ""  # over it and those that follow
    kind: SettingKind
    choices: list[str] = []
    limits: str = ""  # such as "at least 1, at most 100"
    default: Any = None
    value: Any = None  # null if the caller may not read it; for a secret, whether it is set
    proposable: bool = False
    fixed_by: str = ""  # the environment variable that decides it


def page_order(page: str) -> tuple[int, str]:
    """Pages that features add come between the everyday ones and the technical ones."""
    places = (*_FIRST_PAGES, "", *_LAST_PAGES)
    return places.index(page if page in places else ""), page


def as_typed(value: Any) -> str:
    """A value as it would be typed to set it."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
