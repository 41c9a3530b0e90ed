"""One inbox for all that needs the owner. Other features plug their own sources into it."""

from omniscio_tui.features.inbox.inbox import Inbox
from omniscio_tui.features.inbox.notices import Notices
from omniscio_tui.features.inbox.session_source import SessionSource
from omniscio_tui.features.inbox.source import NOT_SNOOZED, Source

__all__ = ["NOT_SNOOZED", "Inbox", "Notices", "SessionSource", "Source"]
