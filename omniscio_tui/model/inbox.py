"""Inbox rows, and the actions that agents propose."""

import re
from typing import Any, Literal

from msgspec import Struct

from omniscio_tui.model.text import one_line

PREVIEW_LIMIT = 100
_MARKDOWN_MARKS = re.compile(r"^#+ |^```.*|(?<!\w)\*\*(.+?)\*\*(?!\w)|`", re.MULTILINE)


def preview_of(reply: str) -> str:
    """The start of a reply, for a list or a notification, where Markdown is not drawn."""
    return one_line(_MARKDOWN_MARKS.sub(r"\1", reply[: 20 * PREVIEW_LIMIT]), PREVIEW_LIMIT)


class InboxRow(Struct, kw_only=True):
    id: str  # a request's, a pending action's, a session's or a message's own id
    source: str  # "session", "approval", "notice", "email"...
    title: str
    sender: str = ""
    preview: str = ""
    status: str = ""  # for a session, its reason
    at: float = 0
    session_id: str = ""
    counts: bool = True  # toward Needs You
    private: bool = False  # left out of what agents other than Chief of Staff see


class Detail(Struct, frozen=True, omit_defaults=True):
    """One exact fact on an approval card."""

    label: str
    text: str
    diff: bool = False
    technical: bool = False  # a path or an id, which Chief of Staff's plain cards leave out


PERMANENT = "This is permanent."


def permanent(loss: str) -> Detail:
    """The warning on the card of a change that cannot be undone."""
    return Detail("Take care", f"{PERMANENT} {loss}")


PendingStatus = Literal["pending", "running", "done", "failed", "rejected", "unknown"]


class PendingAction(Struct, kw_only=True):
    """A change that an agent asked for. Only its outcome ever changes."""

    id: str
    operation: str
    arguments: dict[str, Any]
    title: str
    details: tuple[Detail, ...] = ()
    costs_money: bool = False
    basis: str = ""  # the state that it was drafted against
    agent: str
    asker: str  # in plain words
    session_id: str = ""
    status: PendingStatus = "pending"
    outcome: str = ""  # the reason for a rejection or a failure
    result: Any = None
    created_at: float = 0
    settled_at: float | None = None


class Notice(Struct, kw_only=True):
    """A message from the app, or from something that runs by itself. It stays until it is dismissed."""

    id: str
    source: str = "notice"
    sender: str = "Omniscio"
    title: str
    body: str = ""
    session_id: str = ""  # the session that it is about
    counts: bool = True
    private: bool = False
    at: float = 0
