"""The line that says that this is the demo. It is by the key bar, because not every view has the top bar."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from omniscio_tui.model.catalog.demo import IN_DEMO
from omniscio_tui.ui.kit.part import Label
from omniscio_tui.ui.top_bar import TWO_COLUMNS

if TYPE_CHECKING:
    from omniscio_tui.ui.app import Omniscio

_SCRIPTED = ("Demo: the answers are scripted.", "bold")


class DemoNotice(Label):
    DEFAULT_CSS = "DemoNotice { background: $primary 30%; text-align: center; }"

    def on_resize(self) -> None:
        kept = " Nothing is kept." if self.size.width >= TWO_COLUMNS else ""
        self.show([_SCRIPTED, f"{kept}  ", *self.app.keys.hint("app.quit")])


def show_notice(app: Omniscio) -> None:
    if os.environ.get(IN_DEMO) and not app.frame.query(DemoNotice):
        app.frame.mount(DemoNotice(_SCRIPTED, classes="line"), before="#key-bar")
