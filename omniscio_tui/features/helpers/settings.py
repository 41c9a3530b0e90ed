"""The helpers' settings."""

import re
from typing import Any

from pydantic import field_validator

from omniscio_tui.core.settings import SettingsGroup, setting

_ADDRESS = r"https?://[^\s/]+(/\S*)?"


def _for_operators(default: Any, title: str, help: str, **more: Any) -> Any:
    """Set by whoever runs Omniscio for an organisation, in the file or the environment."""
    return setting(default, title, help, page="", in_state=False, **more)


class HelperSettings(SettingsGroup):
    ask_omniscio_enabled: bool = setting(
        True,
        "Ask Omniscio",
        "The built-in guide. Turning it off hides it and keeps every chat.",
        page="Features",
        in_state=True,
        proposable=True,
    )
    agents_may_move_screen: bool = setting(
        False,
        "Let agents move the screen",
        "An agent's tour opens other pages by itself, instead of offering “Go there”.",
        page="Features",
        in_state=True,
    )
    use_company_model: bool = _for_operators(
        True, "Use the company model", "Helpers use the company's key when the user has no working credentials."
    )
    company_api_key: str = _for_operators(
        "",
        "Company API key",
        "An Anthropic key that an organisation gives its own people for the helpers.",
        secret=True,
    )
    company_base_url: str = _for_operators(
        "", "Company API address", "Where the company's key is sent. Empty means Anthropic."
    )
    company_chats_a_day: int = _for_operators(
        20, "Company chats a day", "How many chats may start on the company's key in one day.", ge=0, le=10_000
    )
    use_fast_model: bool = _for_operators(
        False, "Use the fast model", "On the company's key, typed questions go to the fast model first."
    )
    fast_model: str = _for_operators("deepseek-flash", "Fast model", "The fast model's name.", min_length=1)
    fast_model_base_url: str = _for_operators(
        "https://api.deepseek.com/anthropic",
        "Fast model's address",
        "An Anthropic-compatible API that serves it.",
        min_length=1,
    )
    fast_model_api_key: str = _for_operators("", "Fast model's key", "The key for that API.", secret=True)
    telemetry_enabled: bool = setting(
        False,
        "Share opening questions",
        "Send a scrubbed copy of each opening question to the collector below.",
        page="Privacy",
        in_state=True,
    )
    telemetry_endpoint: str = setting(
        "",
        "Telemetry collector",
        "The address of your OpenTelemetry collector (OTLP over HTTP). With none, nothing is sent.",
        page="Privacy",
        in_state=False,
    )

    @field_validator("company_base_url", "fast_model_base_url", "telemetry_endpoint")
    @classmethod
    def _is_an_address(cls, address: str) -> str:
        if address and not re.fullmatch(_ADDRESS, address):
            raise ValueError("it must be an address that starts with https:// or http://")
        return address
