"""What is snoozed, recently deleted or archived, and the ways back."""

from collections.abc import Sequence

from omniscio_tui.model.triage import DAYS_UNTIL_ERASED, Shelf, Shelved, named
from omniscio_tui.ui.app import Omniscio
from omniscio_tui.ui.commands import triage
from omniscio_tui.ui.kit.cells import Column
from omniscio_tui.ui.kit.dialogs import confirm
from omniscio_tui.ui.kit.page import ListPage, sections
from omniscio_tui.ui.kit.rows import Row
from omniscio_tui.ui.kit.times import short_time
from omniscio_tui.ui.kit.words import MUTED

_MOST = 100_000
_SHELVES: dict[Shelf, tuple[str, str]] = {  # the heading, and the word before each time
    "snoozed": ("Snoozed", "until "),
    "deleted": (f"Deleted in the last {DAYS_UNTIL_ERASED} days", "kept until "),
    "archived": ("Archived", ""),
}


class PutAwayPage(ListPage[Shelved]):
    scope = "put_away"
    title = "Put away"
    topics = ("shelves",)
    columns = (Column(), Column(width=16, from_width=64), Column(width=20, right=True))
    empty = "Nothing is snoozed, archived or deleted. On a session:"
    empty_action = "triage.snooze triage.archive triage.delete"
    row_actions = ("bring_back",)
    marks = filterable = True

    async def fetch(self) -> list[Shelved]:
        return [
            item
            for shelf in _SHELVES
            for item in await self.app.link.fetch(list[Shelved], "session.put_away", shelf=shelf, limit=_MOST)
        ]

    def row(self, item: Shelved) -> Row[Shelved]:
        when = _SHELVES[item.shelf][1] + short_time(item.at, self.app.store.time_zone)
        return Row(item.id, [f"  {item.title}", (item.sender, MUTED), (when, MUTED)], item)

    def entries(self, items: list[Shelved]) -> Sequence[Shelved | Row[Shelved]]:
        return sections(
            {name: [item for item in items if item.shelf == shelf] for shelf, (name, _) in _SHELVES.items()}
        )

    async def choose(self, item: Shelved) -> None:
        if item.is_session and item.shelf != "deleted":
            await self.app.open_session(item.id)
        else:
            self.app.toast(["To open this, first ", *self.app.keys.hint("put_away.bring_back", "bring it back.")])

    def _chosen(self, *shelves: Shelf, sessions_only: bool = False) -> dict[str, str]:
        chosen = (item for item in self.list.targets if item.is_session or not sessions_only)
        return {item.id: item.title for item in chosen if item.shelf in shelves}

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        match action:
            case "snooze":
                return bool(self._chosen("snoozed"))
            case "delete":
                return bool(self._chosen("snoozed", "archived", sessions_only=True))
            case "erase":
                return bool(self._chosen("deleted"))
        return super().check_action(action, parameters)

    async def action_bring_back(self) -> None:
        snoozed, others = self._chosen("snoozed"), self._chosen("archived", "deleted")
        for operation, chosen in (("inbox.unsnooze", snoozed), ("session.restore", others)):
            if chosen:
                await self.app.link.call(operation, ids=list(chosen))
        self.app.toast(f"Brought back {named([*snoozed.values(), *others.values()], 'item')}.")

    async def action_snooze(self) -> None:
        await triage.snooze(self.app, self._chosen("snoozed"))

    async def action_delete(self) -> None:
        await triage.delete(self.app, list(self._chosen("snoozed", "archived", sessions_only=True)))

    async def action_erase(self) -> None:
        chosen = self._chosen("deleted")
        question = f"Erase {named(list(chosen.values()))} for good? This cannot be undone."
        if await confirm(self.app, "Erase now", question, yes="Erase", no="Keep"):
            await self.app.link.call("session.erase", ids=list(chosen))


def build(app: Omniscio) -> PutAwayPage:
    return PutAwayPage("put_away")
