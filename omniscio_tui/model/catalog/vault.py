"""The Vault."""

from omniscio_tui.model.catalog.kinds import Action, FeatureInfo, Page, Target


def _action(area: str, verb: str, label: str, help: str, key: str) -> Action:
    return Action(f"{area}.{verb}", label, help, (key,), (area,), footer=True)


ENTRIES = (
    FeatureInfo(
        "vault",
        "Vault",
        "Your notes, as plain Markdown files, and your secrets, kept where no screen capture reaches.",
        "Organise your day",
        "vault.md",
    ),
    Page("vault", "Vault", "Your notes and secrets"),
    _action("notes", "new", "New note", "Write a new note", "n"),
    _action("notes", "edit", "Edit", "Change this note", "e"),
    _action("notes", "trash", "Trash", "Move this note to the trash", "delete"),
    _action("notes", "rename", "Rename", "Give this note another name", "m"),
    _action("notes", "editor", "Your editor", "Open this note in $EDITOR", "o"),
    _action("note_trash", "restore", "Restore", "Bring this note back from the trash", "r"),
    _action("note_trash", "delete", "Delete for good", "Permanently delete this note", "delete"),
    _action("secrets", "add", "Add a secret", "Store a password, key or token", "n"),
    _action("secrets", "remove", "Remove", "Remove this secret for good", "delete"),
    Action("vault.notes", "Notes", "Show the Vault's notes", ("1",), ("vault",)),
    Action("vault.trash", "Trash", "Show the notes that are in the trash", ("2",), ("vault",)),
    Action("vault.secrets", "Secrets", "Show the Vault's secrets, masked", ("3",), ("vault",)),
    Target("vault-parts", "The Vault's parts: notes, trash and secrets", "vault"),
    Target("notes-list", "Your notes in the Vault", "vault"),
    Target("secrets-list", "Your secrets, masked", "vault", select=".secrets"),
)
