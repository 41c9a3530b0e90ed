"""A list whose detail follows runs as they move on."""

from typing import TypeVar

from msgspec import Struct
from textual.widget import Widget

from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.jobs import Spending
from omniscio_tui.ui.extensions import load
from omniscio_tui.ui.kit.page import ListPage, Reading
from omniscio_tui.ui.kit.part import Label
from omniscio_tui.ui.kit.times import dollars
from omniscio_tui.ui.kit.words import Words

T = TypeVar("T")


class Answer(Struct):
    """What Claude said, as part of a detail."""

    markdown: str


def _widget(part: Words | Answer) -> Widget:
    if not isinstance(part, Answer):
        return Label(part)
    document = load("transcript.document:Document")(classes="answer")
    document.can_focus = False
    document.show_markdown(part.markdown)
    return document  # type: ignore[no-any-return]


class LivePage(ListPage[T]):
    """One detail serves every row and changes in place, so it keeps the focus and needs no new layout of the page."""

    DEFAULT_CSS = "LivePage Reading > .answer { height: auto; margin: 1 0 1 2; }"
    notes = filterable = True
    _described: list[Words | Answer] = []

    async def describe(self, item: T) -> list[Words | Answer]:
        raise NotImplementedError

    def on_mount(self) -> None:
        self._refresh_detail = self.app.store.follow(self, self._show_detail, "runs")

    def detail(self, item: T) -> Widget:
        self._described = [""]
        return Reading("")

    async def sync_detail(self) -> None:
        if not (self.shown and self.shown_row and (row := self.list.current)):
            await super().sync_detail()
        elif row.key != self.shown_row.key:
            self.shown_row = row
            self.shown.scroll_home(animate=False)
        self.refresh_bindings()
        self._refresh_detail()

    async def fetch(self) -> list[T]:
        spending = await self.app.link.fetch(Spending, "run.spending")
        cap = ", with no cap" if spending.cap_usd is None else f" of {dollars(spending.cap_usd)}"
        self.heading.set(self.title, f"Spent today: about {dollars(spending.today_usd)}{cap}")
        return await super().fetch()

    async def _show_detail(self) -> None:
        if not (item := self.current):
            return
        try:
            parts = await self.describe(item)
        except OmniscioError as error:
            if error.code != "not_found":  # it was just deleted, and its row is about to go
                raise
        else:
            await self._fill(parts)

    async def _fill(self, parts: list[Words | Answer]) -> None:
        """Words change in place. From the first answer that differs, the rest is made again."""
        if not (reading := self.shown):
            return
        kept, before, self._described = 0, self._described, parts
        for widget, old, part in zip(reading.children, before, parts, strict=False):
            if isinstance(widget, Label) and not isinstance(part, Answer):
                widget.show(part)
            elif old != part:
                break
            kept += 1
        if kept < max(len(parts), len(before)):
            with self.app.batch_update():
                await reading.remove_children(reading.children[kept:])
                if reading.is_attached:
                    await reading.mount_all(map(_widget, parts[kept:]))
