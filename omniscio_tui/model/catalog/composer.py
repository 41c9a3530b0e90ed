"""The composer's actions."""

from omniscio_tui.model.catalog.kinds import Action


def _action(verb: str, label: str, help: str, *keys: str, footer: bool = False) -> Action:
    return Action(f"composer.{verb}", label, help, keys, ("composer",), footer)


ENTRIES = (
    _action("send", "Send", "Send the message", "enter", footer=True),
    _action("complete", "Complete", "Take the highlighted suggestion", "tab", footer=True),
    _action("newline", "New line", "Start a new line", "ctrl+j", "shift+enter", "alt+enter", footer=True),
    _action("close_suggestions", "Close suggestions", "Close the list of suggestions", "escape"),
    _action("undo", "Undo typing", "Take back the last change to the message", "ctrl+z", "ctrl+underscore"),
    _action("redo", "Redo typing", "Put back the change that was undone", "alt+z", "ctrl+shift+z"),
    _action("select_all", "Select the message", "Select all of the message", "alt+a"),
    _action("copy", "Copy selection", "Copy the selected part of the message", "ctrl+c"),
    _action("cut", "Cut selection", "Copy the selected part of the message and remove it", "ctrl+x"),
    _action("unfold", "Unfold paste", "Show a folded paste in full, to edit it", "alt+e", footer=True),
)
