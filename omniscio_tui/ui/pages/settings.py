"""Settings: the pages on the left, the chosen page's rows on the right, and a search over all of them."""

import asyncio

from textual import events
from textual.app import ComposeResult
from textual.geometry import Region
from textual.widget import Widget

from omniscio_tui.model.events import SettingsChanged
from omniscio_tui.model.settings import SettingInfo, page_order
from omniscio_tui.ui.app import Omniscio
from omniscio_tui.ui.kit.inputs import TextBox
from omniscio_tui.ui.kit.page import ROOMY, Heading, sections
from omniscio_tui.ui.kit.part import Label, Part, give_focus
from omniscio_tui.ui.kit.rows import LazyRows, Row, RowList
from omniscio_tui.ui.kit.words import ACCENT, BAD, MUTED, Words, joined, plain
from omniscio_tui.ui.settings import rebinding
from omniscio_tui.ui.settings.items import ActionItem, Item, KeyItem, all_items

_FITS_TITLES = 72  # columns; with fewer a row may cut its title short


class _Items(RowList[Item]):
    def region_of(self, key: str) -> Region | None:
        index, area, height = self._index_of(key), self.content_region, self._row_height
        line = -1 if index is None else (index - self._top) * height
        return Region(area.x, area.y + line, area.width, height) if 0 <= line < area.height else None


