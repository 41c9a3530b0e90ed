"""A message in full. Its text is shown as it is: nothing in it is parsed or fetched."""

from collections.abc import Sequence

from textual.app import ComposeResult

from omniscio_tui.model.channels import CHANNEL_NAMES, RECEIVED, Message
from omniscio_tui.model.inbox import InboxRow
from omniscio_tui.model.text import clean
from omniscio_tui.ui.app import Omniscio
from omniscio_tui.ui.kit.article import Article
from omniscio_tui.ui.kit.part import Label, Part, Selected
from omniscio_tui.ui.kit.times import full_time
from omniscio_tui.ui.kit.words import AMBER, BAD, MUTED, Words, joined

_FEW = 4
HELD = ("queued", "failed", "unknown")  # the states in which it can be sent again or discarded
OUTBOX_STATES = {
    "queued": ("Waiting to be sent", AMBER),
    "sending": ("Sending", AMBER),
    "failed": ("Not sent", BAD),
    "unknown": ("May not have been sent", BAD),
}


def size_in_words(size: int) -> str:
    return f"{size / 1e6:.1f} MB" if size >= 1e6 else f"{max(1, round(size / 1e3))} kB"


def _first_few(items: Sequence[object]) -> str:
    """A long list would push the rest of the heading out of sight."""
    rest = len(items) - _FEW
    return ", ".join(map(str, items[:_FEW])) + f" and {rest} more" * (rest > 0)


class MessageView(Part):
    DEFAULT_CSS = """
    MessageView { height: 1fr; }
    MessageView > Label { padding: 0 1 1 1; max-height: 75%; }
    """
    scope = "message"

    def __init__(self, row: InboxRow) -> None:
        super().__init__(classes="sensitive")
        self._row, self._head, self._body = row, Label(), Article()

    def compose(self) -> ComposeResult:
        yield from (self._head, self._body)

    def on_mount(self) -> None:
        self.app.store.follow(self, self._load)

    def selected_items(self) -> Selected:
        return Selected(rows=[self._row])

    async def _load(self) -> None:
        message = await self.app.link.fetch(Message, "message.get", id=self._row.id)
        self._head.show(self._heading(message))
        self._body.show_text(clean(message.text))

    def _heading(self, message: Message) -> Words:
        people = {
            "From": (message.party,) if message.state in RECEIVED else (),
            "To": message.to,
            "Cc": message.cc,
            "Replies go to": message.reply_to if message.reply_to != (message.party,) else (),
        }
        when = f"{CHANNEL_NAMES[message.channel]} · {full_time(message.at, self.app.store.time_zone)}"
        lines: list[Words] = [(message.subject, "bold")]
        lines += [[(f"{label} ", MUTED), _first_few(who)] for label, who in people.items() if who]
        lines.append((when + " · bulk mail" * message.bulk, MUTED))
        if message.files:
            files = _first_few([f"{file.name} ({size_in_words(file.size)})" for file in message.files])
            lines.append(joined([[("Attached ", MUTED), files], self.app.keys.hint("mail.save", "Save")], "  "))
        if state := OUTBOX_STATES.get(message.state):
            lines.append(joined([state, message.problem], ". "))
        if message.state in HELD:
            lines.append(joined(map(self.app.keys.hint, ("messages.send_again", "messages.discard")), "   "))
        return joined(lines, "\n")


def build(app: Omniscio, row: InboxRow) -> MessageView:
    return MessageView(row)
