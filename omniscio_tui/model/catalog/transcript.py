"""Reading a chat or a document."""

from omniscio_tui.model.catalog.kinds import Action, Target

_CHAT = ("transcript",)
_DOCUMENT = ("document",)

ENTRIES = (
    Target("transcript", "The conversation in the open chat", "ask", instead="ChatView > .blank"),
    Action("transcript.open", "Open", "Expand or fold this row, or open this link", ("enter",), _CHAT, footer=True),
    Action("transcript.copy", "Copy", "Copy the selection, or what the cursor is on", ("c",), _CHAT, footer=True),
    Action("transcript.save", "Save to a file", "Save what Copy would take to a new file", ("ctrl+e",), _CHAT),
    Action(
        "transcript.next_part",
        "Links and code",
        "Go to the next link, code block or step in this message",
        ("right",),
        _CHAT,
        footer=True,
    ),
    Action("transcript.previous_part", "Previous link or code", "Go back a link, code block or step", ("left",), _CHAT),
    Action(
        "transcript.previous_prompt",
        "Your previous message",
        "Go back to what you wrote",
        ("left_square_bracket",),
        _CHAT,
    ),
    Action(
        "transcript.next_prompt",
        "Your next message",
        "Go on to the next thing that you wrote",
        ("right_square_bracket",),
        _CHAT,
    ),
    Action("transcript.deselect", "Clear the selection", "Clear the selection and any marks", ("escape",), _CHAT),
    Action("document.open", "Open link", "Open the chosen link", ("enter",), _DOCUMENT, footer=True),
    Action("document.copy", "Copy", "Copy the selection, the chosen part or the whole text", ("c",), _DOCUMENT),
    Action("document.save", "Save to a file", "Save what Copy would take to a new file", ("ctrl+e",), _DOCUMENT),
    Action("document.next_part", "Links and code", "Go to the next link or code block", ("right",), _DOCUMENT),
    Action("document.previous_part", "Previous link or code", "Go back a link or code block", ("left",), _DOCUMENT),
    Action("document.deselect", "Clear the selection", "Clear the selection", ("escape",), _DOCUMENT),
)
