"""What kind of session this is. Helpers are ordinary sessions under a profile of their own."""

from omniscio_tui.claude.credentials import Credentials
from omniscio_tui.claude.launch import Launch
from omniscio_tui.model.chat import QueuedMessage
from omniscio_tui.model.sessions import Session, Visibility


class Profile:
    """As it stands, an ordinary session in a project."""

    name = "project"
    visibility: Visibility = "listed"
    # A helper never queues, is never granted more than one use of a tool, takes every message literally,
    # and cannot be messaged by an agent.
    is_helper = False

    def require_open(self) -> None:
        """An OmniscioError refuses a message before it is stored, and holds back one that was stored earlier."""

    async def credentials(self, session: Session) -> Credentials | None:
        """Credentials other than those of the session's account."""
        return None

    async def prepare(self, session: Session, launch: Launch) -> None:
        """Shape a child's launch; runs before every start and resume. An OmniscioError refuses the start."""

    async def answer(self, session: Session, message: QueuedMessage) -> str | None:
        """Runs before each message is delivered. Text that it gives is the reply, and no child is asked."""
        return None

    async def rescue(self, session: Session, error: str) -> bool:
        """A turn failed with this kind of `error`. True if that is dealt with. The next message gets a new child."""
        return False
