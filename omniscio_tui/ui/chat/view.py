"""A chat: its transcript, what waits in it, and the composer."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

from textual.app import ComposeResult
from textual.message import Message
from textual.widget import Widget

from omniscio_tui.model.catalog.kinds import Hook
from omniscio_tui.model.chat import Chat, ChatState, Entry, EntryDetail, QueuedMessage
from omniscio_tui.model.chief import CHIEF
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.events import ChatEvent, ChatReset, ChatStateChanged, EntryChanged, SessionChanged, TextAdded
from omniscio_tui.model.inbox import PendingAction
from omniscio_tui.model.sessions import WORKING, Session
from omniscio_tui.model.text import one_line
from omniscio_tui.ui.cards.stack import CardStack
from omniscio_tui.ui.chat.header import ChatHeader
from omniscio_tui.ui.chat.sender import Creator, Opener, Sender
from omniscio_tui.ui.chat.wording import activity, placeholder, todo_lines
from omniscio_tui.ui.composer import Composer
from omniscio_tui.ui.extensions import load
from omniscio_tui.ui.kit.part import Label, Part, Selected, give_focus
from omniscio_tui.ui.kit.words import MUTED, Words, joined
from omniscio_tui.ui.status import RESUMABLE, state_of
from omniscio_tui.ui.transcript import Transcript

if TYPE_CHECKING:
    from omniscio_tui.ui.cards.card import Card
    from omniscio_tui.ui.chat.queue import Queue

_HEADER_ROWS, _COMPOSER_ROWS, _ROOM_FOR_A_HEADER = 3, 3, 19


class ChatView(Part):
    """Shows one session for as long as it is mounted. docs/screen.md lists its options and hooks."""

    DEFAULT_CSS = """
    ChatView { height: 1fr; }
    ChatView > Label { padding: 0 2; }
    ChatView > .blank { height: 1fr; content-align: center middle; text-align: center; }
    ChatView > .todos { margin-top: 1; text-wrap: nowrap; text-overflow: ellipsis; }
    ChatView > .activity { max-height: 5; }
    ChatView > Composer { dock: bottom; }
    ChatView.asking > Composer:blur { max-height: 3; }
    """
    scope = "chat"

    class Bound(Message):
        """The view now has its session."""

    def __init__(
        self,
        session_id: str = "",
        *,
        opener: Opener | None = None,
        create: Creator | None = None,
        context: Callable[[], str] | None = None,
        plain: bool = False,
        chrome: bool = True,
        seen_on_focus: bool = False,
        placeholder: str = "",
        blank: Words | Widget = "",
        seq: int | None = None,
        highlight: str = "",
        id: str | None = None,
    ) -> None:
        super().__init__(id=id)
        self.session_id = session_id
        self.session: Session | None = None
        self.state = ChatState()
        known = self.app.store.sessions.get(session_id)
        self.plain = plain = plain or (known is not None and known.profile == CHIEF)
        self.context = context
        self.interceptors: list[Callable[[str], Awaitable[bool]]] = []
        self.observers: list[Callable[[], object]] = []
        self.extras: dict[str, Any] = {}
        self.header = ChatHeader() if chrome else None
        self.transcript = Transcript(self._load_entries, self._load_detail, plain=plain, id="transcript")
        self.cards = CardStack(plain)
        self.composer = Composer(placeholder or "Message Claude", id="composer")
        self.sender = Sender(self, opener, create)
        self._seen_on_focus, self._own_placeholder = seen_on_focus, bool(placeholder)
        self._sought = None if seq is None else (seq, highlight)
        self._blank = blank if isinstance(blank, Widget) else Label(blank or " ", classes="blank")
        self._todos, self._activity = Label(classes="todos"), Label(classes="activity")
        self._queue: Queue | None = None
        self._pending: list[PendingAction] = []
        self._hooks_run: set[Hook] = set()
        self._trouble = ""
        self._loaded = self._has_entries = False
        self._reload: Callable[[], None] = lambda: None

    @property
    def focus_target(self) -> Widget:
        return self.composer

    @property
    def card(self) -> Card | None:
        return self.cards.card

    @property
    def draft(self) -> str:
        return self.composer.text

    @property
    def _is_looking_around(self) -> bool:
        """Whether the focus is somewhere from which Esc goes back to the composer."""
        return self in self.app.frame.focus_path and not self.composer.has_focus and self.composer.display

    def selected_items(self) -> Selected:
        return Selected([self.session_id] if self.session_id else [], self.session.project_id if self.session else "")

    def compose(self) -> ComposeResult:
        parts = (self.header, self._blank, self.transcript, self._todos, self.cards, self._activity, self.composer)
        yield from (part for part in parts if part is not None)

    def on_mount(self) -> None:
        store = self.app.store
        self.app.chats.views.append(self)
        store.listen(self, ChatEvent, self._chat_event)
        store.listen(self, SessionChanged, self._session_event)
        store.watch(self, self.redraw, "overview")
        store.watch(self, lambda: self.call_after_refresh(self._run_hooks), "settings")
        if self.session_id:
            self._follow()
        else:
            self.sender.open()

    def on_unmount(self) -> None:
        chats = self.app.chats
        chats.views.remove(self)
        if self.session_id and self.app.is_running:
            if self._loaded:
                chats.positions[self.session_id] = self.transcript.position
            self.sender.leave()
            self.sender.save_draft()
            self.app.attempt(chats.watch)

    def add_strip(self, strip: Widget) -> None:
        """Put a widget just above the composer."""
        self.mount(strip, before=self.composer)

    def send(self, text: str, *, intercept: bool = True) -> None:
        """Send a message, after any that are on their way. If it cannot be stored it goes back to the composer."""
        self.sender.send(text, intercept)

    def give_back(self, text: str) -> None:
        """Return a message that was not sent to the composer, above what has been typed since."""
        self.composer.text = "\n".join(filter(None, (text, self.draft)))

    def show_latest(self) -> None:
        if self.is_attached and self.transcript.position:
            self.transcript.action_end()

    def bind(self, session: Session) -> None:
        self.session, self.session_id = session, session.id
        if self.is_attached:
            self._follow()
            self.post_message(self.Bound())
        else:
            self.sender.save_draft()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        state = state_of(self.session) if self.session else ""
        working = state in (*WORKING, "stalled")
        return {
            "interrupt": working and not (self.state.requests or self._is_looking_around),
            "stop": (working or bool(self.state.requests)) and not self.screen.selections,
            "resume": state in RESUMABLE,
        }.get(action, True)

    async def action_interrupt(self) -> None:
        await self.app.link.call("session.interrupt", id=self.session_id)

    action_stop = action_interrupt

    async def action_resume(self) -> None:
        await self.app.link.call("session.resume", id=self.session_id)

    def action_page_up(self) -> None:
        self.transcript.page(-1)

    def action_page_down(self) -> None:
        self.transcript.page(1)

    def go_back(self) -> bool:
        if goes := self._is_looking_around and not self._seen_on_focus:
            give_focus(self.composer)
        return goes

    def on_composer_submitted(self, message: Composer.Submitted) -> None:
        message.stop()
        self.composer.text = self.composer.text.removeprefix(message.text)  # keeps what was typed since
        self.send(message.text)

    def on_composer_edited(self, message: Composer.Edited) -> None:
        message.stop()
        self.sender.edited()

    def on_resize(self) -> None:
        room = self.size.height - _COMPOSER_ROWS
        if self.header:
            self.header.display = self.size.height >= _ROOM_FOR_A_HEADER
            room -= _HEADER_ROWS * self.header.display
        self.cards.fit(room)

    def on_descendant_focus(self) -> None:
        self.mark_seen()
        if self.session and self.session.status in WORKING:
            self.redraw()  # the key that stops Claude depends on the focus

    def _follow(self) -> None:
        self._reload = self.app.store.follow(self, self._load)
        self.app.store.follow(self, self._load_pending, "pending")

    async def _load(self) -> None:
        chats = self.app.chats
        try:
            await chats.watch()
            chat = await self.app.link.fetch(Chat, "chat.open", id=self.session_id)
        except OmniscioError as error:
            self._trouble = error.message
            self.redraw()
            return
        position = self.transcript.position if self._loaded else chats.positions.get(self.session_id)
        self.transcript.show(chat.count, chat.entries, position)
        if self._sought and not self._loaded:
            self.transcript.go_to(*self._sought)
        self._loaded, self._has_entries, self._trouble = True, chat.count > 0, ""
        self.session, self.state = chat.session, chat.state
        self.sender.take_up(chat.draft)
        self._changed()

    async def _load_pending(self) -> None:
        self._pending = await self.app.link.fetch(list[PendingAction], "pending.list", session_id=self.session_id)
        self._changed(seen=False)

    async def _load_entries(self, start: int, stop: int) -> list[Entry]:
        return await self.app.link.fetch(list[Entry], "chat.entries", id=self.session_id, start=start, stop=stop)

    async def _load_detail(self, entry_id: int) -> EntryDetail:
        return await self.app.link.fetch(EntryDetail, "chat.entry", entry_id=entry_id)

    def _chat_event(self, event: ChatEvent) -> None:
        if event.session_id != self.session_id or not self._loaded:
            return
        match event:
            case EntryChanged() | TextAdded():
                unread = event.entry if isinstance(event, EntryChanged) and self._arrives_whole(event.entry) else None
                self.transcript.apply(event)
                if unread and not self.transcript.position:
                    self.transcript.go_to(unread.seq)
                if not self._has_entries:
                    self._has_entries = True
                    self.redraw()
            case ChatStateChanged():
                self.state = event.state
                self._changed()
            case ChatReset():
                self._reload()

    def _arrives_whole(self, entry: Entry) -> bool:
        """An answer from the manual does, so nobody has read its start as it streamed."""
        is_ours = entry.role == "assistant" and entry.state == "done" and not entry.uuid
        return is_ours and all(last.seq < entry.seq for last in self.transcript.recent(1))

    def _session_event(self, event: SessionChanged) -> None:
        if event.session.id == self.session_id:
            before, self.session = self.session, event.session
            # A resting session becomes unread only because the user marked it so.
            self._changed(seen=before is not None and not before.unread and before.status in (*WORKING, "needs_you"))

    def _changed(self, seen: bool = True) -> None:
        self.redraw()
        self.on_resize()  # the first resize can come before the view has its size
        self.cards.show([*self.state.requests, *self._pending])
        self.set_class(bool(self.state.requests or self._pending), "asking")
        self.refresh_bindings()
        if seen:
            self.mark_seen()

    def mark_seen(self) -> None:
        looking = self in self.app.frame.focus_path or not self._seen_on_focus
        if self.session and self.session.unread and looking and self.app.is_attended:
            self.app.attempt(self.app.link.call, "chat.seen", id=self.session_id)

    def _run_hooks(self) -> None:
        for hook in self.app.store.hooks("chat"):
            if hook not in self._hooks_run:
                self._hooks_run.add(hook)
                self.app.attempt(load(hook.function), self)

    def redraw(self) -> None:
        if not self.is_attached:
            return
        session = self.session or self.app.store.sessions.get(self.session_id)
        self._blank.display, self.transcript.display = not self._has_entries, self._has_entries
        lines: list[Words] = [[("› ", MUTED), one_line(text), ("  sending…", MUTED)] for text in self.sender.outbox]
        if session:
            if self.header:
                self.header.show(session)
            if not self._own_placeholder:
                self.composer.placeholder = placeholder(session, has_queue=bool(self._waiting))
            stop = "chat.stop" if self._is_looking_around else "chat.interrupt"
            said = [entry.text for entry in self.transcript.recent(1)]
            lines.append(activity(session, self.state, self.app.keys, self.plain, stop, said))
        self._activity.show(joined([*lines, self._trouble], "\n"))
        at_work = session is not None and session.status in WORKING
        self._todos.show("" if self.plain or self.state.requests else todo_lines(self.state.todos, at_work))
        self._show_queue()
        for observer in self.observers:
            observer()

    @property
    def _waiting(self) -> list[QueuedMessage]:
        return [message for message in self.state.queued if not message.shown]

    def _show_queue(self) -> None:
        if (waiting := self._waiting) and not self._queue:
            self._queue = load("chat.queue:Queue")()
            self.mount(self._queue, before=self._activity)
        if self._queue:
            if self._queue.has_focus and not waiting:
                give_focus(self.composer)
            self._queue.show_messages(waiting)
