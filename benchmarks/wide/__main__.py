"""Times every feature through each door, on a small home and a large one, and lists what it did not time.

The large home has 10,000 sessions, 200,000 messages, 10,000 mails, and 1,000 each of jobs, runs, recipes, notes, tasks,
reminders and memories. The small one has a hundredth of that.
"""

import argparse
import asyncio
import sys
import tempfile
import textwrap
from collections import defaultdict
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.programs import prepare
from benchmarks.wide import screen
from benchmarks.wide.commands import commands, every_command
from benchmarks.wide.doors import Api, Socket, Tool
from benchmarks.wide.world import World
from omniscio_tui.core.clock import Clock
from omniscio_tui.model.catalog import PAGES
from omniscio_tui.model.home import Home
from omniscio_tui.service.assembly import assembled

SMALL, LARGE = 100, 10_000


class Way(NamedTuple):
    run: Callable
    title: str
    counts: str


DOORS = {
    "pages": Way(screen.pages, "The screen", "{} pages"),
    "keys": Way(screen.keys, "The screen's keys", "{} actions"),
    "following": Way(screen.following, "An open page, CPU", "{} errands"),
    "socket": Way(Socket, "The owner socket", "{} operations"),
    "command": Way(commands, "The command", "{} commands"),
    "api": Way(Api, "The control API", "{} operations"),
    "tool": Way(Tool, "A helper's tool", "{} operations"),
}


async def _operations():
    with tempfile.TemporaryDirectory() as folder:
        async with assembled(Home(Path(folder)), Clock()) as core:
            return {each.name: each for each in core.registry}


def _choose():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.wide", description=__doc__)
    parser.add_argument("doors", nargs="*", help=f"all by default: {', '.join(DOORS)}")
    parser.add_argument("--rounds", type=int, default=2, help="each time is the best of so many (default 2)")
    parser.add_argument("--rows", type=int, default=5, help="how many of a door's worst ratios to print (default 5)")
    given = parser.parse_args()
    if unknown := set(given.doors) - DOORS.keys():
        parser.error(f"no door is named {unknown.pop()}")
    if given.rounds < 1:
        parser.error("at least one round is needed")
    return given.doors or list(DOORS), given.rounds, given.rows


def measure(sessions, doors, rounds, operations):
    times = defaultdict(dict)
    with World(sessions) as world:
        for door in doors:
            print(f"{sessions:,} sessions: {door}", file=sys.stderr)
            for _ in range(rounds):
                for name, ms in DOORS[door].run(world, operations):
                    times[door][name] = min(ms, times[door].get(name, ms))
    return times


def _within_reach(door, operations):
    if reaches := getattr(DOORS[door].run, "reaches", None):
        return {name for name, each in operations.items() if reaches(each)}
    return {"pages": set(PAGES), "command": set(every_command())}.get(door, set())


def _worst(small, large):
    """Each name with its times, by how much slower it is on the large home."""
    for name in sorted(large, key=lambda name: small[name] / large[name] if large[name] else 1):
        yield f"{name}, {small[name]:.1f} to {large[name]:.1f} ms"


def report(small, large, rows, operations):
    print("| Through | Timed | Median, small | Median, large | Worst ratio, small to large |\n|---|---|---|---|---|")
    for door in large:
        medians = (f"{median(times[door].values()):.1f} ms" for times in (small, large))
        cells = DOORS[door].title, DOORS[door].counts.format(len(large[door])), *medians
        print("|", " | ".join((*cells, next(_worst(small[door], large[door])))), "|")
    for door in large:
        print(f"\n{DOORS[door].title}", *islice(_worst(small[door], large[door]), rows), sep="\n  ")
        if missing := sorted(_within_reach(door, operations) - large[door].keys()):
            print(textwrap.fill(f"  Not timed ({len(missing)}): {', '.join(missing)}", 120, subsequent_indent="    "))


def main():
    prepare()
    (doors, rounds, rows), operations = _choose(), asyncio.run(_operations())
    report(*(measure(sessions, doors, rounds, operations) for sessions in (SMALL, LARGE)), rows, operations)


if __name__ == "__main__":
    main()
