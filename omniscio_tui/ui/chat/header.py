"""The two lines above a chat."""

from textual.strip import Strip

from omniscio_tui.model.sessions import Session
from omniscio_tui.ui.chat.wording import header
from omniscio_tui.ui.kit.cells import lay_out, to_strip
from omniscio_tui.ui.kit.part import Part
from omniscio_tui.ui.kit.words import Words


class ChatHeader(Part):
    DEFAULT_CSS = "ChatHeader { height: 3; padding: 0 2; border-bottom: solid $border-blurred; }"

    def __init__(self) -> None:
        super().__init__(id="chat-header")
        self._session: Session | None = None
        self.words: tuple[Words, ...] = ("",) * 4

    def show(self, session: Session) -> None:
        self._session = session
        words = header(session, self.app.store.projects.get(session.project_id), self.size.width)
        if words != self.words:
            self.words = words
            self.refresh()

    def on_resize(self) -> None:
        if self._session:
            self.show(self._session)

    def render_line(self, y: int) -> Strip:
        return to_strip(self, lay_out(self.words[2 * y : 2 * y + 2], (), self.size.width), self.visual_style)
