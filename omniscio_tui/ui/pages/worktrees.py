"""Every worktree that Omniscio made, also those whose sessions are gone."""

from __future__ import annotations

from typing import TYPE_CHECKING

from omniscio_tui.model.workbench import Worktree
from omniscio_tui.ui.kit.cells import Column
from omniscio_tui.ui.kit.page import ListPage
from omniscio_tui.ui.kit.rows import Row
from omniscio_tui.ui.kit.times import short_time
from omniscio_tui.ui.kit.words import MUTED

if TYPE_CHECKING:
    from omniscio_tui.ui.app import Omniscio


class WorktreesPage(ListPage[Worktree]):
    title, about = "Worktrees", "Open one to review or merge it"
    operation, kind, topics = "worktree.list", Worktree, ("worktrees",)
    empty = "No worktrees yet. Each gives a session a branch and a folder of its own."
    empty_action, filterable = "worktree.new", True
    columns = (
        Column("Branch"),
        Column("From", 14, from_width=84),
        Column("Project", 16, from_width=64),
        Column("Made", 11, right=True),
    )

    def row(self, item: Worktree) -> Row[Worktree]:
        store = self.app.store
        project = store.projects[item.project_id].name if item.project_id in store.projects else ""
        made = short_time(item.created_at, store.time_zone)
        return Row(item.id, [item.branch, (item.base, MUTED), project, (made, MUTED)], item)

    async def choose(self, item: Worktree) -> None:
        await self.app.open_page("changes", worktree_id=item.id)


def build(app: Omniscio, select: str = "") -> WorktreesPage:
    return WorktreesPage("worktrees", select=select)
