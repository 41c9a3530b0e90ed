"""Operations as a session's in-process tools. Every call goes through the registry's gate."""

from typing import Any
from zoneinfo import ZoneInfo

import msgspec

from omniscio_tui.claude.credentials import Json
from omniscio_tui.claude.toolbox import Tool
from omniscio_tui.core.cron import moment_in_words
from omniscio_tui.core.feature import Core
from omniscio_tui.core.operations import Caller
from omniscio_tui.core.registry import Drafted
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.text import quote

# These answer in the product's own words alone. Any other may hold a subject, a title or a note, so it is quoted.
_OWN_WORDS = ("library.search", "capabilities.search", "ui.snapshot", "ui.highlight", "keys.list")
_FIRST_MOMENT, _LAST_MOMENT = 1e9, 1e10  # the years 2001 and 2286; no cost or score comes near
_CALL_SCHEMA: Json = {
    "type": "object",
    "properties": {"operation": {"type": "string"}, "arguments": {"type": "object"}},
    "required": ["operation"],
}


def _with_local_times(value: Any, zone: ZoneInfo) -> Any:
    """A model cannot be trusted to work out a day and an hour from Unix seconds."""
    match value:
        case dict():
            return {key: _with_local_times(each, zone) for key, each in value.items()}
        case list() | tuple():
            return [_with_local_times(each, zone) for each in value]
        case float() if _FIRST_MOMENT < value < _LAST_MOMENT:
            return moment_in_words(value, zone)
    return value


async def _answer(core: Core, name: str, arguments: Json, caller: Caller) -> str:
    def for_a_model(text: str) -> str:
        return text if name in _OWN_WORDS else quote(f"Omniscio's answer to {name}", text)

    try:
        value = await core.registry.call(name, arguments, caller)
    except OmniscioError as error:  # a refusal may name what it is about
        raise OmniscioError(for_a_model(error.message), error.code) from error
    if isinstance(value, str):
        return for_a_model(value)
    data = core.secrets.redact_summaries(msgspec.to_builtins(value))
    text = msgspec.json.encode(_with_local_times(data, core.settings.zone)).decode()
    return text if isinstance(value, Drafted) else for_a_model(text)


def operation_tool(core: Core, name: str, caller: Caller) -> Tool:
    operation = core.registry.get(name)
    return Tool(
        name.replace(".", "_"),
        operation.summary,
        operation.input_schema,
        lambda arguments: _answer(core, name, arguments, caller),
    )


def any_operation_tool(core: Core, caller: Caller) -> Tool:
    return Tool(
        "call",
        "Run an operation by its name, such as one that capabilities_search found.",
        _CALL_SCHEMA,
        lambda given: _answer(core, str(given.get("operation")), given.get("arguments") or {}, caller),
    )
