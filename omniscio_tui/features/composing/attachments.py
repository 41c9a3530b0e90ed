"""Images and PDFs for a message. We keep a copy, since a queued message may outlive the file."""

import asyncio
import hashlib
from pathlib import Path

from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.core.operations import Kind, operation
from omniscio_tui.core.table import new_id
from omniscio_tui.features.sessions import Sessions
from omniscio_tui.model.attachments import LIMIT_MEGABYTES, media_type
from omniscio_tui.model.chat import Attachment
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.text import one_line

_KEPT_SECONDS = 7 * 24 * 3600  # a chat that has no session yet may still hold one
_WAITING = """SELECT value FROM queued_messages, json_tree(attachments) WHERE key = 'path'
    UNION SELECT path FROM unsent_attachments"""


class Attachments(Feature):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._sessions, self._folder = core.use(Sessions), core.home.path / "attachments"

    async def opened(self) -> None:
        rows = await self.core.db.rows(_WAITING)
        waiting, oldest = {Path(row[0]).name for row in rows}, self.core.clock.now() - _KEPT_SECONDS
        for copy in self._folder.glob("*"):
            if copy.name not in waiting and copy.stat().st_mtime < oldest:
                copy.unlink()

    @operation("attachment.add", Kind.OWNER, outside=True)
    async def add(self, path: str) -> Attachment:
        """Take a copy of an image or a PDF on this machine, to pass to `session.send`."""
        name = one_line(Path(path).name)
        if (content := await self.core.hosts.local.read(path)) is None:
            raise OmniscioError(f"There is no file at {one_line(path)}.", "not_found")
        if not (kind := media_type(content)):
            raise OmniscioError(f"{name} is not a PNG, JPEG, GIF, WebP or PDF file.")
        if len(content) > LIMIT_MEGABYTES * 1024 * 1024:
            raise OmniscioError(f"{name} is over the limit of {LIMIT_MEGABYTES} MB.", "too_large")
        return Attachment(name, kind, str(await asyncio.to_thread(self._copy, content)))

    @operation("attachment.keep", Kind.OWNER)
    async def keep_unsent(self, id: str, attachments: list[Attachment]) -> None:
        """Keep the attachments that wait for a chat's next message, as its draft is kept."""
        db, session = self.core.db, await self._sessions.store.get(id)
        async with db.transaction():
            await db.write("DELETE FROM unsent_attachments WHERE session_id = ?", session.id)
            rows = [(session.id, each.name, each.media_type, each.path) for each in attachments]
            await db.write_many("INSERT INTO unsent_attachments VALUES (?, ?, ?, ?)", rows)

    @operation("attachment.unsent", Kind.OWNER)
    async def unsent(self, id: str) -> list[Attachment]:
        """The attachments that wait for a chat's next message."""
        query = "SELECT name, media_type, path FROM unsent_attachments WHERE session_id = ? ORDER BY rowid"
        return [Attachment(*row) for row in await self.core.db.rows(query, id)]

    def _copy(self, content: bytes) -> Path:
        copy = self._folder / hashlib.sha256(content).hexdigest()
        partial = copy.with_name(new_id("partial-"))  # a queued message may rely on an earlier copy of the same file
        try:
            self._folder.mkdir(exist_ok=True)
            partial.write_bytes(content)
            partial.replace(copy)
        except OSError as error:
            partial.unlink(missing_ok=True)
            raise OmniscioError(f"Could not keep a copy of the file: {error.strerror}.", "unavailable") from error
        return copy
