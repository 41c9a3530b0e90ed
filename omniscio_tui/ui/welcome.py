"""What the inbox shows while it is empty: where things stand, and what to do first."""

from collections.abc import Iterator

from textual.app import ComposeResult

from omniscio_tui.model.catalog import SHORTCUTS
from omniscio_tui.ui.commands.projects import here
from omniscio_tui.ui.kit.part import Label, Part
from omniscio_tui.ui.kit.rows import Row, RowList
from omniscio_tui.ui.kit.words import ACCENT, AMBER, GOOD, KEY, MUTED, Words

_READY, _WANTED, _OFFERED = ("✓ ", GOOD), ("! ", f"bold {AMBER}"), ("→ ", ACCENT)
_FIRST_EXTRA = 50  # an offer from this `order` on can wait, and is drawn quietly


class Welcome(Part):
    DEFAULT_CSS = """
    Welcome { height: 1fr; align: center middle; }
    Welcome > * { width: 54; max-width: 100%; }
    Welcome > Label { padding: 0 1; }
    Welcome > RowList { height: auto; max-height: 70%; margin: 1 0; }
    Welcome > .caption { height: 2; }
    """

    def compose(self) -> ComposeResult:
        self._greeting, self._caption = Label(), Label(" ", classes="caption")
        self._offers = RowList[str](menu=False, id="welcome")
        self._offers.chosen = lambda row: self.app.keys.run(row.key, self)  # type: ignore[method-assign]
        yield from (self._greeting, self._offers, self._caption)

    def on_mount(self) -> None:
        self.app.store.watch(self, self._redraw, "payer", "settings", "overview", "needs_you")

    def on_row_list_moved(self) -> None:
        self._caption.show(self._offers.caption)

    def _redraw(self) -> None:
        started = any(session.title for session in self.app.store.sessions.values())
        title = "Where next?" if self.app.store.needs_you else "All clear" if started else "Welcome to Omniscio"
        self._greeting.show([(title, KEY), ("\nWhatever needs you, from any session, comes here.", MUTED)])
        self._offers.show(list(self._rows()), from_top=self._offers.cursor == 0)
        self.on_row_list_moved()

    def _rows(self) -> Iterator[Row[str]]:
        store, keys = self.app.store, self.app.keys
        if store.payer and not store.payer.signed_in:
            yield self._row("app.sign_in", [_WANTED, "Sign in to Claude"], "Runs the Claude CLI's own sign-in")
        if store.projects and keys.applies("projects.add_here", self):
            yield self._row("projects.add_here", [_OFFERED, "Add this folder as a project"], here())
        yield self._row("projects.new_session", [_OFFERED, "Start a session"], "Give Claude something to do")
        offers = [each for each in SHORTCUTS if each.place == "welcome" and keys.applies(each.action, self)]
        extras = [each for each in offers if each.order >= _FIRST_EXTRA]
        yield from (self._row(each.action, [_OFFERED, each.label], each.note) for each in offers if each not in extras)
        yield Row("gap", [""])
        if store.payer and store.payer.signed_in:
            signed_in: Words = [_READY, (f"Signed in · {store.payer.label}", MUTED)]
            yield self._row("app.sign_in", signed_in, "Sign in as someone else")
        zone: Words = [_READY, (f"Time zone · {store.time_zone or 'As on this machine'}", MUTED)]
        yield self._row("app.time_zone", zone, "Choose the zone in which times are shown and read")
        yield from (self._row(each.action, (f"→ {each.label}", MUTED), each.note) for each in extras)

    def _row(self, action: str, label: Words, note: str) -> Row[str]:
        return Row(action, [label, (self.app.keys.name(action), KEY)], action, note)
