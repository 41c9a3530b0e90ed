"""The footer: as many of the keys that apply as fit, innermost first, and always the palette's."""

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.geometry import Region

from omniscio_tui.model.catalog.kinds import Action
from omniscio_tui.ui.kit.part import Label, Part
from omniscio_tui.ui.kit.words import ACCENT, Span, joined, plain
from omniscio_tui.ui.top_bar import TWO_COLUMNS

_GAP = "  "
_BACK = "go.back"
_ON_EVERY_LIST = ("list.menu", "filter.start")  # where few keys fit, a page's own say more
_ROOM_FOR_KEY_HELP = 100


def _order(action: Action) -> tuple[bool, bool, bool]:
    everywhere = action.scopes == ("app",) or action.rank > 0
    return action.rank >= 0, everywhere, not action.id.startswith("go.") if everywhere else action.id in _ON_EVERY_LIST


class KeyBar(Part):
    DEFAULT_CSS = "KeyBar { layout: horizontal; height: 1; padding: 0 1; background: $panel; }"
    ALLOW_SELECT = False

    def compose(self) -> ComposeResult:
        self._here, self._always = Label(" ", classes="line grow"), Label(classes="line fit")
        self._hints: dict[str, list[Span]] = {}
        self._featured = ""
        yield from (self._here, self._always)

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.app.before_frame(self._look_again))
        self.app.store.watch(self, self.refresh_bindings, "needs_you")
        self.app.moving.on_slow = self._redraw

    def on_resize(self) -> None:
        self._look_again()

    def feature(self, action_id: str) -> Region:
        """Show one action alone, whether or not it applies, for a tour to point at. Gives its place in the window."""
        self._featured = action_id
        self._look_again()
        width = cell_len(plain(self.app.keys.hint(action_id))) if action_id else 0
        return Region(self.region.x, self.region.y, width + self.styles.gutter.width, 1)

    def _look_again(self) -> None:
        """Behind a dialog, the keys stay those that applied before it opened. A tour changes the page behind it."""
        frame = self.app.frame
        if self.app.screen is frame or frame.has_class("toured"):
            keys, origin = self.app.keys, frame.focused or frame
            labels = getattr(origin, "key_labels", {})
            actions = sorted(keys.available(lambda action: action.footer or action.id == _BACK, origin), key=_order)
            working = ((action.id, keys.working(action.id, origin)) for action in actions)
            self._hints = {id: keys.hint(id, labels.get(id, ""), key) for id, key in working if key}
        self._redraw()

    def _redraw(self) -> None:
        keys, width = self.app.keys, self.size.width
        always = joined(map(keys.hint, ("app.keys", "app.palette")[width < _ROOM_FOR_KEY_HELP :]), _GAP)
        hints = dict(self._hints)
        if self.outer_size.width >= TWO_COLUMNS:  # only a narrow window hides what Esc goes back to
            hints.pop(_BACK, None)
        if self._featured:
            hints = {self._featured: keys.hint(self._featured)}
        elif self.app.moving.is_slow:
            hints = {"": [("◌ ", ACCENT), "One moment…"]}
        room = width - cell_len(plain(always))
        shown: list[list[Span]] = []
        for hint in hints.values():
            if (room := room - cell_len(plain(hint) + _GAP)) >= 0 or not shown:
                shown.append(hint)
        self._here.show(joined(shown, _GAP) or " ")
        self._always.show(always)
