"""Words the page behind the popover for Claude, leaving out whatever no other agent may read."""

import json
import logging
import re

from omniscio_tui.core.database import AMONG
from omniscio_tui.core.feature import Core
from omniscio_tui.features.inbox import Inbox
from omniscio_tui.features.inbox.inbox import for_agents
from omniscio_tui.features.sessions import Sessions
from omniscio_tui.model.ask_page import Glimpse
from omniscio_tui.model.text import clean, one_line

log = logging.getLogger(__name__)
MESSAGES, MESSAGE_CHARACTERS = 12, 800
INBOX_ROWS = 20
BUDGET = 12_000
PRIVATE = "The user is looking at something private. Nothing of it was captured."
UNKNOWN = "The user is looking at Omniscio. The page could not be captured."
_LAST_MESSAGES = (
    "WHERE session_id = ? AND seq >= 0 AND role IN ('user', 'assistant') AND state != 'dropped'"
    " ORDER BY seq DESC LIMIT ?"
)
_UNLISTED = f"SELECT id FROM sessions WHERE id {AMONG} AND visibility != 'listed'"
_LONG_WORD = re.compile(r"[^\s…\"'`“”│]{8,}")


class Capture:
    def __init__(self, core: Core) -> None:
        self._core, self._sessions, self._inbox = core, core.use(Sessions), core.use(Inbox)

    async def describe(self, glimpse: Glimpse) -> str:
        """At most BUDGET characters, whatever goes wrong."""
        try:
            match glimpse.kind:
                case "session":
                    text = await self._session(glimpse.session_id)
                case "inbox":
                    text = await self._inbox_rows()
                case "page":
                    text = await self._page(glimpse)
                case "private":
                    text = PRIVATE
            return self._fit(text, BUDGET)
        except Exception:
            log.exception("Could not capture a %s", glimpse.kind)
            return UNKNOWN

    async def _session(self, id: str) -> str:
        sessions = self._sessions
        if (session := await sessions.store.get(id)).visibility != "listed":
            return PRIVATE
        project = await sessions.store.projects.get(session.project_id)
        status = ", ".join(filter(None, (session.status, session.reason, session.detail)))
        lines = [f"Session: {session.title or 'New chat'}", f"Status: {one_line(status)}", f"Project: {project.name}"]
        for request in (await sessions.parts.waiting.open_requests(id))[:1]:
            asked = self._fit(request.body or request.diff, MESSAGE_CHARACTERS)
            lines.append(f"Waiting for the user's answer to: {one_line(request.title)}\n{asked}")
        last = sessions.transcripts.up_to_date(await sessions.transcripts.select(_LAST_MESSAGES, id, MESSAGES))
        if last:
            lines.append("\nIts last messages, oldest first:")
        lines += [f"[{entry.role}] {self._fit(entry.text, MESSAGE_CHARACTERS)}" for entry in reversed(last)]
        return "\n".join(lines)

    async def _inbox_rows(self) -> str:
        rows = [for_agents(row) for row in await self._inbox.rows()]
        lines = [
            "- (private)"
            if row.private
            else f"- [{row.source}] " + " · ".join(filter(None, (row.title, row.sender, row.status, row.preview)))
            for row in rows[:INBOX_ROWS]
        ]
        more = ["There are more below."] * (len(rows) > INBOX_ROWS)
        return "\n".join(["Page: Inbox", *(lines or ["It is empty."]), *more])

    async def _page(self, glimpse: Glimpse) -> str:
        named = json.dumps([id for passage in glimpse.passages for id in passage.about])
        unlisted = {row[0] for row in await self._core.db.rows(_UNLISTED, named)}
        texts = [passage.text for passage in glimpse.passages if unlisted.isdisjoint(passage.about)]
        return "\n".join([f"Page: {one_line(glimpse.label)}", *texts])

    def _fit(self, text: str, limit: int) -> str:
        """Without secrets, even those that a column cut short or a line's end broke in two."""
        secrets = self._core.secrets
        values = [secrets.get(name) for name in secrets.names()]
        text = _LONG_WORD.sub(
            lambda word: "[secret]" if any(word[0] in value for value in values) else word[0],
            secrets.redact(clean(text[: limit * 2])),
        )
        return text if len(text) <= limit else text[: limit - 1] + "…"
