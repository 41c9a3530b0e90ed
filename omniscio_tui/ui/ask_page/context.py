"""The capture that goes with each message, and the chip that shows it beforehand."""

import asyncio

from textual.app import ComposeResult

from omniscio_tui.model.events import Pushed
from omniscio_tui.model.text import quote
from omniscio_tui.ui.ask_page.glimpse import glimpse
from omniscio_tui.ui.chat.view import ChatView
from omniscio_tui.ui.kit.part import Label, Part, give_focus
from omniscio_tui.ui.kit.words import KEY, MUTED
from omniscio_tui.ui.transcript.document import Document

_SHOW = "ask_page.context"
_MINIMAL = "The page could not be captured."


class PageContext(Part):
    DEFAULT_CSS = """
    PageContext { height: auto; }
    PageContext > Label { padding: 0 1; }
    PageContext > Document { height: 1fr; padding-left: 1; background: $panel; }
    """

    def __init__(self, chat: ChatView) -> None:
        super().__init__(id="page-context")
        self._chat, self._chip = chat, Label(" ", classes="line")
        self._preview: Document | None = None
        self._described = self._block = self._shown = ""
        self._in_order = asyncio.Lock()
        chat.interceptors.append(self._send_with_capture)

    def compose(self) -> ComposeResult:
        yield self._chip

    def on_mount(self) -> None:
        self.app.store.watch(self, self._redraw, "settings")

    async def toggle(self) -> None:
        if self._preview:
            if self._preview.has_focus:
                give_focus(self._chat)
            self._preview.remove()
            self._preview = None
        else:
            self._preview = preview = Document()
            await self.mount(preview)
            self._shown = ""
            again = self.app.store.follow(preview, self._show_capture)
            self.app.store.listen(preview, Pushed, lambda _: self.call_after_refresh(again))
            self.screen.bindings_updated_signal.subscribe(preview, lambda _: again())  # the user moved on the page
        self.styles.height = "20fr" if self._preview else "auto"
        self._redraw()

    def _redraw(self) -> None:
        words = f"{'▾' if self._preview else '▸'} Context from this page attached  "
        self._chip.show([(words, MUTED, _SHOW), (self.app.keys.name(_SHOW), KEY, _SHOW)])

    async def _show_capture(self) -> None:
        async with self._in_order:
            await self._capture()
        if self._preview and self._shown != self._block:
            self._shown = self._block
            self._preview.show_text(self._block)

    async def _send_with_capture(self, text: str) -> bool:
        async with self._in_order:
            await self._capture()
            self._chat.context = lambda: self._block
            self._chat.send(text, intercept=False)
            self._chat.context = None  # it is true of this moment alone
            self._described = ""  # Claude will have seen this block's tag, so the next gets another
            if self._preview:  # it would hide the answer
                await self.toggle()
        return True

    async def _capture(self) -> None:
        """An unchanged page keeps its block, so what was previewed is what is sent, to the letter."""
        try:
            described = await self.app.link.fetch(str, "ask_page.capture", glimpse=glimpse(self.app))
        except Exception:  # no fault of a page may cost the user their question
            described = _MINIMAL
        if described != self._described:
            self._described, self._block = described, quote("the page that the user is looking at", described)
