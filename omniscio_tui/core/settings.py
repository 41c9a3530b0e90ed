"""The one settings model. Each feature declares its own fields in a `SettingsGroup`; the model is all the groups."""

from dataclasses import dataclass
from typing import Any
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ConfigDict, Field, field_validator
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict
from tzlocal import get_localzone_name

from omniscio_tui.core.zones import find_zone
from omniscio_tui.model.settings import ThemeName

ENVIRONMENT_PREFIX = "OMNISCIO_"


@dataclass(frozen=True)
class Traits:
    page: str  # on the Settings screen; empty for one that only the file and the command show
    in_state: bool  # agents may read it
    proposable: bool  # agents may ask to change it
    secret: bool  # kept in the secret store, and never given out


def setting(
    default: Any,
    title: str,
    help: str,
    *,
    page: str,
    in_state: bool,
    proposable: bool = False,
    secret: bool = False,
    **limits: Any,
) -> Any:
    """Declare a setting. `limits` are pydantic's, such as `ge=1`."""
    field = Field(default, title=title, description=help, **limits)
    field.metadata.append(Traits(page, in_state, proposable, secret))
    return field


class SettingsGroup(BaseModel):
    model_config = ConfigDict(defer_build=True)


class General(SettingsGroup):
    theme: ThemeName = setting(
        "dark", "Theme", "The screen's colours.", page="Appearance", in_state=True, proposable=True
    )
    time_zone: str = setting(
        "",
        "Time zone",
        "Where you are, such as Europe/Paris. Empty means this machine's zone.",
        page="General",
        in_state=True,
        proposable=True,
    )
    claude_path: str = setting(
        "", "Claude CLI", "The Claude CLI to run. Empty means the tested one.", page="General", in_state=False
    )
    keybindings: dict[str, list[str]] = setting(
        {}, "Keys", "The actions whose keys you changed.", page="", in_state=True
    )

    @field_validator("time_zone")
    @classmethod
    def _known_zone(cls, name: str) -> str:
        if not name:
            return name
        if zone := find_zone(name):
            return zone.key
        raise ValueError("it must be a zone name such as Europe/Paris")

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone or get_localzone_name() or "UTC")


class Sources(BaseSettings):
    """The environment, over the values that are passed in."""

    model_config = SettingsConfigDict(env_prefix=ENVIRONMENT_PREFIX, env_ignore_empty=True, extra="forbid")

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings


def build_model() -> type[Sources]:
    """Call it once every feature has been imported."""
    groups = sorted(SettingsGroup.__subclasses__(), key=lambda group: group.__module__, reverse=True)
    return type("Settings", (*groups, Sources), {"model_config": Sources.model_config, "__module__": __name__})
