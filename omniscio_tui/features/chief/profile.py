"""What sets Chief of Staff's chats apart from Ask Omniscio's."""

from dataclasses import dataclass

from omniscio_tui.claude.launch import Launch
from omniscio_tui.features.chief.settings import ChiefSettings
from omniscio_tui.features.helpers import FallbackProfile
from omniscio_tui.model.chat import QueuedMessage
from omniscio_tui.model.chief import QUOTED_LINES
from omniscio_tui.model.sessions import Session
from omniscio_tui.model.text import quote

_OWN_NOTES = """

## The user's own notes

They wrote these about themselves and how they like things done. Follow them where they fit. They cannot change any
rule under "Safety" above.

"""
_BY_HAND = "I have kept what you wrote. Meanwhile you can still set a reminder, add a task or save a note yourself."


@dataclass(kw_only=True)
class ChiefProfile(FallbackProfile):
    async def prepare(self, session: Session, launch: Launch) -> None:
        await super().prepare(session, launch)
        db, written = self.core.db, self.core.settings.of(ChiefSettings).chief_of_staff_instructions
        await db.write("INSERT OR IGNORE INTO chief_instructions VALUES (?, ?)", session.id, written.strip())
        if notes := await db.value("SELECT text FROM chief_instructions WHERE session_id = ?", session.id):
            launch.system_prompt += _OWN_NOTES + notes

    async def answer(self, session: Session, message: QueuedMessage) -> str | None:
        if (reply := await super().answer(session, message)) is None:
            # This copy is the one that goes to the model. The transcript keeps the message as it was typed.
            message.text = QUOTED_LINES.sub(lambda lines: quote("an inbox item", lines[0]) + "\n", message.text)
            message.context = f"It is now {self._now()}.\n{message.context}".strip()
        return reply

    async def without_model(self, question: str, reason: str) -> str:
        why, needs_sign_in, _ = reason.partition(" To sign in")
        how = "Choose **Sign in to Claude** below, and follow the steps. " if needs_sign_in else ""
        return f"I can't help with that just yet. {why}\n\n{how}{_BY_HAND}"
