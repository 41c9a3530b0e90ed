"""The switch in the header of both views."""

from omniscio_tui.model.chief import CHIEF, NAME
from omniscio_tui.ui.kit.part import Label
from omniscio_tui.ui.kit.words import KEY, MUTED, Span
from omniscio_tui.ui.top_bar import TWO_COLUMNS, room_in_bar

_ACTION = "chief.switch"
_ROOM_FOR_THE_NAME = 100


class ViewSwitch(Label):
    def __init__(self, _app: object = None) -> None:
        super().__init__(" ", id="view-switch", classes="line fit")

    def on_mount(self) -> None:
        self.app.store.watch(self, self.redraw, "settings")
        self.screen.screen_layout_refresh_signal.subscribe(self, lambda _: self.redraw())

    def redraw(self) -> None:
        in_chief = self.app.frame.view_id == CHIEF
        key, room = (f"{self.app.keys.name(_ACTION)} ", KEY, _ACTION), room_in_bar(self)
        if room < TWO_COLUMNS and not in_chief:  # the Needs You count comes first
            self.show([key, ("⇄", MUTED, _ACTION)])
            return
        name = NAME if in_chief or room >= _ROOM_FOR_THE_NAME else "Chief"
        sides: list[Span] = [
            (text, "bold underline" if is_here else MUTED, _ACTION)
            for text, is_here in (("Full", not in_chief), (name, in_chief))
        ]
        self.show([key, sides[0], (" ⇄ ", MUTED, _ACTION), sides[1]])
