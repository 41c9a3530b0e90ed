"""A session as a Markdown document."""

import re
from datetime import datetime

from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.core.operations import Kind, operation
from omniscio_tui.features.sessions import Sessions
from omniscio_tui.model.chat import Entry
from omniscio_tui.model.text import clean, one_line
from omniscio_tui.model.workbench import SHELL_TOOL


def _backticks(text: str, at_least: int) -> str:
    """A run of backticks that nothing in the text can close."""
    return "`" * max([at_least, *(len(run) + 1 for run in re.findall("`+", text))])


def _block(text: str, language: str) -> str:
    fence = _backticks(text, 3)
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"


def _code(text: str) -> str:
    line = one_line(text, 400)
    ticks, gap = _backticks(line, 1), " " * ("`" in line)
    return line and f"{ticks}{gap}{line}{gap}{ticks}"


def _literal(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>&])", r"\\\1", one_line(text, 2000))


def _paragraphs(entry: Entry) -> list[str]:
    if call := entry.tool:
        ending = f" ({call.halt or 'failed'})" if entry.state == "failed" else ""
        head = f"**{_literal(call.name)}** {_code(entry.text)}{ending}"
        result = call.diff or call.output
        return [head, result and _block(result, "diff" if call.diff else "text")]
    if entry.role == "notice":
        return [f"*{_literal(entry.text)}*"]
    return [entry.text.strip(), *(f"Attached: {_code(name)}" for name in entry.attachments)]


class Export(Feature):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._sessions = core.use(Sessions)

    @operation("session.export", Kind.OWNER)
    async def export(self, id: str, tools: bool = True) -> str:
        """A session as Markdown, with or without its tool calls."""
        session = await self._sessions.store.get(id)
        project = await self._sessions.store.projects.get(session.project_id)
        started = datetime.fromtimestamp(session.created_at, self.core.settings.zone)
        about = " · ".join(filter(None, (project.name, session.branch, f"{started:%Y-%m-%d %H:%M %Z}", session.model)))
        paragraphs, speaker = [f"# {_literal(session.title or 'New session')}", _literal(about)], ""
        for entry in await self._sessions.transcripts.window(id, 0, 2**31):
            if entry.state == "dropped" or entry.role == "thinking" or (entry.tool and not tools):
                continue
            by_user = entry.role == "user" or (entry.tool and entry.tool.name == SHELL_TOOL)
            if entry.role != "notice" and speaker != (speaker := "You" if by_user else "Claude"):
                paragraphs.append(f"## {speaker}")
            paragraphs += _paragraphs(entry)
        return clean("\n\n".join(filter(None, paragraphs))) + "\n"
