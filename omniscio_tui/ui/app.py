"""The app: it assembles the link, the store, the keys and the frame."""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from inspect import isawaitable
from typing import TYPE_CHECKING, Any

from textual import events
from textual.notifications import SeverityLevel

from omniscio_tui.client.link import Link
from omniscio_tui.model.catalog import PAGES, VIEWS
from omniscio_tui.model.catalog.kinds import HookPoint
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.events import Event, Signal, Toast
from omniscio_tui.model.home import Home
from omniscio_tui.model.wire import Welcome
from omniscio_tui.ui.cache import ScreenCache
from omniscio_tui.ui.chat.open_chats import OpenChats
from omniscio_tui.ui.extensions import find, load
from omniscio_tui.ui.frame import Frame
from omniscio_tui.ui.keys import Keys
from omniscio_tui.ui.kit.part import Selected
from omniscio_tui.ui.kit.words import Words
from omniscio_tui.ui.moving import Moving
from omniscio_tui.ui.store import Store
from omniscio_tui.ui.terminal.app import TerminalApp
from omniscio_tui.ui.themes import THEMES

if TYPE_CHECKING:
    from omniscio_tui.ui.chat.view import ChatView
    from omniscio_tui.ui.transcript import Transcript

_SESSION_LINK = "omniscio://session/"
_OWN_LINK = re.compile(r"omniscio://([a-z_]+)/(.*)")


