"""Reads what people need to know of a setting out of the settings model."""

from omniscio_tui.core.settings import SettingsGroup
from omniscio_tui.core.settings_store import SettingsStore
from omniscio_tui.model.catalog import FEATURES
from omniscio_tui.model.settings import SettingInfo, SettingKind, as_typed

_KINDS: dict[str, SettingKind] = {
    "boolean": "toggle",
    "integer": "number",
    "number": "number",
    "array": "list",
    "object": "table",
}
_LIMITS = {
    "minimum": "at least {}",
    "exclusiveMinimum": "more than {}",
    "maximum": "at most {}",
    "exclusiveMaximum": "less than {}",
    "maxLength": "at most {} characters",
}
_LONGEST_LINE = 500


def companions(toggle: str) -> set[str]:
    """The other settings of the group that declares a Lab toggle. They are its feature's, and appear with it."""
    groups = (group.model_fields for group in SettingsGroup.__subclasses__())
    return {name for fields in groups if toggle in fields for name in fields} - {toggle}


def describe_setting(store: SettingsStore, name: str) -> SettingInfo:
    """All but its value."""
    field, traits = store.schemas[name], store.traits[name]
    kind = _KINDS.get(field.get("type", ""), "lines" if field.get("maxLength", 0) > _LONGEST_LINE else "text")
    choices = [as_typed(choice) for choice in field.get("enum", ())]
    # A feature that has left the Lab has no toggle, and a file that still names it stays valid.
    retired = any(each.setting == name and each.switch and each.status == "shipped" for each in FEATURES.values())
    return SettingInfo(
        name=name,
        title=field["title"],
        help=field["description"],
        page="" if retired else traits.page,
        heading=field.get("heading", ""),
        kind="secret" if traits.secret else "choice" if choices else kind,
        choices=choices,
        limits=", ".join(words.format(as_typed(field[limit])) for limit, words in _LIMITS.items() if limit in field),
        default=field.get("default"),
        proposable=traits.proposable,
    )
