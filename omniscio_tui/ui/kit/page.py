"""A page that is a list, with the chosen item's detail beside it or, where that does not fit, below."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

from textual.app import ComposeResult
from textual.widget import Widget

from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.ui.extensions import load
from omniscio_tui.ui.kit.cells import Column
from omniscio_tui.ui.kit.part import Label, Part, give_focus
from omniscio_tui.ui.kit.rows import LazyRows, Row, RowList, heading
from omniscio_tui.ui.kit.words import BAD, MUTED, Words, joined

if TYPE_CHECKING:
    from omniscio_tui.ui.kit.inputs import TextBox

T = TypeVar("T")
_SIDE_BY_SIDE = 88
ROOMY = 28


class Heading(Label):
    """The top of a page."""

    DEFAULT_CSS = "Heading { padding: 0 1; margin: 1 0; }"

    def __init__(self, title: str, about: Words = "") -> None:
        super().__init__()
        self.set(title, about)

    def set(self, title: str, about: Words = "") -> None:
        self.show(joined([(title, "bold"), (about, MUTED) if isinstance(about, str) else about], "  "))


class Reading(Part, can_focus=True):
    """Words that scroll: the usual detail of an item."""

    DEFAULT_CSS = """
    Reading { height: 1fr; padding: 0 1; overflow-y: auto; scrollbar-size-vertical: 1; }
    Reading:focus { padding: 0 1 0 0; border-left: outer $primary; }
    """
    BINDINGS = [
        *((key, f"scroll_{key}") for key in ("up", "down", "home", "end")),
        ("pageup", "page_up"),
        ("pagedown", "page_down"),
    ]

    def __init__(self, words: Words) -> None:
        super().__init__(Label(words))


def facts(values: dict[str, Words]) -> Words:
    """Labelled values for a `Reading`, leaving out the empty ones."""
    return joined((joined([(label, MUTED), value], "\n") for label, value in values.items() if value), "\n\n")


def failure(error: OmniscioError) -> Words:
    """In a list's place, where it must not pass for an empty list."""
    return f"✗ {error.message}", BAD


def sections(named: Mapping[str, Sequence[T | Row[T]]], *, gaps: bool = True) -> list[T | Row[T]]:
    """Entries under headings, leaving out the empty sections. One with no name has no heading."""
    entries: list[T | Row[T]] = []
    for name, section in named.items():
        if section:
            entries += [Row(f"gap:{name}", [""])] if gaps and entries else []
            entries += [heading(name), *section] if name else section
    return entries


