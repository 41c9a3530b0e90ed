"""The top line: how much needs you, what features add, and who is paying."""

from textual.app import ComposeResult
from textual.widget import Widget

from omniscio_tui.model.catalog import SHORTCUTS
from omniscio_tui.ui.extensions import load
from omniscio_tui.ui.kit.part import Label, Part
from omniscio_tui.ui.kit.words import AMBER, KEY, MUTED
from omniscio_tui.ui.payer import PayerLabel

TWO_COLUMNS = 76  # the width from which the sidebar fits beside the work area
_NAME = ("Omniscio", KEY, "go.inbox")


def room_in_bar(widget: Widget) -> int:
    """The width of the bar that holds this widget, which a panel may have narrowed."""
    return (isinstance(bar := widget.parent, Widget) and bar.size.width) or widget.app.size.width


class _Count(Label):
    def on_mount(self) -> None:
        self.app.store.watch(self, self._redraw, "needs_you")

    def on_resize(self) -> None:
        self._redraw()

    def _redraw(self) -> None:
        count = self.app.store.needs_you
        in_full = f"● {count} need{'s' * (count == 1)} you" if count else "Nothing needs you"
        text = in_full if len(in_full) <= (self.size.width or len(in_full)) else f"● {count}" if count else "Inbox"
        self.show((text if self.app.store.counted else " ", f"bold {AMBER}" if count else MUTED, "go.inbox"))


class TopBar(Part):
    DEFAULT_CSS = """
    TopBar { layout: horizontal; height: 1; background: $panel; }
    TopBar > * { padding: 0 1; }
    """
    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__(id="top-bar")
        self._name_label = Label(_NAME, classes="line fit")
        self._count = _Count(" ", id="needs-you", classes="line grow")
        self._payer = PayerLabel()
        self._added: dict[object, Widget] = {}

    def compose(self) -> ComposeResult:
        yield from (self._name_label, self._count, self._payer)

    def on_mount(self) -> None:
        self.app.store.watch(self, lambda: self.call_after_refresh(self._sync_added), "settings")

    def on_resize(self) -> None:
        narrow = self.size.width < TWO_COLUMNS
        self._name_label.show(("≡", KEY, "go.sidebar") if narrow else _NAME)
        self._payer.redraw()

    async def _sync_added(self) -> None:
        """Buttons and items come and go with their features."""
        keys, hooks = self.app.keys, self.app.store.hooks("top_bar")
        buttons = [each for each in SHORTCUTS if each.place == "top_bar" and keys.exists(each.action)]
        for gone in self._added.keys() - {*hooks, *buttons}:
            await self._added.pop(gone).remove()
        if self._pruning or not self.is_attached:  # the setting also changed the view, and this one is going
            return
        for hook in hooks:
            if hook not in self._added:
                self._add(hook, load(hook.function)(self.app))
        for button in buttons:
            if button not in self._added:
                self._add(button, Label(id=button.id, classes="line fit"))
            self.query_one(f"#{button.id}", Label).show(keys.hint(button.action, button.label))
        for source in (*hooks, *buttons):  # in one order, whichever was switched on first
            self.move_child(self._added[source], before=self._payer)

    def _add(self, source: object, widget: Widget) -> None:
        self._added[source] = widget
        self.mount(widget, before=self._payer)
