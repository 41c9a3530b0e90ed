"""Importing Claude Code's own history, and handing a session over to its terminal UI."""

import os

from msgspec import Struct

from omniscio_tui.model.home import expanded
from omniscio_tui.model.numbers import counted

IMPORTED = "import"  # the `origin` of an imported session


def shells_config_dir() -> str:
    """This process's CLAUDE_CONFIG_DIR in full, which need not be the service's. Empty for the CLI's default."""
    chosen = os.environ.get("CLAUDE_CONFIG_DIR", "")
    return chosen and str(expanded(chosen).absolute())


class Progress(Struct):
    """Of the import that is running, or else of the last one."""

    running: bool = False
    done: int = 0
    total: int = 0  # transcripts that are new or have changed
    sessions: int = 0  # new ones
    messages: int = 0
    failure: str = ""  # why it stopped early

    def __str__(self) -> str:
        if self.running:
            return f"Importing: {self.done:,} of {self.total:,} transcripts read"
        if not self.messages:
            return "Nothing new to import."
        return f"Imported {counted(self.sessions, 'new session')} and {counted(self.messages, 'message')}."


class Unreadable(Struct):
    id: str  # the file or folder
    problem: str


class HistoryStatus(Struct):
    progress: Progress
    folders: list[str]  # those that are followed
    imported: int  # sessions, in all
    unreadable: list[Unreadable]


class Handover(Struct):
    """For a screen to run in its own terminal."""

    argv: list[str]
    env: dict[str, str | None]  # changes to the screen's own; None removes a variable
    cwd: str
