"""The asides that have not been dismissed."""

from omniscio_tui.model.asides import ASIDE_PROFILE, Aside
from omniscio_tui.model.events import SessionChanged
from omniscio_tui.ui.app import Omniscio
from omniscio_tui.ui.kit.page import ListPage
from omniscio_tui.ui.kit.rows import Row
from omniscio_tui.ui.kit.times import dollars, short_time
from omniscio_tui.ui.kit.words import MUTED, Words
from omniscio_tui.ui.panels.aside import may_erase
from omniscio_tui.ui.status import mark, state_of, title_of


class AsidesPage(ListPage[Aside]):
    scope = "asides"
    title, operation, kind, topics = "Asides", "aside.list", Aside, ("asides",)
    empty, empty_action = "No side questions yet. In a session:", "aside.toggle"
    row_actions = ("dismiss",)
    notes = filterable = True

    def on_mount(self) -> None:
        self.app.store.listen(
            self, SessionChanged, lambda event: event.session.profile == ASIDE_PROFILE and self.reload()
        )

    def row(self, item: Aside) -> Row[Aside]:
        chat = item.chat
        figures = f"{dollars(chat.cost_usd)}  {short_time(chat.updated_at, self.app.store.time_zone)}"
        cells: list[Words] = [[mark(state_of(chat)), " ", title_of(chat)], (figures, MUTED)]
        return Row(chat.id, cells, item, (f"  About “{item.parent_title}”", MUTED))

    async def choose(self, item: Aside) -> None:
        app = self.app
        await app.open_session(item.parent_id)
        await app.frame.open_panel("aside", parent_id=item.parent_id, parent_title=item.parent_title)

    async def action_dismiss(self) -> None:
        if (item := self.current) and await may_erase(self.app):
            await self.app.link.call("aside.dismiss", id=item.chat.id)


def build(app: Omniscio) -> AsidesPage:
    return AsidesPage("asides")
