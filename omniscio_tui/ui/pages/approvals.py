"""The history of pending actions."""

from textual.widget import Widget

from omniscio_tui.model.inbox import PendingAction
from omniscio_tui.model.text import visible
from omniscio_tui.ui.app import Omniscio
from omniscio_tui.ui.kit.page import ListPage, Reading, facts
from omniscio_tui.ui.kit.rows import Row
from omniscio_tui.ui.kit.times import full_time, short_time
from omniscio_tui.ui.kit.words import AMBER, BAD, GOOD, MUTED, joined

_OUTCOMES = {
    "running": ("…", "Under way", MUTED),
    "done": ("✓", "Done", GOOD),
    "failed": ("✗", "Approved, but it failed", BAD),
    "rejected": ("–", "Rejected", MUTED),
    "unknown": ("?", "Outcome unknown", AMBER),
}


class ApprovalsPage(ListPage[PendingAction]):
    title, about = "Approval history", "What agents asked for"
    operation, kind, topics = "pending.list", PendingAction, ("pending",)
    empty, empty_action = "You have not answered an agent's request yet. Those that wait are in the inbox.", "go.inbox"
    notes = filterable = True

    def row(self, item: PendingAction) -> Row[PendingAction]:
        sign, outcome, style = _OUTCOMES[item.status]
        when = short_time(item.settled_at or item.created_at, self.app.store.time_zone)
        note = (f"  {outcome} · {item.asker}", MUTED)
        return Row(item.id, [[(f"{sign} ", style), item.title], (when, MUTED)], item, note)

    def detail(self, item: PendingAction) -> Widget:
        zone, (_, outcome, style) = self.app.store.time_zone, _OUTCOMES[item.status]
        sections = [
            joined([(visible(item.title), "bold"), (outcome, style), visible(item.outcome)], "\n"),
            *(facts({visible(detail.label): visible(detail.text)}) for detail in item.details),
            facts(
                {
                    "Asked": f"{item.asker}, {full_time(item.created_at, zone)}",
                    "Answered": full_time(item.settled_at, zone) if item.settled_at else "",
                }
            ),
        ]
        return Reading(joined(sections, "\n\n"))


def build(app: Omniscio, select: str = "") -> ApprovalsPage:
    return ApprovalsPage("approvals", select=select, settled=True)
