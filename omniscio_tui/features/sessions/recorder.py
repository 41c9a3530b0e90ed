"""Turns a child's content frames into transcript entries."""

import sqlite3
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from omniscio_tui.claude.credentials import Json
from omniscio_tui.core.feature import Core
from omniscio_tui.features.sessions import tool_calls
from omniscio_tui.features.sessions.streaming import StreamingEntry
from omniscio_tui.features.sessions.transcripts import Transcripts
from omniscio_tui.model.chat import Entry, Role, ToolCall
from omniscio_tui.model.sessions import Session

ROLES: dict[str, Role] = {"text": "assistant", "thinking": "thinking"}
_SUBAGENT_TOOLS = ("Agent", "Task")


class Recorder:
    """`on_success` hears of each of the main agent's tool calls that worked, with the CLI's record of its result."""

    def __init__(
        self,
        core: Core,
        transcripts: Transcripts,
        session: Session,
        on_success: Callable[[ToolCall, Any], Awaitable[None]],
    ) -> None:
        self._core, self._transcripts, self._on_success = core, transcripts, on_success
        self._id, self._cwd = session.id, session.cwd
        self._streaming: StreamingEntry | None = None
        self._calls: dict[str, Entry] = {}  # by the CLI's id

    async def stream(self, event: Json) -> None:
        if event["type"] == "content_block_delta":
            kind = event["delta"]["type"].removesuffix("_delta")
            if kind in ROLES and (text := str(event["delta"][kind])):
                if self._streaming:
                    self._streaming.add(text)
                else:
                    self._streaming = await StreamingEntry.begin(
                        self._core, self._transcripts, self._id, ROLES[kind], text
                    )
        elif event["type"] == "content_block_start":
            await self.discard_partial()

    async def discard_partial(self) -> None:
        """The API broke off and will say it all again."""
        if streaming := self._take_streaming():
            await streaming.finish("dropped", "")

    async def keep_partial(self) -> None:
        if streaming := self._take_streaming():
            with suppress(sqlite3.Error):  # what was stored of it earlier stays, and the turn must still end
                await streaming.finish()

    def _take_streaming(self) -> StreamingEntry | None:
        streaming, self._streaming = self._streaming, None
        return streaming

    async def assistant(self, frame: Json) -> None:
        parent = self._calls.get(frame.get("parent_tool_use_id") or "")
        if frame.get("parent_tool_use_id") and not parent:
            return
        place: Json = {"parent_id": parent.id if parent else None, "uuid": str(frame.get("uuid", ""))}
        for block in frame["message"]["content"]:
            if (kind := block["type"]) == "tool_use":
                call, text = (
                    ToolCall(name=block["name"], input=block["input"]),
                    tool_calls.summary(block["input"], self._cwd),
                )
                entry = await self._transcripts.append(self._id, "tool", text, state="open", tool=call, **place)
                self._calls[block["id"]] = entry
            elif kind not in ROLES:
                continue
            elif not parent and (streaming := self._take_streaming()):
                await streaming.finish(text=str(block[kind]), uuid=place["uuid"])
            elif block[kind].strip():
                await self._transcripts.append(self._id, ROLES[kind], block[kind], **place)
            if parent and parent.tool:
                parent.tool.step_count += 1
                await self._transcripts.save(self._id, parent)

    async def results(self, frame: Json) -> None:
        content, outcome = frame["message"]["content"], frame.get("tool_use_result")
        reasons = {each.get("id"): each.get("non_execution_kind") for each in frame.get("tool_result_meta") or ()}
        for block in content if isinstance(content, list) else ():
            if (entry := self._calls.get(block.get("tool_use_id", ""))) and entry.tool:
                entry.state = "failed" if block.get("is_error") else "done"
                entry.tool.halt = tool_calls.HALTS.get(reasons.get(block["tool_use_id"], ""), "")
                entry.tool.output = tool_calls.result_text(block.get("content"))
                entry.tool.diff = tool_calls.applied_diff(outcome, self._cwd)
                if entry.tool.name not in _SUBAGENT_TOOLS:  # a subagent goes on in the background after its result
                    del self._calls[block["tool_use_id"]]
                elif isinstance(outcome, dict) and outcome.get("status") == "async_launched":
                    entry.state, entry.tool.output = "open", ""
                await self._transcripts.save(self._id, entry)
                if entry.state == "done" and entry.seq >= 0:
                    await self._on_success(entry.tool, outcome)

    async def task_ended(self, frame: Json) -> None:
        entry = self._calls.get(frame.get("tool_use_id", ""))
        if entry and entry.tool and entry.tool.name in _SUBAGENT_TOOLS:
            entry.state = "done" if frame.get("status") == "completed" else "failed"
            entry.tool.halt = "stopped" if frame.get("status") == "stopped" else ""
            entry.tool.output = str(frame.get("summary", ""))
            await self._transcripts.save(self._id, entry)
