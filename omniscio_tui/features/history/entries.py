"""Turns the CLI's records into entries like those that we record live."""

import re
from contextlib import suppress
from pathlib import Path

from omniscio_tui.features.history.records import Block, Record, read_stretch, tagged
from omniscio_tui.features.sessions import tool_calls
from omniscio_tui.model.chat import Entry, EntryState, Role, ToolCall

_AGENT_ID = re.compile(r"[\w-]{1,100}")


def answered_calls(record: Record) -> list[str]:
    """The CLI's ids of the tool calls whose outcome a record holds."""
    return [id for block in record.blocks if (id := block.tool_use_id or _ended_task(block, "tool-use-id"))]


def _ended_task(block: Block, tag: str) -> str:
    return tagged(block.text, tag) if block.text.startswith("<task-notification>") else ""


class Translation:
    """Give it records in order. `calls` holds the earlier entries whose outcome they may bring."""

    def __init__(self, cwd: str, seq: int, calls: dict[str, Entry], at: float) -> None:
        self._cwd, self._seq, self._at = cwd, seq, at
        self.calls = calls
        self.entries: list[Entry] = []
        self.settled: set[str] = set()  # calls of which nothing more will be heard
        self.agents: dict[str, str] = {}  # by call: the subagent that it started

    def take(self, record: Record) -> None:
        self._at = record.timestamp.timestamp() if record.timestamp else self._at
        if record.subtype == "compact_boundary":
            self._add(record, "notice", "Claude summarised the conversation so far, to make room.")
        elif record.is_api_error_message:
            self._add(record, "notice", record.text, "failed")
        elif record.is_interruption:
            self._add(record, "notice", "Interrupted.")
        elif record.type == "assistant" and record.message.model != "<synthetic>":
            for block in record.blocks:
                self._said(record, block)
        elif record.type == "user":
            for block in record.blocks:
                self._outcome(record, block)
            if record.is_prompt:
                self._add(record, "user", record.typed).attachments = record.attachments

    def _add(self, record: Record, role: Role, text: str, state: EntryState = "done") -> Entry:
        seq = self._seq + len(self.entries) if self._seq >= 0 else -1
        self.entries.append(Entry(id=0, seq=seq, role=role, text=text, state=state, at=self._at, uuid=record.uuid))
        return self.entries[-1]

    def _said(self, record: Record, block: Block) -> None:
        if block.type == "tool_use":
            entry = self.calls[block.id] = self._add(record, "tool", tool_calls.summary(block.input, self._cwd))
            entry.tool = ToolCall(name=block.name, input=block.input)
        elif block.text.strip():
            self._add(record, "assistant", block.text)
        elif block.thinking.strip():
            self._add(record, "thinking", block.thinking)

    def _outcome(self, record: Record, block: Block) -> None:
        id = block.tool_use_id or _ended_task(block, "tool-use-id")
        if not ((entry := self.calls.get(id)) and entry.tool):
            return
        outcome = record.tool_use_result if isinstance(record.tool_use_result, dict) else {}
        if agent := _AGENT_ID.fullmatch(str(outcome.get("agentId") or _ended_task(block, "task-id"))):
            self.agents[id] = agent[0]
        if outcome.get("status") == "async_launched":  # a subagent in the background reports later
            return
        self.settled.add(id)
        if not block.tool_use_id:
            entry.state = "done" if _ended_task(block, "status") == "completed" else "failed"
            entry.tool.output = _ended_task(block, "result") or _ended_task(block, "summary")
            return
        entry.state = "failed" if block.is_error else "done"
        entry.tool.halt = tool_calls.HALTS.get(record.tool_denial_kind, "")
        with suppress(LookupError, TypeError, AttributeError):  # a tool may put anything in its result
            entry.tool.output = tool_calls.result_text(block.content)
            entry.tool.diff = tool_calls.applied_diff(outcome, self._cwd)


def subagent_steps(transcript: Path, agent_id: str, cwd: str, at: float) -> list[Entry]:
    """What a subagent did, from the file that it has beside its session's. Empty if that is gone."""
    path = transcript.with_suffix("") / "subagents" / f"agent-{agent_id}.jsonl"
    translation, offset, is_last = Translation(cwd, -1, {}, at), 0, False
    with suppress(OSError):
        while not is_last:
            stretch = read_stretch(path, offset)
            offset, is_last = stretch.offset, stretch.is_last
            for record in stretch.records:
                translation.take(record)
    return [entry for entry in translation.entries if entry.role != "user"]
