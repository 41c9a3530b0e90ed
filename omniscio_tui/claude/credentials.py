"""Whose account a child runs on."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from omniscio_tui.model.credentials import CREDENTIAL_VARIABLES

Json = dict[str, Any]
ANTHROPIC = "https://api.anthropic.com"
# A child that ignores the user's Claude settings still needs these, to sign in and to stay out of denied files.
_CARRIED_SETTINGS = ("env", "apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh", "model")
_TABLES = ("env", "permissions")  # the settings that we look inside
_PAYING_VARIABLES = (
    *(name for name in CREDENTIAL_VARIABLES if name != "CLAUDE_CONFIG_DIR"),
    # Rarer ways to the same end.
    "ANTHROPIC_UNIX_SOCKET",
    "ANTHROPIC_PROFILE",
    "ANTHROPIC_FEDERATION_RULE_ID",
    "CLAUDE_CODE_API_KEY_FILE_DESCRIPTOR",
    "CLAUDE_CODE_OAUTH_TOKEN_FILE_DESCRIPTOR",
    "CLAUDE_CODE_OAUTH_REFRESH_TOKEN",
    "CLAUDE_CODE_CUSTOM_OAUTH_URL",
    "CLAUDE_CODE_USE_ANTHROPIC_AWS",
    "CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD",
    "CLAUDE_CODE_USE_GATEWAY",
    "CLAUDE_CODE_USE_MANTLE",
)


@dataclass(frozen=True)
class Credentials:
    """By default the user's own, as plain `claude` would find them."""

    config_dir: str = ""  # empty for the CLI's default
    exclusive: bool = False  # only this key, or else only this folder's sign-in, whatever else is lying around
    api_key: str = field(default="", repr=False)
    base_url: str = ""
    label: str = ""  # who pays, if that is known without asking the CLI
    variables: tuple[tuple[str, str], ...] = field(default=(), repr=False)  # more that nothing else may override
    refusal: str = ""  # why no child can start on them


def users_settings(folder: Path) -> Json:
    """The user's own Claude settings. Like the CLI, we pass over a file that does not parse."""
    try:
        return parse_settings((folder / "settings.json").read_bytes())
    except OSError:
        return {}


def parse_settings(content: bytes) -> Json:
    try:
        settings = json.loads(content)
    except (ValueError, RecursionError):
        return {}
    if not isinstance(settings, dict):
        return {}
    return {name: value for name, value in settings.items() if name not in _TABLES or isinstance(value, dict)}


def credential_setup(credentials: Credentials, carried: Json) -> tuple[Json, dict[str, str | None]]:
    """What goes in a child's private settings file, and the changes to its environment.

    `carried` is the user's settings, for a child that will not read them itself. A key goes in the file because the
    `env` of the user's settings beats the process environment, and would send it to the user's address.
    """
    settings = {name: carried[name] for name in _CARRIED_SETTINGS if name in carried}
    if denied := carried.get("permissions", {}).get("deny"):
        settings["permissions"] = {"deny": list(denied)}
    environment: dict[str, str | None] = {}
    if credentials.exclusive:
        environment |= dict.fromkeys([*_PAYING_VARIABLES, *dict(credentials.variables)])
        settings["apiKeyHelper"] = ""
        settings["env"] = {
            **settings.get("env", {}),
            **dict.fromkeys(_PAYING_VARIABLES, ""),
            **dict(credentials.variables),
            "ANTHROPIC_API_KEY": credentials.api_key,
            "ANTHROPIC_BASE_URL": credentials.base_url or ANTHROPIC,
        }
    return settings, environment | {"CLAUDE_CONFIG_DIR": credentials.config_dir or None}
