"""Commands about the app itself."""

from __future__ import annotations

from typing import TYPE_CHECKING

from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.ui.extensions import load

if TYPE_CHECKING:
    from omniscio_tui.ui.app import Omniscio


async def palette(app: Omniscio) -> None:
    await load("palette:palette")(app)


async def keys(app: Omniscio) -> None:
    await load("palette:key_help")(app)


def quit(app: Omniscio) -> None:
    app.exit()


def can_undo(app: Omniscio) -> bool:
    return app.undo is not None


def undo(app: Omniscio) -> None:
    load("kit.toasts:undo")(app)


async def theme(app: Omniscio) -> None:
    await _choose_setting(app, "theme", "Theme", ["dark", "light", *sorted(app.available_themes)])


async def time_zone(app: Omniscio) -> None:
    from zoneinfo import available_timezones

    zones = sorted(available_timezones() - {"localtime", "Factory"})
    await _choose_setting(app, "time_zone", "Time zone", ["", *zones])


async def _choose_setting(app: Omniscio, name: str, title: str, values: list[str]) -> None:
    from omniscio_tui.ui.kit.picker import choose

    labels = {value: value.replace("_", " ") or "As on this machine" for value in values}
    if (chosen := await choose(app, title, labels, current=app.store.settings.get(name, ""))) is not None:
        await app.link.call("settings.set", values={name: chosen})


async def sign_in(app: Omniscio) -> None:
    await load("commands.accounts:sign_in_with")(app, "sign_in.command")


async def restart(app: Omniscio) -> None:
    from omniscio_tui.ui.kit.dialogs import confirm

    text = "It starts again with this shell's credentials. Sessions at work are interrupted, and can be resumed."
    if await confirm(app, "Restart the service?", text, yes="Restart", no="Not now"):
        try:
            await app.link.call("service.restart")
        except OmniscioError:
            if app.link.connected:  # else it went before it could answer
                raise


def can_dismiss_notices(app: Omniscio) -> bool:
    return bool(app.store.notices or app.store.credentials_differ)


def dismiss_notices(app: Omniscio) -> None:
    app.store.dismiss_notices()
