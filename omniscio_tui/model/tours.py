"""Spotlights and guided tours, and the tours that come with the app."""

from typing import Annotated

from msgspec import Meta, Struct

TOUR_LINK = "omniscio://tours/"
MOST_STEPS = 20
# The longest still fits beside its target in a window of 80x24.
StepText = Annotated[str, Meta(max_length=400)]


class Step(Struct, frozen=True, forbid_unknown_fields=True):
    target: Annotated[str, Meta(min_length=1, max_length=100)]
    text: StepText = ""  # "{area.verb}" stands for that action's key
    title: Annotated[str, Meta(max_length=60)] = ""


class Element(Struct, frozen=True, omit_defaults=True):
    """Something that can be pointed at."""

    id: str
    label: str
    page: str = ""  # what must be open first; empty for what is always on screen
    select: str = ""  # the part of that page
    setting: str = ""  # it is this setting's row


class Stop(Struct, frozen=True):
    """A step, with all that a screen needs to find its target."""

    step: Step
    element: Element


class Tour(Struct, frozen=True):
    id: str
    title: str
    about: str
    pages: tuple[str, ...]  # of the manual: it is offered with answers from these
    steps: tuple[Step, ...]


_TOURS = (
    Tour(
        "first_run",
        "A first look around",
        "Where everything is, in seven stops",
        ("getting-started.md", "finding-your-way.md", "tours.md"),
        (
            Step(
                "sidebar",
                "A project is a folder that Claude works in, and a session is one conversation there. "
                "They are all listed here. {projects.new_session} starts a session.",
                "Projects and sessions",
            ),
            Step(
                "needs-you",
                "Sessions work by themselves, many at once. This counts the ones that wait for you, "
                "and {go.next} takes you to the next.",
                "What needs you",
            ),
            Step(
                "inbox-page",
                "Every question, request and finished reply lands here, and you answer it here. "
                "{go.inbox} brings you back from anywhere.",
                "One inbox",
            ),
            Step(
                "composer",
                "Write in plain words and press {composer.send}. Whenever you are unsure, "
                "{go.ask} opens a chat with Ask Omniscio, your guide.",
                "Say what you want",
            ),
            Step(
                "payer",
                "The account that pays for Claude. If it says that you are not signed in, click it, "
                "or find “Sign in” with {app.palette}.",
                "Who pays",
            ),
            Step(
                "key-bar",
                "The keys that work right now are always shown here, and you can click them too. "
                "{app.keys} lists every key.",
                "No keys to learn",
            ),
            Step(
                "manual-page",
                "Each feature has a page in the manual. {app.palette} finds it, and any other page or command, "
                "as you type.",
                "Everything else",
            ),
        ),
    ),
    Tour(
        "session",
        "Giving Claude a job",
        "From a folder to a finished reply",
        ("sessions.md", "projects.md", "writing-messages.md", "reading-a-chat.md"),
        (
            Step(
                "sidebar",
                "“+ Add a project” chooses a folder. The + beside a project, or {projects.new_session}, "
                "starts a session in it.",
                "Choose where",
            ),
            Step(
                "composer",
                "Describe the job and press {composer.send}. {composer.newline} starts a new line. "
                "What you send while Claude works waits its turn.",
                "Say what",
            ),
            Step(
                "chat-header",
                "The chat's title, what it is doing, its model and its cost so far. "
                "{chat.interrupt} stops Claude at any time.",
                "Follow along",
            ),
            Step(
                "needs-you",
                "You need not watch. Start another, or close the terminal: the work goes on, "
                "and this tells you when you are wanted.",
                "Walk away",
            ),
        ),
    ),
    Tour(
        "inbox",
        "Answering what needs you",
        "Permissions, questions and replies, from one list",
        ("inbox.md", "permissions.md", "approvals.md"),
        (
            Step("needs-you", "When this turns amber, something waits. {go.next} goes straight to it.", "The count"),
            Step(
                "inbox-page",
                "Before Claude edits a file or runs a command, a card here shows exactly what would happen. "
                "{card.yes} allows it, {card.no} refuses, and {card.reason} refuses with a reason.",
                "Answer in place",
            ),
            Step(
                "key-bar", "The other things that you can do with the row under the cursor appear here.", "More choices"
            ),
            Step(
                "sessions-list",
                "What you have dealt with is not gone. Every session is on this page, with its status and cost.",
                "Afterwards",
            ),
        ),
    ),
    Tour(
        "later",
        "Putting off and going back",
        "Snooze, Send Later and rewind",
        ("snooze-pause-archive.md", "send-later.md", "rewind-and-fork.md"),
        (
            Step(
                "snooze-key",
                "In the inbox or the sidebar, {triage.snooze} hides a session until a time that you choose. "
                "Its work goes on. {triage.archive} puts it away until you want it.",
                "Not now",
            ),
            Step("put_away-list", "What you snoozed, archived or deleted waits here.", "Nothing is lost"),
            Step(
                "send-later-button",
                "Write a message and press {later.send} instead of {composer.send}. "
                "It is sent at the time that you choose, or when your usage limit resets.",
                "Write now, send later",
            ),
            Step(
                "rewind-key",
                "{branch.rewind} takes a chat back to before an earlier prompt, and the files too if you like. "
                "Or it forks from there, and you keep both.",
                "Try again",
            ),
        ),
    ),
    Tour(
        "settings",
        "Making it yours",
        "Colours, time zone and what agents may do",
        ("settings.md",),
        (
            Step("setting-theme", "Dark, light or another set of colours. It changes at once.", "Colours"),
            Step("setting-time_zone", "Every time that you read or type is in this zone.", "Your time zone"),
            Step(
                "setting-max_running_sessions",
                "How many sessions work at once. The others queue, and start by themselves.",
                "How much at once",
            ),
            Step(
                "setting-agents_may_move_screen",
                "With this on, Ask Omniscio's tours open other pages by themselves instead of asking first.",
                "Smoother tours",
            ),
        ),
    ),
)
TOURS = {tour.id: tour for tour in _TOURS}
