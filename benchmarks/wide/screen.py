"""The screen as a door: opening each page, the everyday keys, and what an open page costs while its list changes."""

from functools import partial
from pathlib import Path

from benchmarks.trials import cpu_seconds, settled, time_to_rest
from benchmarks.wide.doors import Socket
from benchmarks.wide.errands import ERRANDS, WORD
from omniscio_tui.model.catalog import PAGES

_OPENED_BY = {"search": "Search sessions", "mcp": "MCP servers", "changes": "Review changes"}


class _Driver:
    """Each method gives the milliseconds from its last key until the screen is at rest."""

    def __init__(self, world, terminal):
        self._terminal, self._rest = terminal, partial(time_to_rest, world, terminal)

    def press(self, key):
        return self._rest(lambda: self._terminal.press(key))

    def type(self, text):
        return self._rest(lambda: self._terminal.paste(text))

    def submit(self, text):
        self.type(text)
        return self.press("enter")

    def choose(self, label):
        self._terminal.press("ctrl+p")
        self._terminal.wait_for("─ Commands")
        ms = self.submit(label)
        self._terminal.wait_for(lambda screen: "─ Commands" not in screen)
        return ms

    def open(self, page):
        return self.choose(f"page: {PAGES[page].title}")

    def until(self, text, act):
        """Fails if the action does not bring that text up, so that a key that did nothing is never timed."""
        ms = act()
        self._terminal.wait_for(text)
        return ms


def _session_with_changes(world):
    id = world.new_session(world.new_repository())
    for number in range(20):
        Path(world.call("session.get", id=id)["cwd"], f"file{number}.txt").write_text("Text\n" * 100)
    return world.call("session.rename", id=id, title=world.name())["title"]


def pages(world, operations):
    """The second visit, when a page's code is loaded."""
    title, times = _session_with_changes(world), {}
    with settled(world) as terminal:
        screen = _Driver(world, terminal)
        for _ in range(2):
            times |= {page.id: screen.open(page.id) for page in PAGES.values() if page.listed}
            for page, label in _OPENED_BY.items():
                screen.choose(title)
                times[page] = screen.until(PAGES[page].title, partial(screen.choose, label))
    return times.items()


def keys(world, operations):
    """The second time, when an action's code is loaded."""
    times = {}
    with settled(world) as terminal:
        screen = _Driver(world, terminal)

        def step(name, text, method, *arguments):
            times[name] = screen.until(text, partial(method, *arguments))

        for _ in range(2):
            id, title = world.new_session(), world.name()
            world.call("session.rename", id=id, title=title)
            step("switch chats", "Hello", screen.choose, title)
            step("send", "More please", screen.submit, "More please")
            world.new_request(id)
            screen.press("ctrl+o")
            step("allow a request", lambda text: "For this session" not in text, screen.press, "y")
            world.call("session.wait", id=id)
            step("fork", "Fork", screen.choose, "Fork session")
            screen.choose(title)
            step("archive", "Archived", screen.choose, "Archive")
            step("undo", title, screen.press, "ctrl+z")
            screen.choose(title)
            screen.choose("Snooze")
            step("snooze", "Snoozed", screen.submit, "in 2 days")
            screen.press("ctrl+s")
            step("search", "Topic", screen.type, WORD)
            screen.open("tasks")
            step("tick a task off", "Undo", screen.press, "d")
            screen.open("messages")
            step("next mail", "Reply", screen.press, "down")
            step("archive a mail", "Archived", screen.press, "e")
    return times.items()


def following(world, operations):
    """The CPU time of screen and service over an errand, with the page open that shows its changes."""
    with settled(world) as terminal:
        screen, processes = _Driver(world, terminal), world.own_processes(terminal)
        for errand, page in ERRANDS.items():
            if page:
                screen.open(page)
                before = cpu_seconds(processes)
                time_to_rest(world, terminal, partial(Socket(world, operations).run, errand))
                yield errand.__name__, 1000 * (cpu_seconds(processes) - before)
