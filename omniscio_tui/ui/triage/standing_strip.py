"""The line in a chat that says that it is snoozed or archived, and offers the way back."""

from omniscio_tui.ui.chat.view import ChatView
from omniscio_tui.ui.kit.part import Label
from omniscio_tui.ui.kit.times import short_time
from omniscio_tui.ui.kit.words import KEY, MUTED, Words


def _words(chat: ChatView) -> Words:
    by_key = (f" ({chat.app.keys.name('app.palette')})", MUTED)  # in the composer, a letter is only typed
    if chat.session and chat.session.hold == "archived":
        standing = "Deleted." if chat.session.deleted_at else "Archived. A message brings it back."
        return [(f"▫ {standing}  ", MUTED), ("Restore", KEY, "triage.restore"), by_key]
    if chat.session and chat.session.snoozed_until:
        until = short_time(chat.session.snoozed_until, chat.app.store.time_zone)
        return [(f"▫ Snoozed until {until}.  ", MUTED), ("End snooze", KEY, "triage.unsnooze"), by_key]
    return ""


def add(chat: ChatView) -> None:
    strip = Label(_words(chat))
    chat.add_strip(strip)
    chat.observers.append(lambda: strip.show(_words(chat)))
