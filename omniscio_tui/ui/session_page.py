"""A list about one session, from which Esc returns to its chat."""

from typing import TypeVar

from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.ui.kit.page import ListPage, failure

T = TypeVar("T")


class SessionPage(ListPage[T]):
    """Write `look` in place of `fetch`. What goes wrong with it takes the list's place, lest that be acted on."""

    nothing = ""  # the empty state when all is well

    def __init__(self, page_id: str, session_id: str, other_id: str = "") -> None:
        super().__init__(page_id)
        self.session_id, self.subject = session_id, session_id or other_id

    async def look(self) -> list[T]:
        raise NotImplementedError

    async def fetch(self) -> list[T]:
        if not self.subject:
            self.empty, self.empty_action = "Open a session first.", "search.start"
            return []
        try:
            items, self.empty = await self.look(), self.nothing
        except OmniscioError as error:
            items, self.empty = [], failure(error)
        return items

    def go_back(self) -> bool:
        if super().go_back():
            return True
        if self.session_id:
            self.app.attempt(self.app.open_session, self.session_id)
        return bool(self.session_id)
