"""A chat with Chief of Staff: examples while it is blank, and forms while there is no model."""

from __future__ import annotations

from textual.app import ComposeResult
from textual.message import Message

from omniscio_tui.model.chief import CHIEF, QUOTED_LINES
from omniscio_tui.model.inbox import InboxRow
from omniscio_tui.model.sessions import WORKING, Session
from omniscio_tui.model.text import one_line
from omniscio_tui.ui.chat.view import ChatView
from omniscio_tui.ui.kit.part import Label, Part, give_focus
from omniscio_tui.ui.kit.rows import Row, RowList
from omniscio_tui.ui.kit.words import ACCENT, AMBER, KEY, MUTED, Words, joined

EXAMPLES = (
    "Remind me to call the vet at 4",
    "What needs my attention right now?",
    "Add “renew my passport” to my to-do list",
    "Save a note: the spare key is with Jo",
    "What can you do for me?",
)
_WAY_THERE = ("  shift+tab, or click", MUTED)
_BY_HAND = {"add.reminder": "Set a reminder", "add.task": "Add a task", "add.note": "Save a note"}
_ROOM_TO_CENTRE = 20  # rows; with fewer, a tour's words would fit neither above the examples nor below
_NO_MODEL = "No model"  # the payer of a chat whose last reply came from no model
_UNSENT = ""  # where the draft of a chat that has not begun is kept among the others


class Greeting(Part):
    DEFAULT_CSS = """
    Greeting { height: 1fr; align: center middle; }
    Greeting > * { width: 48; max-width: 100%; }
    Greeting > Label { padding: 0 1; }
    Greeting > RowList { height: auto; }
    Greeting.short { align: center bottom; padding-bottom: 1; }
    Greeting.sent { align: left top; }
    Greeting.sent > Label { width: 100%; padding: 1 2; }
    """

    def __init__(self, words: Words, examples: tuple[str, ...]) -> None:
        super().__init__()
        self._words, self._label = words, Label(words)
        self._offer = Label([("\nTry asking…", "bold"), _WAY_THERE])
        self.examples = RowList[str](menu=False, id="chief-examples")
        self.examples.show([Row(each, [[("› ", ACCENT), each]], each) for each in examples])
        self.examples.is_shown_elsewhere = lambda row: False  # type: ignore[method-assign]

    def compose(self) -> ComposeResult:
        yield from (self._label, self._offer, self.examples)

    def on_resize(self) -> None:
        self.set_class(self.outer_size.height < _ROOM_TO_CENTRE, "short")

    def show(self, sent: list[str], *, examples: bool) -> None:
        """A first message shows here at once, until the transcript has it."""
        self._label.show(joined(([("┃ ", ACCENT), one_line(text, 2000)] for text in sent), "\n") or self._words)
        self.set_class(bool(sent), "sent")
        self._offer.display = self.examples.display = examples and bool(self.examples.rows) and not sent


class ChiefChat(ChatView):
    DEFAULT_CSS = "ChiefChat > #chief-by-hand { height: auto; margin: 0 1 1 1; }"

    class Routed(Message):
        """Its request went to a project, so it should be shown as an ordinary session."""

    def __init__(self, session_id: str = "", item: InboxRow | None = None, quoted: str = "", **options: object) -> None:
        if item:
            about = (
                "\n\nIt is quoted below. Tell me what you would like done with it. Nothing is sent until you send it."
            )
            self._greeting = Greeting([("What shall I do with this?", KEY), (about, MUTED)], ())
        else:
            about = "\nJust say what you need. I always ask before I change anything."
            self._greeting = Greeting([("How can I help?", KEY), (about, MUTED)], EXAMPLES)
        super().__init__(
            session_id,
            create=self._begin,
            context=self._name_the_item,
            plain=True,
            chrome=False,
            placeholder="Tell me what you need",
            blank=" " if session_id else self._greeting,
            **options,  # type: ignore[arg-type]
        )
        self._item, self._quoted = item, quoted
        self._by_hand = RowList[str](menu=False, id="chief-by-hand")
        self._by_hand.display = False
        self._awaited: list[str] = []  # the message that has no reply yet
        self._was_working = self._has_files = False
        self.observers.append(self._show_progress)

    def compose(self) -> ComposeResult:
        *above, composer = super().compose()
        yield from (*above, self._by_hand, composer)

    def on_mount(self) -> None:
        if not self.session_id:
            self.composer.text = self._quoted or self.app.chats.unsaved.pop(_UNSENT, "")
        self.app.store.watch(self, self.redraw, "payer")

    def on_unmount(self) -> None:
        if not (self.session_id or self._item) and self.draft:
            self.app.chats.unsaved[_UNSENT] = self.draft

    def on_row_list_chosen(self, message: RowList.Chosen) -> None:
        give_focus(self.composer)
        if message.row.key in EXAMPLES:
            self.composer.text = message.row.key
        else:
            self.app.keys.run(message.row.key, self)

    def send(self, text: str, *, intercept: bool = True) -> None:
        self._awaited, self._has_files = [text], bool(self.extras.get("attachments"))
        super().send(text, intercept=intercept)

    async def _begin(self, text: str) -> Session:
        # Only words can be moved from the wrong place, so a request with files stays here.
        return await self.app.link.fetch(Session, "chief.new", text=text, route=not (self._item or self._has_files))

    def _name_the_item(self) -> str:
        return f"The quoted inbox item has the id {self._item.id}." if self._item and not self._has_entries else ""

    def _show_progress(self) -> None:
        session, payer = self.session, self.app.store.payer
        working = session is not None and session.status in WORKING
        signed_out = payer is not None and not payer.signed_in
        on_its_way = [] if self._has_entries else self.sender.outbox or self._awaited * working
        no_model = session.payer == _NO_MODEL and not working if session else signed_out and not on_its_way
        if self._greeting.is_attached:
            self._greeting.show(on_its_way, examples=not (no_model or session))
        if on_its_way:
            self._activity.show([("◌", ACCENT), " Thinking…"])
        elif session and session.problem == "error":
            again = self.app.keys.hint("chat.resume", "Send it again")
            self._activity.show([("! ", AMBER), "That did not go through, but your message is kept.  ", *again])
        if self._was_working and no_model and not self.draft:
            self.composer.text = "".join(self._awaited)
        self._was_working = working
        self._offer_forms(no_model, signed_out)
        if session and session.profile != CHIEF and self._has_entries and not self.sender.outbox:
            self.post_message(self.Routed())

    def _offer_forms(self, no_model: bool, signed_out: bool) -> None:
        if self._by_hand.has_focus and not no_model:
            give_focus(self.composer)
        self._by_hand.display = no_model
        if no_model:
            sign_in = [("! ", AMBER) if signed_out else ("→ ", ACCENT), ("Sign in to Claude", "bold")]
            rows = [Row(action, [[("→ ", ACCENT), label]], action) for action, label in _BY_HAND.items()]
            self._by_hand.show([Row("app.sign_in", [sign_in, _WAY_THERE], "app.sign_in"), *rows])  # type: ignore[list-item]

    @property
    def request(self) -> str:
        """The draft without any quoted item."""
        return QUOTED_LINES.sub("", self.draft).strip()