class Omniscio(TerminalApp, inherit_bindings=False):
    TITLE = "Omniscio"
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = None
    BINDINGS = [("ctrl+c", "help_quit")]

    def __init__(self, home: Home, target: str = "") -> None:
        super().__init__()
        self._disable_tooltips = self._disable_notifications = True  # we draw our own toasts
        self.home = home
        self.cache = ScreenCache.read(home)
        self.link = Link(
            home,
            on_connect=self._connected,
            on_event=self._received,
            on_lost=self._lost,
            may_wait=lambda: not self.moving.is_mine,  # no key would work until the service was back
        )
        self.store = Store(self.link, self.cache.settings)
        self.keys = Keys(self)
        self.chats = OpenChats(self)
        self.moving = Moving()
        self.undo: Callable[[], object] | None = None
        self.input_observers: list[Callable[[], object]] = []  # called after each key, paste or click
        self.frame = Frame()
        self._target = target
        self._connection: asyncio.Task[None] | None = None
        for theme in THEMES:
            self.register_theme(theme)
        self._apply_theme()

    def get_default_screen(self) -> Frame:
        return self.frame

    def answers_due(self) -> Iterable[asyncio.Future[Any]]:
        return self.link.unanswered

    async def on_mount(self) -> None:
        self.store.watch(self, self._settings_changed, "settings")
        self.store.start(self)
        place = PAGES.get(self._target) or VIEWS.get(self._target)
        # The cache may not know yet that a feature is on.
        known = not place or self.store.feature_on(place.feature)
        target, self._target = (self._target, "") if known else ("", self._target)
        await self.frame._mounted_event.wait()
        await self.open(target)

    def on_ready(self) -> None:
        # A task, not a worker: workers are cancelled on the way out, before the drafts are saved.
        self._connection = asyncio.create_task(self.link.run())
        self._connection.add_done_callback(self._link_ended)

    async def open(self, target: str, **arguments: Any) -> None:
        """Show what `omniscio open` names."""
        if not target:
            remembered = VIEWS.get(self.cache.view)
            await self.open_view(remembered.id if remembered and self.store.feature_on(remembered.feature) else "full")
        elif target in VIEWS:
            await self.open_view(target)
        elif target in PAGES:
            await self.open_page(target, **arguments)
        elif target == "ask":
            await load("commands.go:ask")(self)
        else:
            await self.open_session(target)

    async def open_view(self, view_id: str) -> None:
        """Replace the whole layout, and remember the choice for the next launch."""
        self._require(VIEWS[view_id].feature, VIEWS[view_id].title)
        await self.frame.show_view(view_id)
        self.cache.view = view_id
        self.cache.write(self.home)

    async def open_page(self, page_id: str, **arguments: Any) -> None:
        self._require(PAGES[page_id].feature, PAGES[page_id].title)
        await self.frame.show(load(f"pages.{page_id}:build")(self, **arguments), page_id)

    async def open_session(self, session_id: str, seq: int | None = None, highlight: str = "") -> None:
        if own_way := getattr(self.frame.view, "open_session", None):
            await own_way(session_id, seq, highlight)
        else:
            await self.frame.show(load("chat.view:ChatView")(session_id, seq=seq, highlight=highlight))

    def open_link(self, url: str) -> None:
        """Follow one of our own links. Any other is copied: the browser may be on another machine."""
        if url.startswith(_SESSION_LINK):
            self.attempt(self.open_session, url.removeprefix(_SESSION_LINK).strip("/"))
        elif (ours := _OWN_LINK.fullmatch(url)) and (follow := find(f"commands.{ours[1]}", "follow_link")):
            self.attempt(follow, self, ours[2])
        else:
            self.copy_to_clipboard(url)
            self.toast(f"Sent to your terminal's clipboard: {url}")

    @property
    def current_chat(self) -> "ChatView | None":
        """The chat that has the focus, else the one in the work area."""
        return self.chats.current()

    @property
    def is_attended(self) -> bool:
        """Whether someone is looking: a screen left in a detached tmux has had no recent input."""
        patience = float(self.store.settings.get("away_after_minutes", "inf")) * 60
        return self.app_focus and time.time() - self.last_input < patience

    @property
    def selected(self) -> Selected:
        """What a command should act on: the marked rows, else the row or the chat that has the focus."""
        for node in (*self.frame.focus_path, self.current_chat):
            if describe := getattr(node, "selected_items", None):
                selected: Selected = describe()
                return selected
        return Selected()

    def attempt(self, work: Callable[..., object], /, *arguments: Any, **keywords: Any) -> None:
        """Call `work`; if it is asynchronous, finish it in a worker. An OmniscioError becomes a toast."""
        try:
            if isawaitable(result := work(*arguments, **keywords)):
                self.run_worker(self._finish(result), name="attempt", description="attempt")
        except OmniscioError as error:
            self.toast(error.message, error=True)

    def run_in_terminal(self, argv: list[str], env: dict[str, str] | None = None, cwd: str | None = None) -> int:
        """Hand the terminal to another program until it ends, with `env` added to ours. Returns its exit code."""
        code: int = load("handover:run")(self, argv, env, cwd)
        return code

    def run_hooks(self, point: HookPoint, *arguments: object) -> None:
        for hook in self.store.hooks(point):
            self.attempt(load(hook.function), self, *arguments)

    def toast(self, text: Words, *, error: bool = False, undo: Callable[[], object] | None = None) -> None:
        """Say something briefly. While it shows, one key calls `undo`."""
        load("kit.toasts:show")(self, text, error, undo)

    def notify(self, message: str, *, title: str = "", severity: SeverityLevel = "information", **_: Any) -> None:
        self.toast(f"{title}: {message}" if title else message, error=severity == "error")

    def action_help_quit(self) -> None:
        self.toast(self.keys.hint("app.quit", "closes this screen. Sessions carry on."))

    async def on_event(self, event: events.Event) -> None:
        before = self.last_input
        await super().on_event(event)
        if self.last_input != before:
            for observer in self.input_observers:
                observer()

    async def run_key_action(self, event: events.Key) -> bool:
        return await self.keys.press(event.key)

    def on_transcript_link_opened(self, message: "Transcript.LinkOpened") -> None:
        self.open_link(message.url)

    async def _shutdown(self) -> None:
        await self.chats.save_drafts()
        if self._connection:
            self._connection.cancel()
        await super()._shutdown()

    def _watch_app_focus(self, focus: bool) -> None:
        # Textual would drop the focus, and with it where the user was, whenever the terminal loses its own.
        for chat in self.chats.views:
            chat.mark_seen()

    def _link_ended(self, task: asyncio.Task[None]) -> None:
        if not task.cancelled() and isinstance(error := task.exception(), Exception):
            self._handle_exception(error)

    async def _finish(self, work: Awaitable[object]) -> None:
        try:
            await work
        except OmniscioError as error:
            self.toast(error.message, error=True)

    def _require(self, feature: str, title: str) -> None:
        if not self.store.feature_on(feature):
            raise OmniscioError(f"{title} is switched off. Turn it on in Settings.", "refused")

    def _apply_theme(self) -> None:
        chosen = self.store.settings.get("theme")
        self.theme = chosen if chosen in self.available_themes else "dark"

    def _settings_changed(self) -> None:
        self._apply_theme()
        self.keys.rebind()
        self.frame.refresh_bindings()
        self.frame.close_what_is_off()
        self.cache.settings = self.store.launch_settings
        self.cache.write(self.home)

    def _connected(self, welcome: Welcome) -> None:
        self.store.connected(welcome)
        if self._target:
            self.attempt(self.open, self._target)
            self._target = ""
        self.run_hooks("connect")

    def _lost(self, reason: str) -> None:
        self.store.lost(reason)

    def _received(self, event: Event) -> None:
        self.store.apply(event)
        match event:
            case Toast(text, error):
                self.toast(text, error=error)
            case Signal(name, data):
                area, _, verb = name.partition(".")
                if command := find(f"commands.{area}", verb):
                    self.attempt(partial(command, self, **data))
        self.run_hooks("event", event)
