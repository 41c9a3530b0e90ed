"""The manual: its pages, a search of their whole text, and the page being read."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from textual.widget import Widget

from omniscio_tui.model.help import ManualPage, Passage
from omniscio_tui.model.search import QUERY_LIMIT
from omniscio_tui.ui.kit.article import Article
from omniscio_tui.ui.kit.page import ListPage
from omniscio_tui.ui.kit.rows import Row
from omniscio_tui.ui.transcript import Transcript
from omniscio_tui.ui.transcript.markdown import Markdown

if TYPE_CHECKING:
    from omniscio_tui.ui.app import Omniscio

_FENCE_OR_WRAP = re.compile(r"(```.*?```)|(?<=[^\s|])\n *(?=\S)(?![-*>] |\d+\. |\||```)", re.DOTALL)


class PageText(Article):
    def __init__(self, page: str) -> None:
        super().__init__()
        self._page = page

    def on_mount(self) -> None:
        self.app.store.follow(self, self._load)

    async def _load(self) -> None:
        text = await self.app.link.fetch(str, "library.read", id=self._page)
        # The words are our own, so a link need not show its target, as it does in other documents.
        unwrapped = _FENCE_OR_WRAP.sub(lambda found: found[1] or " ", text)
        self._show(text, "md", lambda width: Markdown(width).runs(unwrapped))


class Manual(ListPage[ManualPage]):
    DEFAULT_CSS = """
    Manual > .split.beside > RowList { width: 30; }
    Manual > .split.below > RowList { max-height: 25%; }
    """
    title, about = "Manual", "A page for each feature"
    search_hint = "Search what the pages say"

    def __init__(self, select: str) -> None:
        super().__init__("manual", select=select or "getting-started.md")
        self._pages: dict[str, ManualPage] = {}

    def row(self, item: ManualPage) -> Row[ManualPage]:
        return Row(item.id, [item.title], item)

    def detail(self, item: ManualPage) -> Widget:
        return PageText(item.id)

    async def fetch(self) -> list[ManualPage]:
        link, words = self.app.link, self.sought[:QUERY_LIMIT]
        self._pages = self._pages or {page.id: page for page in await link.fetch(list[ManualPage], "library.pages")}
        found = [page.id for page in self._pages.values() if page.title.casefold().startswith(words.casefold())]
        if words:
            passages = await link.fetch(list[Passage], "library.search", q=words, limit=50, by_meaning=False)
            found += [passage.page for passage in passages if passage.page in self._pages]
        return [self._pages[id] for id in dict.fromkeys(found)]

    def on_transcript_link_opened(self, message: Transcript.LinkOpened) -> None:
        if (name := message.url.partition("#")[0]) in self._pages:
            message.stop()
            self.app.attempt(self._turn_to, name)

    async def _turn_to(self, page: str) -> None:
        while self.go_back():  # out of the page, and then of the search
            pass
        await self.point_at(page)
        await self.enter_detail()


def build(app: Omniscio, select: str = "") -> Manual:
    return Manual(select)