class ListPage(Part, Generic[T]):
    """Set the class attributes, and write `row`. Write `detail` or `choose`, or both."""

    DEFAULT_CSS = """
    ListPage { height: 1fr; }
    ListPage > .split { height: 1fr; }
    ListPage > .split > .detail { height: 1fr; border-top: solid $border-blurred; }
    ListPage > .below > RowList { height: auto; max-height: 35%; }
    ListPage > .beside { layout: horizontal; }
    ListPage > .beside > RowList { width: 38%; max-width: 56; }
    ListPage > .beside > .detail { width: 1fr; border-top: none; border-left: solid $border-blurred; }
    """
    base_scope = "filter"
    title = ""
    about = ""
    operation = ""  # returns the items
    kind: type[T]
    topics: tuple[str, ...] = ()  # the `Changed` topics that make the list stale
    columns: Sequence[Column] = ()
    empty: Words = "Nothing here yet."
    empty_action = ""  # the action that fills the list, named in its empty state; or several, with spaces between
    row_actions: tuple[str, ...] = ()  # the verbs that apply only to a row, and not while a filter is being typed
    notes = False
    notes_if_beside = False  # only where the detail is beside the list, and so leaves it the height
    marks = False
    filterable = False
    search_hint = ""  # with one, the filter's text is left to `fetch`, which finds it in `sought`

    def __init__(self, page_id: str, *, select: str = "", **arguments: Any) -> None:
        """The list's id is `<page_id>-list`. `arguments` go to the operation, and `select` is a row's key."""
        super().__init__(id=f"{page_id}-page")
        self.arguments = arguments
        self.items: list[T] = []
        self.heading = Heading(self.title, self.about)
        self.list = self.make_list(f"{page_id}-list")
        self.shown: Widget | None = None  # the detail
        self.shown_row: Row[T] | None = None
        self.reload: Callable[[], None] = lambda: None
        self._wanted, self._loaded = select, False
        self._detail = Part(id=f"{page_id}-detail", classes="detail")
        self._detail.display = False
        self.split = Part(self.list, self._detail, classes="split")
        self._filter: TextBox | None = None
        self._drawn_for = ""  # the filter's text

    async def fetch(self) -> list[T]:
        return await self.app.link.fetch(list[self.kind], self.operation, **self.arguments)  # type: ignore[name-defined]

    def row(self, item: T) -> Row[T]:
        raise NotImplementedError

    def entries(self, items: list[T]) -> Sequence[T | Row[T]]:
        """Override it to add headings. Each item becomes a row only when it comes into view."""
        return items

    def detail(self, item: T) -> Widget | None:
        return None

    def outdates_detail(self, before: T, after: T) -> bool:
        """Whether a change to the shown item calls for a new detail."""
        return before != after

    def choose(self, item: T) -> object:
        """Enter on a row. It may be asynchronous. By default the focus goes to the detail."""
        return self.enter_detail()

    def make_list(self, list_id: str) -> RowList[T]:
        has_detail = type(self).detail is not ListPage.detail
        return RowList(
            columns=self.columns, notes=self.notes, marks=self.marks, click_chooses=not has_detail, id=list_id
        )

    @property
    def current(self) -> T | None:
        return self.list.value

    @property
    def focus_target(self) -> Widget:
        return self.list

    @property
    def sought(self) -> str:
        return self._filter.value.strip() if self._filter else ""

    @property
    def in_detail(self) -> bool:
        return self._detail in self.app.frame.focus_path

    def compose(self) -> ComposeResult:
        yield from (self.heading, self.split)

    def on_mount(self) -> None:
        self.list.chosen = lambda row: self.app.attempt(self.choose, row.value)  # type: ignore[method-assign]
        self.list.opens = type(self).detail is not ListPage.detail or type(self).choose is not ListPage.choose
        self.reload = self.app.store.follow(self, self._load, *self.topics)
        self.list.await_rows()

    def on_resize(self) -> None:
        self._arrange()

    def on_row_list_moved(self, message: RowList.Moved) -> None:
        message.stop()
        self.app.attempt(self.sync_detail)

    def on_input_changed(self) -> None:
        (self.reload if self.search_hint else self.redraw)()

    def on_input_submitted(self) -> None:
        if self._filter and self._filter.has_focus:
            give_focus(self.list)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in self.row_actions:
            return self.current is not None and not (self._filter and self._filter.has_focus)
        has_nothing = self._loaded and not (self.items or self._filter)
        return action != "start" or (bool(self.filterable or self.search_hint) and not has_nothing)

    async def action_start(self) -> None:
        async with self.app.moving:
            if not self._filter:
                self._filter = load("kit.inputs:TextBox")(placeholder=self.search_hint or "Filter", steers=self.list)
                await self.mount(self._filter, before=self.split)
            give_focus(self._filter)

    def go_back(self) -> bool:
        if not self.in_detail:
            if not self._filter:
                return False
            self._filter.remove()
            self._filter = None
            self.on_input_changed()
        give_focus(self.list)
        return True

    def redraw(self) -> None:
        """Make the rows again from `items`."""
        rows: Sequence[Row[T]] = LazyRows(self.entries(self.items), self.row)
        if self.sought and not self.search_hint:
            rows = load("kit.picker:matching")(rows, self.sought)
        hints = joined(map(self.app.keys.hint, self.empty_action.split()), "   ")
        self.list.empty = "Nothing matches." if self.sought else joined([self.empty, hints], "\n\n")
        self.list.show(rows, from_top=self._drawn_for != self.sought and bool(self.sought))
        self._drawn_for = self.sought

    async def point_at(self, key: str) -> None:
        """Put the cursor on what was just saved."""
        self.items = await self.fetch()
        self.redraw()
        self.list.select(key)

    async def enter_detail(self) -> None:
        await self.sync_detail()
        if self.shown:
            give_focus(self.shown)

    async def sync_detail(self) -> None:
        """Show the detail of the row under the cursor."""
        async with self.app.moving:
            row, before = self.list.current, self.shown_row
            if not self.is_attached or (row is None and before is None):
                return
            if row and before and row.key == before.key and not self.outdates_detail(before.value, row.value):  # type: ignore[arg-type]
                return
            if self.in_detail:
                give_focus(self.list)
            self.shown_row, self.shown = row, self.detail(row.value) if row and row.value is not None else None
            with self.app.batch_update():
                await self._detail.remove_children()
                self._arrange()  # first, since a change of class restyles all that is mounted
                if self.shown:
                    await self._detail.mount(self.shown)
        self.refresh_bindings()

    async def _load(self) -> None:
        sought = self.sought
        try:
            items = await self.fetch()
        except OmniscioError as error:
            if self._loaded:
                raise
            self.list.empty = failure(error)
            self.list.show([])
            return
        if self.search_hint and sought != self.sought:  # the answer to the newer text comes next
            return
        self.items, self._loaded = items, True
        self.redraw()
        if self._wanted:
            self.list.select(self._wanted)
            self._wanted = ""
        await self.sync_detail()

    def _arrange(self) -> None:
        self._detail.display = showing = self.shown is not None
        self.heading.styles.margin = (1, 0) if self.size.height >= ROOMY else 0
        wide = (self.size.width or cast(Widget, self.parent).size.width) >= _SIDE_BY_SIDE  # it may not be laid out yet
        if self.notes_if_beside and self.list.notes != wide:
            self.list.notes = wide
            self.list.refresh(layout=True)
        self.split.set_class(showing and wide, "beside")
        self.split.set_class(showing and not wide, "below")
