"""Chief of Staff: lists on the left for finding things, and on the right whatever is being done."""

from __future__ import annotations

from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.widget import Widget

from omniscio_tui.model.chief import CHIEF, INSTRUCTIONS_LIMIT, ROUTED, as_quoted_lines
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.events import SessionChanged
from omniscio_tui.model.inbox import InboxRow, Notice
from omniscio_tui.model.sessions import Session
from omniscio_tui.ui.chat.view import ChatView
from omniscio_tui.ui.chief.chat import ChiefChat
from omniscio_tui.ui.chief.column import Column, waiting_count
from omniscio_tui.ui.chief.switch import ViewSwitch
from omniscio_tui.ui.extensions import load
from omniscio_tui.ui.kit.part import Label, Part, give_focus
from omniscio_tui.ui.kit.rows import RowList
from omniscio_tui.ui.kit.words import KEY, MUTED, joined
from omniscio_tui.ui.top_bar import TWO_COLUMNS

if TYPE_CHECKING:
    from omniscio_tui.ui.app import Omniscio

_FOLDED = "chief-column"  # among the things that the screen remembers as folded
_QUOTED_CHARACTERS = 2000


class ChiefView(Part):
    DEFAULT_CSS = """
    ChiefView { layout: horizontal; width: 1fr; }
    ChiefView > #chief-header { dock: top; layout: horizontal; height: 1; background: $panel; }
    ChiefView > #chief-header > * { padding: 0 1; }
    ChiefView > #chief-strip { width: 7; height: 1fr; padding: 1 0 0 1; background: $surface; }
    ChiefView > #chief-pane { width: 1fr; }
    ChiefView #chief-title { padding: 1 2 0 2; }
    """
    scope = "chief"

    def __init__(self) -> None:
        super().__init__(id="chief", classes="sensitive")
        self.column = Column()
        self.shown: Widget = ChiefChat()
        self._brand = Label(" ", classes="line grow")
        self._instructions = Label(id="chief-instructions", classes="line fit")
        self._strip, self._title = Label(id="chief-strip"), Label(" ", id="chief-title")
        self._pane = Part(self._title, self.shown, id="chief-pane")
        self._session: Session | None = None
        self._menu_is_open = False

    @property
    def focus_target(self) -> Widget:
        return self.shown if self._pane.display else self.column

    @property
    def request(self) -> str:
        return self.shown.request if isinstance(self.shown, ChiefChat) else ""

    def compose(self) -> ComposeResult:
        yield Part(self._brand, self._instructions, ViewSwitch(), id="chief-header")
        yield from (self.column, self._strip, self._pane)

    def on_mount(self) -> None:
        self.app.store.watch(self, self._arrange, "needs_you", "settings")
        self.app.store.listen(self, SessionChanged, self._session_changed)

    def on_resize(self) -> None:
        self._menu_is_open = self.column in self.app.frame.focus_path
        self._arrange()
        self.refresh_bindings()

    def on_row_list_chosen(self, message: RowList.Chosen) -> None:
        if isinstance(item := message.row.value, Session):
            self.app.attempt(self.open_session, item.id)
        elif isinstance(item, InboxRow):
            self.app.attempt(self._open_item, item)

    def on_chat_view_bound(self) -> None:
        self._follow(getattr(self.shown, "session", None))

    def on_chief_chat_routed(self) -> None:
        if isinstance(chat := self.shown, ChiefChat) and chat.session and chat.session.profile != CHIEF:
            self.app.attempt(self._show, ChatView(chat.session_id, chrome=False), chat.session, chat)

    async def open_session(self, session_id: str, seq: int | None = None, highlight: str = "") -> None:
        session = self.app.store.sessions.get(session_id)
        session = session or await self.app.link.fetch(Session, "session.get", id=session_id)
        if session.profile == CHIEF:
            await self._show(ChiefChat(session_id, seq=seq, highlight=highlight), session)
        else:
            await self._show(ChatView(session_id, chrome=False, seq=seq, highlight=highlight), session)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "wrong_place" or self._is_routed

    async def action_new(self) -> None:
        await self._show(ChiefChat())

    def action_inbox(self) -> None:
        self.column.show_list(inbox=True)
        self._unfold(True)

    def action_chats(self) -> None:
        self.column.show_list(inbox=False)
        self._unfold(True)

    def action_fold(self) -> None:
        self._unfold(not self.column.display)

    async def action_wrong_place(self) -> None:
        if self._session:
            moved = await self.app.link.fetch(Session, "chief.wrong_place", id=self._session.id)
            await self._show(ChiefChat(moved.id), moved)

    async def action_instructions(self) -> None:
        from omniscio_tui.ui.kit.form import Field, Values, form

        async def save(values: Values) -> None:
            if (excess := len(values[name]) - INSTRUCTIONS_LIMIT) > 0:
                raise OmniscioError(f"That is {excess:,} characters too long.")
            await self.app.link.call("settings.set", values=values)

        name, example = "chief_of_staff_instructions", "Call me Sam. Keep answers short."
        field = Field(name, "Your notes", "lines", self.app.store.settings.get(name, ""), placeholder=example)
        about = (
            "What should I know about you, and how do you like things done? I will still ask before I change anything."
        )
        if await form(self.app, "Edit instructions", [field], save, text=about):
            self.app.toast("Saved. I will use them from your next chat.")

    def go_back(self) -> bool:
        if self.column in self.app.frame.focus_path:
            self._menu_is_open = False
            self._arrange()
            give_focus(self.shown)
        else:
            self._unfold(True)
        return True

    @property
    def _is_narrow(self) -> bool:
        return (self.size.width or self.app.size.width) < TWO_COLUMNS

    @property
    def _is_routed(self) -> bool:
        return self._session is not None and self._session.origin == ROUTED and self._session.hold != "archived"

    async def _open_item(self, item: InboxRow) -> None:
        if item.source == "session":
            await self.open_session(item.session_id)
        elif item.source == "approval":
            await self._show(load("inbox_views.approval:ApprovalView")(item.id, plain=True))
        else:
            body = item.preview
            if item.id.startswith("notice-"):
                body = (await self.app.link.fetch(Notice, "notice.get", id=item.id)).body[:_QUOTED_CHARACTERS]
            await self._show(
                ChiefChat(item=item, quoted=as_quoted_lines(f"{item.sender}: {item.title}\n{body}") + "\n")
            )

    async def _show(self, widget: Widget, session: Session | None = None, in_place_of: Widget | None = None) -> None:
        """With `in_place_of`, the user did not ask for it, so the focus and the menu stay as they are."""
        frame = self.app.frame
        async with self.app.moving:
            if not self.is_attached or in_place_of not in (None, self.shown):
                return
            takes_focus = not in_place_of or in_place_of in frame.focus_path
            with self.app.batch_update():
                if takes_focus:
                    frame.set_focus(None)
                    self._menu_is_open = False
                await self.shown.remove()
                self.shown = widget
                frame.page = None if isinstance(widget, ChatView) else widget  # where the key for a card looks
                await self._pane.mount(widget)
                self._follow(session)
                if takes_focus:
                    give_focus(widget)

    def _session_changed(self, event: SessionChanged) -> None:
        if self._session and event.session.id == self._session.id:
            if event.session.deleted_at:
                self.app.attempt(self._show, ChiefChat(), None, self.shown)
            else:
                self._follow(event.session)

    def _follow(self, session: Session | None) -> None:
        self._session, self.column.chats.open_id = session, session.id if session else ""
        self.column.chats.refresh()
        self._arrange()

    def _unfold(self, unfolded: bool) -> None:
        cache = self.app.cache
        if self._is_narrow:
            self._menu_is_open = unfolded
        elif unfolded == (_FOLDED in cache.folded):
            cache.folded ^= {_FOLDED}
            cache.write(self.app.home)
        self._arrange()
        give_focus(self.column if unfolded else self.shown)

    def _arrange(self) -> None:
        keys, narrow, count = self.app.keys, self._is_narrow, waiting_count(self.app.store.needs_you)
        folded = _FOLDED in self.app.cache.folded
        name = keys.hint("chief.fold", "≡ Menu") if narrow else [("Omniscio", KEY)]
        self._brand.show([*name, "  ", ("✉", MUTED, "chief.inbox"), count])
        self._instructions.show("" if narrow else keys.hint("chief.instructions"))
        icons = [[("+", KEY, "chief.new")], [("✉", KEY, "chief.inbox"), count], [("≡", KEY, "chief.chats")]]
        self._strip.show(joined(icons, "\n\n"))  # type: ignore[arg-type]
        self._strip.display = folded and not narrow
        self.column.set_class(narrow, "alone")
        self.column.display = self._menu_is_open if narrow else not folded
        self.column.instructions.display = narrow
        self._pane.display = not (narrow and self._menu_is_open)
        mistake = [("Sent to a project.  ", MUTED), *keys.hint("chief.wrong_place", "Wrong place?")]
        title = self._session.title if self._session else ""
        self._title.show(joined([(title, "bold"), mistake if self._is_routed else ""], "\n") or " ")


def build(app: Omniscio) -> ChiefView:
    return ChiefView()
