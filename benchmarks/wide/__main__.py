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
from pathlib import Path
from statistics import median

from benchmarks.wide import screen
from benchmarks.wide.commands import commands, every_command
from benchmarks.wide.doors import Api, Socket, Tool
from benchmarks.wide.world import World
from omniscio_tui.core.clock import Clock
from omniscio_tui.model.catalog import PAGES
from omniscio_tui.model.home import Home
from omniscio_tui.service.assembly import assembled

SMALL, LARGE = 100, 10_000
DOORS = {
    "pages": screen.pages,
    "keys": screen.keys,
    "following": screen.following,
    "socket": Socket,
    "command": commands,
    "api": Api,
    "tool": Tool,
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
                for name, ms in DOORS[door](world, operations):
                    times[door][name] = min(ms, times[door].get(name, ms))
    return times


def _within_reach(door, operations):
    if reaches := getattr(DOORS[door], "reaches", None):
        return {name for name, each in operations.items() if reaches(each)}
    return {"pages": set(PAGES), "command": set(every_command())}.get(door, set())


def _line(name, small, large):
    return f"{name:28}{small:8.1f}{large:8.1f}" + (f"{large / small:8.1f}" if small else "")


def report(door, small, large, rows, operations):
    print(_line(f"{door}, median of {len(large)}", median(small.values()), median(large.values())))
    for name in sorted(large, key=lambda name: small[name] / large[name] if large[name] else 1)[:rows]:
        print(_line(f"  {name}", small[name], large[name]))
    if missing := sorted(_within_reach(door, operations) - large.keys()):
        print(textwrap.fill(f"  Not timed ({len(missing)}): {', '.join(missing)}", 120, subsequent_indent="    "))


def main():
    (doors, rounds, rows), operations = _choose(), asyncio.run(_operations())
    small, large = (measure(sessions, doors, rounds, operations) for sessions in (SMALL, LARGE))
    print(f"{'ms':28}{'small':>8}{'large':>8}{'ratio':>8}")
    for door in doors:
        report(door, small[door], large[door], rows, operations)


if __name__ == "__main__":
    main()
