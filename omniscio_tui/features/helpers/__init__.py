"""Ask Omniscio, and what the built-in helpers have in common."""

from omniscio_tui.features.helpers.ask import Ask
from omniscio_tui.features.helpers.fallback import FallbackProfile
from omniscio_tui.features.helpers.instructions import GlobalInstructions
from omniscio_tui.features.helpers.library import Library
from omniscio_tui.features.helpers.profile import HelperProfile
from omniscio_tui.features.helpers.questions import QuestionLog
from omniscio_tui.features.helpers.tours import Tours

__all__ = [
    "Ask",
    "FallbackProfile",
    "GlobalInstructions",
    "HelperProfile",
    "Library",
    "QuestionLog",
    "Tours",
]
