"""How the import from Claude Code stands."""

from textual.app import ComposeResult

from omniscio_tui.model.history import HistoryStatus, Progress, shells_config_dir
from omniscio_tui.ui.app import Omniscio
from omniscio_tui.ui.kit.page import Heading, Reading
from omniscio_tui.ui.kit.part import Label
from omniscio_tui.ui.kit.words import ACCENT, AMBER, GOOD, MUTED, Words, joined

_BAR_CELLS = 40
_PROMISE = (
    "Claude Code's own files are only read. Nothing lands in your inbox, and no folder is trusted until you say so."
)


class HistoryPage(Reading):
    DEFAULT_CSS = "HistoryPage > Heading { padding: 0; }"
    scope = "history"

    def __init__(self, start: bool) -> None:
        super().__init__("")
        self.id = "history-page"
        self._starts, self._follows, self._summary = start, False, Label(id="history-summary")

    def compose(self) -> ComposeResult:
        yield from (Heading("Imported history", "From Claude Code"), self._summary)

    def on_mount(self) -> None:
        self._reload = self.app.store.follow(self, self._load, "history")
        if self._starts:
            self.app.attempt(self.action_start)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "unfollow" or self._follows

    async def action_start(self) -> None:
        await self.app.link.call("history.import", config_dir=shells_config_dir())
        self._reload()

    async def action_unfollow(self) -> None:
        await self.app.link.call("history.unfollow")

    async def _load(self) -> None:
        status = await self.app.link.fetch(HistoryStatus, "history.status")
        self._follows, hint = bool(status.folders), self.app.keys.hint
        parts: list[Words] = [_progress(status.progress) if self._follows else "", (_PROMISE, MUTED)]
        if status.folders:
            parts.append(joined([("Keeping up with", "bold"), *status.folders], "\n"))
        else:
            parts.append(hint("history.start", "Import your projects and conversations, and keep up with new ones"))
        if status.imported:
            parts.append(joined([f"Imported sessions in all: {status.imported:,}", hint("search.start")], "   "))
        if status.unreadable:
            files: list[Words] = [[each.id, (f"\n  {each.problem}", MUTED)] for each in status.unreadable]
            parts.append(joined([("Not read in full", f"bold {AMBER}"), *files], "\n"))
        self._summary.show(joined(parts, "\n\n"))
        self.refresh_bindings()


def _progress(progress: Progress) -> Words:
    if progress.failure:
        return (progress.failure, AMBER)
    if not progress.running:
        return [("✓ ", GOOD), str(progress)]
    filled = _BAR_CELLS * progress.done // max(progress.total, 1)
    return [f"{progress}. You can carry on working.\n", ("━" * filled, ACCENT), ("─" * (_BAR_CELLS - filled), MUTED)]


def build(app: Omniscio, start: bool = False) -> HistoryPage:
    return HistoryPage(start)
