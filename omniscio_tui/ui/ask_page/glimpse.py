"""Reads the page behind the popover. The cost depends on the window's size, never on how much the page holds."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from textual.geometry import Region
from textual.widget import Widget

from omniscio_tui.model.ask_page import MOST_PASSAGES, PASSAGE_CHARACTERS, Glimpse, Passage
from omniscio_tui.model.catalog import PAGES
from omniscio_tui.ui.kit.page import ListPage
from omniscio_tui.ui.kit.part import Label
from omniscio_tui.ui.kit.rows import Row, RowList
from omniscio_tui.ui.kit.words import joined, plain

if TYPE_CHECKING:
    from omniscio_tui.ui.app import Omniscio


def glimpse(app: Omniscio) -> Glimpse:
    frame, page = app.frame, app.frame.page
    chat = next((view for view in app.chats.behind_panels() if view.session_id), None)
    if chat and page in (None, chat):
        return Glimpse("session", chat.session_id)
    # Another view than the full one is Chief of Staff's.
    if page is None or _is_sensitive(page):
        return Glimpse("private")
    if frame.page_id == "inbox":
        return Glimpse("inbox")
    label = PAGES[frame.page_id].title if frame.page_id else "A chat"
    passages = [
        Passage(text[:PASSAGE_CHARACTERS], about) for text, about in _read(page, page.region, []) if text.strip()
    ]
    return Glimpse("page", label=label, passages=passages[:MOST_PASSAGES])


def _is_sensitive(widget: Widget) -> bool:
    return widget.has_class("sensitive") or getattr(widget, "password", False) is True


def _is_private(row: Row[Any]) -> bool:
    """Whether a row says by itself that it is private, or comes from Chief of Staff."""
    marks = [getattr(row.value, name, None) for name in ("agent", "surface")]
    return getattr(row.value, "private", False) or "chief" in marks


def _ids(thing: object) -> list[str]:
    """The service knows which of these name a private session."""
    return [id for name in ("id", "session_id") if isinstance(id := getattr(thing, name, None), str) and id]


def _read(widget: Widget, window: Region, about: list[str]) -> Iterator[tuple[str, list[str]]]:
    """The text that shows through `window`, each piece with the ids of what it speaks of."""
    if not widget.display or _is_sensitive(widget) or not (window := window.intersection(widget.region)):
        return
    about = about + _ids(widget)
    if isinstance(widget, RowList):
        for row in widget.rows[widget._top : widget._top + widget._page]:
            if not _is_private(row):
                cursor = "▸ " if row is widget.current else ""
                yield cursor + plain(joined([*row.cells, row.note], "  ")), [*about, *_ids(row.value)]
    elif isinstance(widget, Label) and window == widget.region:
        yield plain(widget.words), about
    elif not widget.children:
        lines = widget.render_lines(window.translate(-widget.region.offset))
        yield "\n".join(line.text.rstrip() for line in lines).strip("\n"), about
    for child in widget.children:
        # A list's detail is as private as its row.
        pages = (page for page in child.ancestors if isinstance(page, ListPage) and page.shown is child)
        its_row = next((page.shown_row for page in pages), None)
        if not (its_row and _is_private(its_row)):
            yield from _read(child, window, about + _ids(its_row and its_row.value))
