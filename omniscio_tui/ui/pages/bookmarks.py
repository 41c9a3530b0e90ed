"""All the bookmarks, to open, rename or remove."""

from functools import partial

from omniscio_tui.model.triage import Bookmark
from omniscio_tui.ui.app import Omniscio
from omniscio_tui.ui.commands import bookmark
from omniscio_tui.ui.extensions import load
from omniscio_tui.ui.kit.page import ListPage
from omniscio_tui.ui.kit.rows import Row


class BookmarksPage(ListPage[Bookmark]):
    scope = "bookmarks"
    title, operation, kind, topics = "Bookmarks", "bookmark.list", Bookmark, ("bookmarks", "shelves", "overview")
    empty, empty_action = "No bookmarks yet. On a session or a message:", "bookmark.toggle"
    row_actions = ("rename", "remove")
    filterable = True

    def row(self, item: Bookmark) -> Row[Bookmark]:
        return bookmark.row_of(item)

    def choose(self, item: Bookmark) -> object:
        return bookmark.follow(self.app, item)

    async def action_rename(self) -> None:
        if item := self.current:
            save = partial(self.app.link.call, "bookmark.rename", id=item.id)
            await load("kit.form:rename")(self.app, "Rename the bookmark", item.label, lambda name: save(label=name))

    async def action_remove(self) -> None:
        if self.current:
            await bookmark.remove(self.app, self.current)


def build(app: Omniscio) -> BookmarksPage:
    return BookmarksPage("bookmarks")
