"""Email, Telegram and SMS, received and sent, with what is still in the outbox on top."""

from textual.widget import Widget

from omniscio_tui.model.channels import RECEIVED, Health, MessageSummary
from omniscio_tui.model.search import QUERY_LIMIT
from omniscio_tui.ui.app import Omniscio
from omniscio_tui.ui.commands import mail
from omniscio_tui.ui.commands.channels import standing
from omniscio_tui.ui.kit.dialogs import confirm
from omniscio_tui.ui.kit.page import ListPage
from omniscio_tui.ui.kit.part import Selected
from omniscio_tui.ui.kit.rows import Row
from omniscio_tui.ui.kit.times import short_time
from omniscio_tui.ui.kit.words import AMBER, MUTED, Words, joined
from omniscio_tui.ui.mail.view import HELD, OUTBOX_STATES, MessageView

_NEWEST, _RESULTS = 500, 50


class MessagesPage(ListPage[MessageSummary]):
    scope = "messages"
    title = "Messages"
    topics = ("messages", "search", "health")
    search_hint = "Search all your messages"
    notes = marks = True

    def __init__(self, select: str) -> None:
        super().__init__("messages", select=select)
        self.add_class("sensitive")

    async def fetch(self) -> list[MessageSummary]:
        link, words = self.app.link, self.sought[:QUERY_LIMIT]
        if words:
            return await link.fetch(list[MessageSummary], "message.search", q=words, limit=_RESULTS)
        healths = [each for each in await link.fetch(list[Health], "channel.list") if each.status != "not_set_up"]
        self.heading.set(self.title, joined([[(f"{each.name} ", MUTED), standing(each)] for each in healths], "  "))
        self.empty = "No messages yet." if healths else "Email, Telegram and SMS are not set up."
        self.empty_action = "messages.compose" if healths else "channels.set_up"
        return await link.fetch(list[MessageSummary], "message.list", limit=_NEWEST)

    def row(self, item: MessageSummary) -> Row[MessageSummary]:
        is_new, who = item.state == "new" and not item.bulk, item.name or item.address
        sign = ("● ", AMBER) if is_new else ("· " if item.state in RECEIVED else "→ ", MUTED)
        about = " · ".join(filter(None, (who, "archived" * (item.state == "archived"), item.as_row().preview)))
        note: Words = ["  ", *joined([OUTBOX_STATES.get(item.state, ""), (about, MUTED)], (" · ", MUTED))]
        when = (short_time(item.at, self.app.store.time_zone), MUTED)
        return Row(item.id, [[sign, (item.as_row().title, "bold" * is_new)], when], item, note)

    def detail(self, item: MessageSummary) -> Widget:
        return MessageView(item.as_row())

    def selected_items(self) -> Selected:
        return Selected(rows=[item.as_row() for item in self.list.targets])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("send_again", "discard"):
            return bool(self.current and self.current.state in HELD)
        return super().check_action(action, parameters)

    async def action_compose(self) -> None:
        await mail.compose(self.app)

    async def action_send_again(self) -> None:
        risk = "It may have arrived already. If so, they will get it twice."
        if (item := self.current) and (
            item.state != "unknown" or await confirm(self.app, "Send it again?", risk, yes="Send", no="Leave it")
        ):
            await self.app.link.call("message.send_again", id=item.id)

    async def action_discard(self) -> None:
        item = self.current
        if item and await confirm(self.app, "Discard it?", "It cannot be brought back.", yes="Discard", no="Keep"):
            await self.app.link.call("message.discard", id=item.id)


def build(app: Omniscio, select: str = "") -> MessagesPage:
    return MessagesPage(select)
