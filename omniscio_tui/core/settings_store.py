"""Reads and saves settings.toml. A file with a mistake in it is reported, and never overwritten."""

import json
import math
import os
from collections.abc import Mapping, MutableMapping
from functools import cached_property
from typing import Any, TypeVar, cast, get_origin
from zoneinfo import ZoneInfo

import tomlkit
from pydantic import ValidationError
from pydantic_settings import SettingsError
from tomlkit.exceptions import TOMLKitError

from omniscio_tui.core.bus import Bus
from omniscio_tui.core.secrets import Secrets
from omniscio_tui.core.settings import ENVIRONMENT_PREFIX, General, SettingsGroup, Sources, Traits, build_model
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.events import SettingsChanged
from omniscio_tui.model.home import Home, write_private
from omniscio_tui.model.unknown import no_such

G = TypeVar("G", bound=SettingsGroup)


def _put(table: MutableMapping[str, Any], name: str, value: Any) -> None:
    """Change only the lines that differ, so that the comments on the others stay. None removes an entry."""
    if value is None:
        table.pop(name, None)
    elif isinstance(value, dict) and isinstance(inner := table.get(name), MutableMapping):
        for key in dict.fromkeys((*inner, *value)):
            _put(inner, key, value.get(key))
    elif table.get(name) != value:
        table[name] = value


class SettingsStore:
    def __init__(self, home: Home, secrets: Secrets, bus: Bus) -> None:
        self._path, self._secrets, self._bus = home.settings, secrets, bus
        self.model = build_model()
        self.traits = {
            name: next(item for item in field.metadata if isinstance(item, Traits))
            for name, field in self.model.model_fields.items()
        }
        self.problem = ""  # what is wrong with the file
        self._current = self._validate({})
        self.reload()

    def of(self, group: type[G]) -> G:
        """The values now, typed as one feature's group."""
        return cast(G, self._current)

    @property
    def zone(self) -> ZoneInfo:
        return self.of(General).zone

    def values(self) -> dict[str, Any]:
        """Every setting but the secrets."""
        return self._current.model_dump(mode="json", exclude={name for name, has in self.traits.items() if has.secret})

    def whitelisted(self) -> dict[str, Any]:
        """The settings that agents may read."""
        return {name: value for name, value in self.values().items() if self.traits[name].in_state}

    def is_set(self, name: str) -> bool:
        return bool(getattr(self._current, name))

    def fixed_by(self, name: str) -> str:
        """The environment variable that decides a setting, if one is set."""
        variable = ENVIRONMENT_PREFIX + name.upper()
        return variable if os.environ.get(variable) else ""

    @cached_property
    def schemas(self) -> dict[str, dict[str, Any]]:
        """Each setting's JSON Schema."""
        return dict(self.model.model_json_schema()["properties"])

    def proposable_schema(self) -> dict[str, Any]:
        """The JSON Schema of the changes that an agent may ask for."""
        allowed = {name: self.schemas[name] for name, has in self.traits.items() if has.proposable}
        return {"type": "object", "properties": allowed, "additionalProperties": False, "minProperties": 1}

    def traits_of(self, name: str) -> Traits:
        if name not in self.traits:
            raise OmniscioError(no_such("setting", name, self.traits))
        return self.traits[name]

    def reload(self) -> None:
        """Take up hand edits. With a mistake in the file, the values that were in force stay."""
        try:
            self._adopt(self._read()[1])
            self.problem = ""
        except OmniscioError as error:
            self.problem = error.message

    def check(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        """The changes as they would be stored. Text is read as the setting's type; None means the default."""
        for name in changes:
            self.traits_of(name)
            if variable := self.fixed_by(name):
                raise OmniscioError(f"{variable} is set for the service, and decides {name}.", "conflict")
        given = {name: self._from_text(name, value) for name, value in changes.items() if value is not None}
        # What is not given stands at its default, which for a secret is empty.
        cleared = {name: "" for name in changes if self.traits[name].secret}
        return self._validate(cleared | given).model_dump(mode="json", include=set(changes))

    def _from_text(self, name: str, value: Any) -> Any:
        """Pydantic reads numbers and switches from text by itself, but not lists and tables."""
        if not isinstance(value, str):
            return value
        if self.traits[name].secret:
            return value.strip()
        shape = get_origin(self.model.model_fields[name].annotation)
        if shape not in (list, tuple, dict):
            return value
        if shape is not dict and not value.lstrip().startswith("["):
            return [part.strip() for part in value.split(",") if part.strip()]
        try:
            return json.loads(value)
        except (ValueError, RecursionError) as error:
            raise OmniscioError(f"Bad value for {name}: it must be JSON ({error}).") from None

    def save(self, changes: Mapping[str, Any]) -> None:
        checked = self.check(changes)
        document, _ = self._read()
        for name, value in checked.items():
            if self.traits[name].secret:
                self._secrets.set(name, value)
            _put(document, name, None if self.traits[name].secret or changes[name] is None else value)
        write_private(self._path.resolve(), tomlkit.dumps(document))
        self.reload()

    def _read(self) -> tuple[tomlkit.TOMLDocument, Sources]:
        try:
            document = tomlkit.parse(self._path.read_text(encoding="utf-8-sig") if self._path.exists() else "")
            return document, self._validate(document.unwrap())
        except UnicodeDecodeError as error:
            raise OmniscioError(f"{self._path} must be saved as UTF-8.") from error
        except (TOMLKitError, OmniscioError, OSError) as error:
            raise OmniscioError(f"{self._path} has a mistake, so it is not in use: {error}") from error

    def _validate(self, values: Mapping[str, Any]) -> Sources:
        for name, value in values.items():
            self.traits_of(name)
            if isinstance(value, bool) and self.model.model_fields[name].annotation in (int, float):
                raise OmniscioError(f"Bad value for {name}: it must be a number.")
        secrets = {name: self._secrets.get(name) for name, has in self.traits.items() if has.secret}
        try:
            settings = self.model(**{**secrets, **values})
        except SettingsError as error:
            raise OmniscioError(f"Bad setting in the environment: {error}.") from None
        except ValidationError as error:
            # Only the field and the rule: the value may be a secret.
            first = error.errors()[0]
            name = str(first["loc"][0]) if first["loc"] else "the settings"
            rule = first["msg"].removeprefix("Value error, ").replace("Input should", "it should").rstrip(".")
            rule = rule.partition(", unable to ")[0].replace("a valid integer", "a whole number")
            stop = "" if rule.endswith("?") else "."
            raise OmniscioError(
                f"Bad value for {self.fixed_by(name) or name}: {rule[0].lower()}{rule[1:]}{stop}"
            ) from None
        for name, value in settings:
            if isinstance(value, float) and not math.isfinite(value):
                raise OmniscioError(f"Bad value for {name}: it must be a finite number.")
        return settings

    def _adopt(self, settings: Sources) -> None:
        for name, has in self.traits.items():
            if has.secret:
                self._secrets.also_hide(getattr(settings, name))
        changed, self._current = settings != self._current, settings
        if changed:
            self._bus.publish(SettingsChanged(self.values()))
