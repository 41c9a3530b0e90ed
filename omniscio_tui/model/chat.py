"""A session's transcript, and what waits in it."""

from typing import Any, Literal

from msgspec import Struct

from omniscio_tui.model.sessions import Session

Role = Literal["user", "assistant", "thinking", "tool", "notice"]
# open: still streaming or running. dropped: withdrawn by the API; it keeps its place and shows nothing.
EntryState = Literal["open", "done", "failed", "dropped"]
Halt = Literal["", "denied", "stopped"]


class ToolCall(Struct, kw_only=True, omit_defaults=True):
    name: str
    input: dict[str, Any] = {}
    output: str = ""
    diff: str = ""  # unified, for a tool that edits a file
    step_count: int = 0  # entries that a subagent made under this call
    halt: Halt = ""  # for a failed entry: that someone kept the call from finishing, and how


class Entry(Struct, kw_only=True, omit_defaults=True):
    """One block of a transcript. A tool's `text` is its one-line summary, such as the command or the path."""

    id: int
    seq: int  # its place in the chat, counting from 0 without gaps; -1 for a subagent's step
    role: Role
    text: str
    state: EntryState = "done"
    at: float = 0
    tool: ToolCall | None = None
    attachments: tuple[str, ...] = ()
    uuid: str = ""  # the CLI's id for the message
    clipped: bool = False  # `session.entry` has more of it


class EntryDetail(Struct):
    entry: Entry
    steps: list[Entry]


class Choice(Struct):
    label: str
    description: str = ""


class Question(Struct):
    question: str
    header: str = ""
    options: list[Choice] = []
    multiple: bool = False


class Request(Struct, kw_only=True):
    """Something that Claude asks of the owner. It never changes once made."""

    id: str
    session_id: str
    kind: Literal["permission", "question", "plan"]
    tool: str
    title: str  # "Run a command", "Edit app.py"
    body: str = ""  # the whole command, plan or input
    diff: str = ""
    rules: tuple[str, ...] = ()  # what "always in this project" would allow; empty if that is not on offer
    session_rules: tuple[str, ...] = ()  # what "for this session" would allow; empty if that is not on offer
    questions: list[Question] = []
    at: float = 0


class Attachment(Struct, frozen=True):
    name: str
    media_type: str
    path: str  # our copy, in the home


class QueuedMessage(Struct, kw_only=True):
    """A stored message that Claude has not been given yet."""

    id: str
    session_id: str
    text: str
    context: str = ""  # sent to the model ahead of the text, and never shown as typed
    literal: bool = False  # the owner did not type it, so `@path` and `/command` stay plain text
    attachments: tuple[Attachment, ...] = ()
    send_at: float | None = None
    shown: bool = False  # already in the transcript, waiting only for Claude to start
    created_at: float = 0


class Todo(Struct):
    text: str
    status: Literal["pending", "in_progress", "completed"]


class ChatState(Struct):
    requests: list[Request] = []
    queued: list[QueuedMessage] = []
    todos: list[Todo] = []


class Chat(Struct):
    """A chat as it is opened: its last entries, and how many there are in all."""

    session: Session
    count: int
    entries: list[Entry]
    state: ChatState
    draft: str
