"""The manual: its pages, and a search by section that needs no Claude."""

import asyncio
from typing import Annotated

from msgspec import Meta

from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.core.operations import USUAL_AGENTS, Kind, operation
from omniscio_tui.features.helpers.manual import Manual
from omniscio_tui.features.helpers.meaning import Closeness
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.help import ManualPage, Passage
from omniscio_tui.model.home import shipped


class Library(Feature):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._manual: Manual | None = None
        self.closeness = Closeness(core)

    async def _loaded(self) -> Manual:
        self._manual = self._manual or await asyncio.to_thread(Manual, shipped("library"))
        return self._manual

    @operation("library.search", Kind.READ, agents=(*USUAL_AGENTS, "page"), outside=True)
    async def search(
        self,
        q: Annotated[str, Meta(max_length=2000)],
        limit: Annotated[int, Meta(ge=1, le=50)] = 4,
        by_meaning: bool = True,
    ) -> list[Passage]:
        """Search Omniscio's manual with a question or a few words. Gives the best section of each of the best pages."""
        manual = await self._loaded()
        cosines = await self.closeness.between(q, manual.questions) if by_meaning else {}
        return await asyncio.to_thread(manual.search, q, limit, cosines)

    @operation("library.pages", Kind.OWNER)
    async def pages(self) -> list[ManualPage]:
        """The pages of the manual."""
        pages = (page.about for page in (await self._loaded()).pages.values())
        return sorted(pages, key=lambda page: page.title.casefold())

    @operation("library.read", Kind.OWNER)
    async def read(self, id: str) -> str:
        """One page of the manual, as Markdown."""
        if (page := (await self._loaded()).pages.get(id)) is None:
            raise OmniscioError(f"The manual has no page named {id[:80]!r}.", "not_found")
        return page.text
