"""A notice is shown in full."""

from textual.app import ComposeResult

from omniscio_tui.model.inbox import InboxRow, Notice
from omniscio_tui.model.text import clean
from omniscio_tui.ui.app import Omniscio
from omniscio_tui.ui.kit.article import Article
from omniscio_tui.ui.kit.part import Label, Part
from omniscio_tui.ui.kit.times import full_time
from omniscio_tui.ui.kit.words import MUTED


class NoticeView(Part):
    DEFAULT_CSS = """
    NoticeView { height: 1fr; }
    NoticeView > Label { padding: 0 1 1 1; }
    """

    def __init__(self, row: InboxRow) -> None:
        super().__init__()
        self._row, self._body = row, Article()

    def compose(self) -> ComposeResult:
        about = f"\n{self._row.sender} · {full_time(self._row.at, self.app.store.time_zone)}"
        yield from (Label([(self._row.title, "bold"), (about, MUTED)]), self._body)

    def on_mount(self) -> None:
        self.app.store.follow(self, self._load)

    async def _load(self) -> None:
        self._body.show_markdown(clean((await self.app.link.fetch(Notice, "notice.get", id=self._row.id)).body))


def build(app: Omniscio, row: InboxRow) -> NoticeView:
    return NoticeView(row)
