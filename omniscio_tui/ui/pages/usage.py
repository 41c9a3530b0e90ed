"""Estimated cost by day and project, and the plan's limits."""

from __future__ import annotations

from datetime import date
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.content import Content

from omniscio_tui.model.triage import UsageLimit
from omniscio_tui.model.workbench import ProjectUsage, Usage
from omniscio_tui.ui.kit.cells import Column
from omniscio_tui.ui.kit.page import ListPage
from omniscio_tui.ui.kit.part import Label, Part
from omniscio_tui.ui.kit.rows import Row
from omniscio_tui.ui.kit.times import dollars
from omniscio_tui.ui.kit.words import ACCENT, MUTED, Words, content, joined
from omniscio_tui.ui.limits import limit_words

if TYPE_CHECKING:
    from omniscio_tui.ui.app import Omniscio

_NEXT_PERIOD = {7: 30, 30: 90, 90: 7}
_EIGHTHS = " ▁▂▃▄▅▆▇█"
_AXIS = 10  # cells
_SHARE = 16  # cells
_ESTIMATE = "Estimated at API prices. It is not your bill, and on a subscription you do not pay by use."


class Chart(Part):
    """A bar for each day, or for several where they do not fit."""

    DEFAULT_CSS = "Chart { height: 35%; min-height: 5; max-height: 13; margin: 1 1; text-wrap: nowrap; }"
    _days: list[date] = []
    _amounts: list[float] = []

    def show(self, days: list[date], amounts: list[float]) -> None:
        self._days, self._amounts = days, amounts
        self.refresh()

    def render(self) -> Content:
        room, rows = self.size.width - _AXIS, self.size.height - 1
        if not any(self._amounts) or room < 1:
            return content("")
        span = -(-len(self._amounts) // room)
        bars = [sum(self._amounts[start : start + span]) for start in range(0, len(self._amounts), span)]
        step, top = min(room // len(bars), 8), max(bars)
        heights = [max(round(8 * rows * bar / top), 1) if bar else 0 for bar in bars]
        lines: list[Words] = []
        for row in reversed(range(rows)):
            cells = (_EIGHTHS[min(max(height - 8 * row, 0), 8)] * max(step - 1, 1) for height in heights)
            label = f"{dollars(top)} ┤" if row == rows - 1 else "│" if row else "$0 ┤"
            lines.append([(label.rjust(_AXIS), MUTED), ("".join(cell.ljust(step) for cell in cells), ACCENT)])
        first, middle = f"{self._days[0].day} {self._days[0]:%b}", f"{span} days a bar" if span > 1 else ""
        between = middle.center(step * len(bars) - len(first) - len("today") - (step > 1))
        return content(joined([*lines, (f"{' ' * _AXIS}{first}{between}today", MUTED)], "\n"))


class UsagePage(ListPage[ProjectUsage]):
    DEFAULT_CSS = "UsagePage > Label { padding: 0 1; } UsagePage > .split { margin-top: 1; }"
    scope = "usage"
    title, topics = "Usage", ("limits", "inbox")  # a turn that ends changes the inbox
    empty, empty_action = "Nothing was spent in these days.", "projects.new_session"
    columns = (
        Column("Project"),
        Column("Share", _SHARE, from_width=60),
        Column("Today", 9, right=True),
        Column("In all", 10, right=True),
    )

    def __init__(self) -> None:
        super().__init__("usage")
        self._period = 30
        self._days: list[date] = []
        self._chart, self._figures = Chart(id="usage-chart"), Label()

    def compose(self) -> ComposeResult:
        yield from (self.heading, self._figures, self._chart, self.split)

    async def fetch(self) -> list[ProjectUsage]:
        usage = await self.app.link.fetch(Usage, "usage.report", days=self._period)
        limits = await self.app.link.fetch(list[UsageLimit], "usage.limits")
        everything = [sum(project.by_day[day] for project in usage.projects) for day in range(len(usage.days))]
        models = " · ".join(f"{name.removeprefix('claude-')} {dollars(usd)}" for name, usd in usage.by_model.items())
        plan = [limit_words(limit, self.app.store.time_zone) for limit in limits]
        self._days = usage.days
        self.heading.set(self.title, f"About {dollars(sum(everything))} in the last {len(usage.days)} days")
        self._figures.show(joined([(_ESTIMATE, MUTED), models, *plan], "\n"))
        self._chart.display = any(everything)
        return [ProjectUsage("all", "All projects", everything), *usage.projects] if any(everything) else []

    def row(self, item: ProjectUsage) -> Row[ProjectUsage]:
        total = sum(item.by_day)
        share = "━" * max(round(_SHARE * total / sum(self.items[0].by_day)), 1) if total else ""
        return Row(item.id, [item.name, (share, ACCENT), dollars(item.by_day[-1]), dollars(total)], item)

    async def choose(self, item: ProjectUsage) -> None:
        await self.app.open_page("sessions", project_id=item.id if item.id in self.app.store.projects else "")

    async def sync_detail(self) -> None:
        if self.current:
            self._chart.show(self._days, self.current.by_day)

    def action_period(self) -> None:
        self._period = _NEXT_PERIOD[self._period]
        self.reload()


def build(app: Omniscio) -> UsagePage:
    return UsagePage()
