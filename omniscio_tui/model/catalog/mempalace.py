"""MemPalace. Its page stays while it is off, so that what was remembered can still be read and forgotten."""

from omniscio_tui.model.catalog.kinds import Action, FeatureInfo, Page, SettingsRow, Target


def _on_page(verb: str, label: str, help: str, key: str) -> Action:
    return Action(f"memories.{verb}", label, help, (key,), ("memories",), footer=True)


ENTRIES = (
    FeatureInfo(
        "mempalace",
        "MemPalace",
        "Let sessions keep what they learn and recall it later, in one project or in all, where you can edit it.",
        "Find and keep past work",
        "mempalace.md",
    ),
    Page("mempalace", "MemPalace", "Read, edit and forget what sessions remember"),
    Action("mempalace.switch", "MemPalace by project", "Choose the projects whose sessions may remember and recall"),
    _on_page("switch", "On or off", "Choose the projects whose sessions may remember and recall", "t"),
    _on_page("edit", "Edit", "Change this memory's text or project", "e"),
    _on_page("forget", "Forget", "Erase this memory, or the marked ones", "delete"),
    _on_page("open", "Open session", "Open the session that wrote this memory", "o"),
    _on_page("new", "New", "Write a memory yourself", "n"),
    SettingsRow("Features", "mempalace.switch", after="mempalace_enabled"),
    Target("mempalace-list", "What sessions have remembered", "mempalace"),
    Target("mempalace-switch", "Where MemPalace is turned on", "mempalace"),
)
