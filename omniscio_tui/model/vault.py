"""The Vault's notes and secrets."""

from msgspec import Struct

NOTE_BYTES = 1_000_000
MOST_NOTES = 50_000


class Note(Struct):
    name: str  # its file's, without ".md"; a slash leads into a sub-folder
    text: str
    version: str  # an edit names the version that it started from


class NoteSummary(Struct):
    name: str
    modified_at: float
    snippet: str = ""


class MaskedSecret(Struct):
    name: str
    masked: str
    about: str = ""  # where the name alone does not say what it is
