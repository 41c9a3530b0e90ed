"""Takes the README's picture from the demo: `make screenshot`."""

import asyncio
import os
import re
from pathlib import Path

from omniscio_tui.cli.commands.demo import stage
from omniscio_tui.model.home import Home
from omniscio_tui.ui.terminal import prepare

PICTURE = Path(__file__).resolve().with_suffix(".svg")
SHOWN_FOLDER = "/home/user"
SIZE = (120, 44)


async def photograph() -> str:
    from omniscio_tui.ui.app import Omniscio

    app = Omniscio(Home.locate())
    async with app.run_test(size=SIZE) as pilot, asyncio.timeout(90):
        while not (asking := [each for each in app.store.sessions.values() if each.reason == "permission"]):
            await pilot.pause(0.1)
        await app.open_session(asking[0].id)
        await pilot.pause(8)  # until the toasts have gone
        return app.export_screenshot()


def main() -> None:
    os.environ.update(COLORTERM="truecolor")
    os.environ.pop("NO_COLOR", None)
    with stage():
        prepare()
        picture = asyncio.run(photograph())
    # The demo's folder has a random name. Spaces keep the line at its drawn length.
    user = os.environ["HOME"]
    padding = "&#160;" * (len(user) - len(SHOWN_FOLDER))
    picture = re.sub(f"{re.escape(user)}([^<]*)", rf"{SHOWN_FOLDER}\1{padding}", picture)
    # Without the web fonts and the credit's link, it loads nothing from anywhere.
    picture = re.sub(r"@font-face \{.*?\}|<!--.*?-->", "", picture, flags=re.DOTALL)
    picture = re.sub(r"terminal-\d+", "terminal", picture).replace("<svg ", '<svg xml:space="preserve" ', 1)
    PICTURE.write_text(re.sub(r"\s+\n", "\n", picture), encoding="utf-8")


main()
