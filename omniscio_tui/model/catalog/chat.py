"""The chat view."""

from omniscio_tui.model.catalog.kinds import Action, Target

_CHAT, _QUEUE = ("chat",), ("queue",)

ENTRIES = (
    Action("chat.interrupt", "Interrupt", "Stop Claude while it works", ("escape",), _CHAT, footer=True),
    Action("chat.stop", "Stop", "End the turn, also while Claude waits for an answer", ("ctrl+c",), _CHAT),
    Action(
        "chat.resume",
        "Resume",
        "Carry on after a stall, an error, a crash or a pause",
        ("f7",),
        (*_CHAT, "inbox"),
        True,
    ),
    Action("chat.page_up", "Page up", "Scroll the conversation back", ("pageup",), _CHAT),
    Action("chat.page_down", "Page down", "Scroll the conversation forward", ("pagedown",), _CHAT),
    Action("queue.edit", "Edit", "Change a message that has not been sent yet", ("e",), _QUEUE, footer=True),
    Action("queue.send_now", "Send now", "Send a waiting message at once", ("s",), _QUEUE, footer=True),
    Action("queue.cancel", "Cancel", "Drop a message that has not been sent yet", ("delete",), _QUEUE, footer=True),
    Target("chat-header", "A chat's title, project, status, model, context and cost", "ask"),
    Target("composer", "The box in which you write to Claude", "ask"),
)
