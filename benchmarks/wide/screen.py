"""The screen as a door: opening each page, the everyday keys, and what an open page costs while its list changes."""

from functools import partial
from pathlib import Path

from benchmarks import corpus
from benchmarks.trials import cpu_seconds, settled, time_to_rest
from benchmarks.wide.doors import Socket
from benchmarks.wide.errands import ERRANDS
from omniscio_tui.model.catalog import PAGES

_PALETTE = "─ Commands"
_OPENED_BY = {"search": "Search sessions", "mcp": "MCP servers", "changes": "Review changes"}


class _Driver:
    """Each method gives the milliseconds from its last key until the screen shows `then` and is at rest."""

    def __init__(self, world, terminal):
        self._world, self._terminal = world, terminal

    def _time(self, send, what, then):
        self._terminal.text  # noqa: B018  # catches the emulator up, so that `then` is not found on an old picture
        return time_to_rest(self._world, self._terminal, lambda: (send(what), self._terminal.wait_for(then)))

    def press(self, key, then=""):
        return self._time(self._terminal.press, key, then)

    def type(self, text, then=""):
        return self._time(self._terminal.paste, text, then)

    def submit(self, text, then=""):
        self.type(text)
        return self.press("enter", then)

    def choose(self, label, then=""):
        self.press("ctrl+p", _PALETTE)
        return self.submit(label, lambda screen: _PALETTE not in screen and then in screen)

    def open(self, page):
        return self.choose(f"page: {PAGES[page].title}")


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
                times[page] = screen.choose(label, PAGES[page].title)
    return times.items()


def keys(world, operations):
    """The second time, when an action's code is loaded."""
    times = {}
    with settled(world) as terminal:
        screen = _Driver(world, terminal)
        for word in corpus.WORDS[40:42]:  # the search page remembers the last one
            id, title = world.new_session(), world.name()
            world.call("session.rename", id=id, title=title)
            times["switch chats"] = screen.choose(title, "┃ Hello")
            times["send"] = screen.submit("More please", "┃ More please")
            world.new_request(id)
            screen.press("ctrl+o")
            times["allow a request"] = screen.press("y", "✓ Write")
            world.call("session.wait", id=id)
            times["fork"] = screen.choose("Fork session", "Forked from")
            screen.choose(title)
            times["archive"] = screen.choose("Archive", "Archived “")
            times["undo"] = screen.press("ctrl+z", lambda text: "Archived “" not in text)
            screen.choose(title)
            screen.choose("Snooze")
            times["snooze"] = screen.submit("in 2 days", "Snoozed “")
            screen.press("ctrl+s")
            times["search"] = screen.type(word, "You: ")
            screen.open("tasks")
            times["tick a task off"] = screen.press("d", "Done: ")
            screen.open("messages")
            screen.press("end")  # what was sent is at the top
            times["next mail"] = screen.press("up", "From ")
            times["archive a mail"] = screen.press("e", "Archived.")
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