class SettingsPage(Part):
    DEFAULT_CSS = """
    SettingsPage { height: 1fr; }
    SettingsPage > #settings-top { layout: horizontal; height: 1; margin-bottom: 1; }
    SettingsPage.roomy > #settings-top { margin: 1 0; }
    SettingsPage Heading { width: 17; margin: 0; }
    SettingsPage #settings-search { width: 1fr; max-width: 72; margin-right: 1; }
    SettingsPage > #settings-problem { padding: 0 1; margin-bottom: 1; }
    SettingsPage > .split { layout: horizontal; height: 1fr; }
    SettingsPage #settings-pages { width: 17; border-right: solid $border-blurred; }
    SettingsPage .rows { width: 1fr; max-width: 73; height: 1fr; }
    SettingsPage > #settings-help { min-height: 4; padding: 0 1; border-top: solid $border-blurred; }
    """
    scope, base_scope = "settings", "filter"

    def __init__(self, page: str, setting: str) -> None:
        super().__init__(id="settings-page")
        self._wanted_page, self._wanted = page, setting
        self._items: list[Item] = []
        self._listed: tuple[str, str] | None = None  # the page and the search that the list shows
        self._loaded = asyncio.Event()
        self.pages = RowList[str](menu=False, click_chooses=False, id="settings-pages")
        self.list = _Items(id="settings-list")
        self._search = TextBox(placeholder="Search settings and keys", steers=self.list, id="settings-search")
        self._problem, self._help = Label(id="settings-problem"), Label(id="settings-help")
        self.focus_target: Widget = self.list if page or setting else self.pages

    def compose(self) -> ComposeResult:
        yield Part(Heading("Settings"), self._search, id="settings-top")
        yield self._problem
        # A tour points at a page by the id `settings-<page>`.
        page_id = self._wanted_page and "settings-" + "-".join(self._wanted_page.lower().split())
        yield Part(self.pages, Part(self.list, id=page_id or None, classes="rows"), classes="split")
        yield self._help

    def on_mount(self) -> None:
        self.list.chosen = lambda row: self.app.attempt(row.value.choose)  # type: ignore[method-assign, union-attr]
        self.pages.chosen = lambda row: give_focus(self.list)  # type: ignore[method-assign]
        reload = self.app.store.follow(self, self._load, "health")
        self.app.store.listen(self, SettingsChanged, lambda _: reload())
        self.list.await_rows()

    async def reveal(self, name: str) -> Region | None:
        """Bring a setting, or an action's keys, into view. Gives its place on the screen."""
        await self._loaded.wait()
        self._go_to(name)
        drawn = asyncio.Event()
        if self.call_after_refresh(drawn.set):
            await drawn.wait()
        return self.region_of(name)

    def region_of(self, name: str) -> Region | None:
        """Where a setting's row is on the screen, if it is in view."""
        return self.list.region_of(name)

    async def _load(self) -> None:
        try:
            problem = await self.app.link.fetch(str, "settings.reload")
            items = all_items(self.app, await self.app.link.fetch(list[SettingInfo], "settings.describe"))
            for item in items:
                if isinstance(item, ActionItem):
                    await item.load_status()
            self._items = items
        finally:
            self._loaded.set()
        self._problem.show((problem, BAD))
        names = sorted({"Lab", *(item.page for item in self._items)}, key=page_order)
        self.pages.show([Row(name, [name], name) for name in names])
        self.pages.select(self._wanted_page)
        self._redraw()
        self._go_to(self._wanted)
        self._wanted_page = self._wanted = ""

    def _go_to(self, key: str) -> None:
        if item := next((item for item in self._items if item.key == key), None):
            self._search.value = ""
            self.pages.select(item.page)
            self._redraw()
            self.list.select(key)
            self._explain()

    def _redraw(self) -> None:
        page, query = self.pages.value or "", self._search.value.strip()
        if query:
            grouped = [(item.page, item) for item in self._items if _mentions(item, query)]
            grouped.sort(key=lambda pair: (pair[0] == "Keys", page_order(pair[0])))
        else:
            grouped = [(item.group, item) for item in self._items if item.page == page]
        self.list.notes = self.has_class("roomy") and (bool(query) or page != "Keys")
        groups: dict[str, list[Item]] = {}
        for group, item in grouped:
            groups.setdefault(group, []).append(item)
        rows = LazyRows(sections(groups, gaps=not self.list.notes), _row)
        self.list.empty = "Nothing matches." if query else "Nothing is in the Lab just now."
        self.list.show(rows, from_top=self._listed != (page, query))
        self._listed = page, query
        self._explain()

    def _explain(self) -> None:
        item = self.list.value
        title = (item.title if item and self.size.width < _FITS_TITLES else "", "bold")
        self._help.show(joined([title, item.help, item.small_print()], "\n") if item else " ")
        self.refresh_bindings()

    def on_row_list_moved(self, message: RowList.Moved) -> None:
        message.stop()
        if self._listed and self._listed[0] != self.pages.value:
            self._search.value = ""
            self._redraw()
        self._explain()

    def on_input_changed(self) -> None:
        if self._listed:
            self._redraw()

    def on_input_submitted(self) -> None:
        self._redraw()
        give_focus(self.list)

    def on_resize(self) -> None:
        self.set_class(self.size.height >= ROOMY, "roomy")
        if self._listed:
            self._redraw()
            self.list.move(0)  # its rows may have changed height

    def on_key(self, event: events.Key) -> None:
        if event.key in ("left", "right") and not self._search.has_focus:
            give_focus(self.pages if event.key == "left" else self.list)

    def go_back(self) -> bool:
        if self.pages.has_focus and not self._search.value:
            return False
        self._search.value = ""
        give_focus(self.pages)
        return True

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        item = self.list.value if self.list in self.app.frame.focus_path else None
        if action == "reset":
            return bool(item and item.is_changed)
        return action == "start" or isinstance(item, KeyItem)

    def action_start(self) -> None:
        give_focus(self._search)

    async def action_reset(self) -> None:
        if self.list.value:
            await self.list.value.reset()

    async def action_add_key(self) -> None:
        if isinstance(item := self.list.value, KeyItem) and (key := await rebinding.capture(self.app, item.action)):
            await item.bind([*dict.fromkeys([*item.keys, key])])

    async def action_type_keys(self) -> None:
        if isinstance(item := self.list.value, KeyItem):
            keys = await rebinding.ask_for_names(self.app, item.action, item.keys)
            if keys is not None:
                await item.bind(keys)

    async def action_unbind(self) -> None:
        if isinstance(item := self.list.value, KeyItem):
            await item.bind([])


def _row(item: Item) -> Row[Item]:
    title: Words = [item.title, (" •" * item.is_changed, ACCENT)]
    return Row(item.key, [title, item.value()], item, (item.help, MUTED))


def _mentions(item: Item, query: str) -> bool:
    text = " ".join((item.title, item.help, item.key, item.page, plain(item.value()))).casefold()
    return all(word in text for word in query.casefold().split())


def build(app: Omniscio, select: str = "", setting: str = "") -> SettingsPage:
    """`select` is a page's name; `setting` is a setting's, or an action's id."""
    return SettingsPage(select, setting)
