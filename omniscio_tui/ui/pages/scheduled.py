"""Every message that waits for a time, with the keys that a chat's own queue has."""

from omniscio_tui.model.chat import QueuedMessage
from omniscio_tui.model.text import one_line
from omniscio_tui.ui.app import Omniscio
from omniscio_tui.ui.chat.queue import Queue
from omniscio_tui.ui.kit.cells import Column
from omniscio_tui.ui.kit.page import ListPage
from omniscio_tui.ui.kit.rows import Row, RowList
from omniscio_tui.ui.kit.times import short_time
from omniscio_tui.ui.kit.words import MUTED


class ScheduledPage(ListPage[QueuedMessage]):
    DEFAULT_CSS = "ScheduledPage Queue { height: 1fr; max-height: 100%; margin: 0; }"
    title = "Scheduled messages"
    topics = ("queues", "shelves")
    columns = (Column("Message"), Column("Session", 18, from_width=64), Column("Sends", 11, right=True))
    empty, empty_action = "Nothing is scheduled. In a chat, write a message and then:", "later.send"

    def make_list(self, list_id: str) -> RowList[QueuedMessage]:
        queue = Queue()
        queue.id, queue.columns = list_id, self.columns
        return queue

    async def fetch(self) -> list[QueuedMessage]:
        scheduled = await self.app.link.fetch(list[tuple[QueuedMessage, str]], "queue.scheduled")
        self._titles = {message.id: title for message, title in scheduled}
        return [message for message, _ in scheduled]

    def row(self, item: QueuedMessage) -> Row[QueuedMessage]:
        when = short_time(item.send_at or 0, self.app.store.time_zone)
        return Row(item.id, [one_line(item.text), (self._titles[item.id], MUTED), (when, MUTED)], item)

    def choose(self, item: QueuedMessage) -> object:
        return self.app.open_session(item.session_id)


def build(app: Omniscio) -> ScheduledPage:
    return ScheduledPage("scheduled")
