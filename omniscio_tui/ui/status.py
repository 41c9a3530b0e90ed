"""How a session's status looks and reads. Each has its own mark, so that colour is never the only sign."""

from omniscio_tui.model.sessions import Session
from omniscio_tui.ui.kit.words import ACCENT, AMBER, BAD, MUTED

_LOOKS = {
    "starting": ("◌", ACCENT, "Starting"),
    "running": ("◐", ACCENT, "Working"),
    "idle": ("·", MUTED, "Idle"),
    "paused": ("‖", MUTED, "Paused"),
    "archived": ("▫", MUTED, "Archived"),
    "permission": ("◆", AMBER, "Needs permission"),
    "question": ("?", f"bold {AMBER}", "Has a question"),
    "plan": ("≡", f"bold {AMBER}", "Has a plan for you"),
    "reply": ("●", AMBER, "Replied"),
    "error": ("✗", BAD, "Failed"),
    "stalled": ("!", f"bold {AMBER}", "Stalled"),
    "interrupted": ("!", f"bold {AMBER}", "Interrupted"),
}
RESUMABLE = ("stalled", "interrupted", "error", "paused")


def state_of(session: Session) -> str:
    """Why it needs you, or else its status."""
    return session.reason or session.status


def mark(state: str) -> tuple[str, str]:
    return _LOOKS.get(state, _LOOKS["reply"])[:2]


def wording(state: str) -> str:
    return _LOOKS[state][2] if state in _LOOKS else ""


def title_of(session: Session) -> str:
    return session.title or "New chat"
