"""The end of the top bar: who pays for the open chat, or else by default, and how much of their plan is used."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rich.cells import cell_len
from textual.widget import Widget

from omniscio_tui.model.accounts import Standing
from omniscio_tui.model.triage import UsageLimit
from omniscio_tui.ui.kit.part import Label
from omniscio_tui.ui.kit.words import AMBER, BAD, MUTED, Words, joined, plain
from omniscio_tui.ui.limits import is_near

if TYPE_CHECKING:
    from omniscio_tui.ui.chat.view import ChatView

_SHARE = 35  # per cent of the top bar
_SHORT_NAMES = {"Claude subscription": "Subscription"}


def _used(limit: UsageLimit) -> float:
    return 1 if limit.status == "rejected" else limit.utilization or 0


def _briefly(limit: UsageLimit) -> Words:
    window = limit.window.replace("five_hour", "5h").replace("seven_day", "week").replace("_", " ")
    if limit.status == "rejected":
        return (f"{window} used up", BAD, "accounts.open")
    amount = "nearly used up" if limit.utilization is None else f"{limit.utilization:.0%}"
    return (f"{window} {amount}", AMBER if is_near(limit) else MUTED, "accounts.open")


class PayerLabel(Label):
    DEFAULT_CSS = f"PayerLabel {{ max-width: {_SHARE}%; }}"

    def __init__(self) -> None:
        super().__init__(id="payer", classes="line fit")
        self._standing: Standing | None = None
        self._whose: tuple[str, str, str] | None = None  # the open chat's host, account and folder
        self._session_id = ""
        self._may_choose = False

    def on_mount(self) -> None:
        self._reload = self.app.store.follow(self, self._load, "payer", "limits")

    def look_again(self, closing: ChatView | None = None) -> None:
        """A chat has opened or changed, or is closing."""
        behind_panels = self.app.chats.behind_panels()
        session = next((view.session for view in behind_panels if view.session and view is not closing), None)
        self._session_id = session.id if session and not session.deleted_at else ""
        may_choose = bool(session and session.profile == "project" and not (session.host or session.claude_id))
        if may_choose != self._may_choose:
            self._may_choose = may_choose
            self.redraw()
        if (whose := (session.host, session.account, session.cwd) if session else None) != self._whose:
            self._whose = whose
            self._reload()

    async def _load(self) -> None:
        self._standing = await self.app.link.fetch(Standing, "payer.standing", session_id=self._session_id)
        self.redraw()

    def redraw(self) -> None:
        if not (standing := self._standing):
            return
        if (payer := standing.payer).signed_in:
            name, look = payer.label, (MUTED, "accounts.for_session" if self._may_choose else "accounts.open")
        else:
            name, look = f"! {payer.label}", (AMBER, "accounts.open" if standing.account else "app.sign_in")
        names: list[Words] = [(each, *look) for each in (name, _SHORT_NAMES.get(name, name))]
        known = sorted((each for each in standing.limits if _used(each) or is_near(each)), key=_used, reverse=True)
        limits = [_briefly(each) for each in known[:2]]
        ways: list[Words] = [joined([who, *limits[:count]], (" · ", MUTED)) for count in (2, 1) for who in names]
        # Where the name and a limit do not both fit, one that is nearly reached matters more.
        ways += limits[:1] if known and payer.signed_in and is_near(known[0]) else names
        room = self.app.size.width * _SHARE // 100 - self.styles.gutter.width
        self.show(next((way for way in ways if cell_len(plain(way)) <= room), ways[-1]))


class _Witness(Widget):
    """Goes when its chat does."""

    DEFAULT_CSS = "_Witness { display: none; }"

    def __init__(self, chat: ChatView, label: PayerLabel) -> None:
        super().__init__()
        self._chat, self._label = chat, label

    def on_unmount(self) -> None:
        self._label.call_later(self._label.look_again, self._chat)


def follow_chat(chat: ChatView) -> None:
    for label in chat.app.frame.query(PayerLabel):
        chat.observers.append(label.look_again)
        label.look_again()
        chat.add_strip(_Witness(chat, label))
