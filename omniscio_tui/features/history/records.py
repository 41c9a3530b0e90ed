"""Reads the CLI's transcript files, a bounded stretch at a time. They are only ever opened for reading."""

import re
from codecs import BOM_UTF8
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from omniscio_tui.claude.child import LINE_LIMIT, parse_line

_STRETCH_BYTES = 4 * 1024 * 1024
_STRETCH_RECORDS = 500
_WANTED = ("user", "assistant", "system", "attachment", "custom-title", "ai-title")
# What the CLI or an editor adds to a prompt. The user did not write it.
_ADDED = re.compile(r"\s*<(system-reminder|ide_\w+|local-command-\w+|bash-std\w+|task-notification)>")
_INTERRUPTED = "[Request interrupted by user"


class Block(Struct):
    type: str
    text: str = ""
    thinking: str = ""
    id: str = ""
    name: str = ""
    input: dict[str, Any] = {}
    tool_use_id: str = ""
    content: Any = None
    is_error: bool | None = False


class Message(Struct):
    content: str | list[Block] = ""
    model: str = ""


class Record(Struct, rename="camel"):
    """One line of a transcript. The CLI writes many more fields, and more kinds."""

    type: str
    subtype: str = ""
    uuid: str = ""
    timestamp: datetime | None = None
    cwd: str = ""
    message: Message = msgspec.field(default_factory=Message)
    tool_use_result: Any = None
    tool_denial_kind: str = ""
    is_sidechain: bool = False
    is_meta: bool = False
    is_compact_summary: bool = False
    is_api_error_message: bool = False
    prompt_source: str = ""
    custom_title: str = ""
    ai_title: str = ""

    @property
    def blocks(self) -> list[Block]:
        content = self.message.content
        return [Block("text", content)] if isinstance(content, str) else content

    @property
    def text(self) -> str:
        return "\n\n".join(block.text for block in self.blocks if block.text)

    @property
    def attachments(self) -> tuple[str, ...]:
        return tuple(block.type for block in self.blocks if block.type in ("image", "document"))

    @property
    def is_interruption(self) -> bool:
        return self.type == "user" and self.text.startswith(_INTERRUPTED)

    @property
    def typed(self) -> str:
        """A prompt as the user wrote it."""
        text = "\n\n".join(block.text for block in self.blocks if block.text and not _ADDED.match(block.text))
        if text.startswith("<command-"):
            return f"{tagged(text, 'command-name')} {tagged(text, 'command-args')}".strip()
        return f"!{tagged(text, 'bash-input')}" if text.startswith("<bash-input>") else text

    @property
    def is_prompt(self) -> bool:
        by_the_cli = self.is_meta or self.is_compact_summary or self.prompt_source == "system" or self.is_interruption
        return self.type == "user" and not by_the_cli and bool(self.typed.strip() or self.attachments)


def tagged(text: str, tag: str) -> str:
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0]


@dataclass
class Stretch:
    offset: int  # where the next one starts
    records: list[Record] = field(default_factory=list)
    damaged: int = 0  # lines that could not be read
    is_last: bool = False


def read_stretch(path: Path, offset: int) -> Stretch:
    """A last line that is still being written is left for next time."""
    stretch = Stretch(offset)
    with path.open("rb") as file:
        file.seek(offset)
        while stretch.offset - offset < _STRETCH_BYTES and len(stretch.records) < _STRETCH_RECORDS:
            line = file.readline(LINE_LIMIT)
            found = parse_line(line.removeprefix(BOM_UTF8))
            if found is None and not line.endswith(b"\n") and len(line) < LINE_LIMIT:
                stretch.is_last = True
                break
            stretch.offset += len(line)
            if found is None:
                stretch.damaged += bool(line.strip())
            elif found.get("type") in _WANTED:
                try:
                    stretch.records += _records(found)
                except msgspec.ValidationError:
                    stretch.damaged += 1
    return stretch


def _records(found: dict[str, Any]) -> list[Record]:
    match found:
        case {"attachment": {"type": "queued_command", "prompt": prompt} as queued}:  # it joined a running turn
            joined = {"type": "user", "message": {"content": prompt}, "isMeta": bool(queued.get("isMeta"))}
            found = found | joined | {"subtype": "joined", "uuid": queued.get("source_uuid") or found.get("uuid", "")}
        case {"type": "attachment"}:
            return []
        case {"type": "system"} if found.get("subtype") != "compact_boundary":
            return []
    return [msgspec.convert(found, Record)]
