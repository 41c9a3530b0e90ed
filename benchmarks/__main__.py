"""Runs the trials of the chosen rows, interleaved, and prints each row as a ratio beside its target."""

import argparse
import math
import os
import sys
from collections import defaultdict

from benchmarks.programs import prepare
from benchmarks.rows import ROWS


def choose():
    names = ", ".join(row.name for row in ROWS)
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "rows", nargs="*", help=f"all by default; a name also chooses those that start with it: {names}"
    )
    parser.add_argument("--rounds", type=int, default=2, help="how often each trial runs (default 2)")
    given = parser.parse_args()
    for name in given.rows:
        if not any(row.name.startswith(name) for row in ROWS):
            parser.error(f"no row is named {name}")
    if given.rounds < 1:
        parser.error("at least one round is needed")
    return [row for row in ROWS if row.name.startswith(tuple(given.rows) or "")], given.rounds


def measure(rows, rounds):
    """The samples of each side. Every other round runs backwards, so that neither side always goes first."""
    sides = list(dict.fromkeys(side for row in rows for side in (row.ours, row.other)))
    samples = defaultdict(list)
    for number in range(rounds):
        for side in sides[:: -1 if number % 2 else 1]:
            print(f"round {number + 1}: {side.trial.func.__name__}, {side.name}", file=sys.stderr)
            for name, values in side.trial().items():
                samples[side, name] += values
    return samples


def line(row, samples):
    ours, other = (row.statistic(samples[side, row.sample]) for side in (row.ours, row.other))
    ratio = ours / other if other else math.inf if ours else 0
    verdict = "" if row.target is None else f"{row.target:6.2f}  {'met' if ratio <= row.target else 'MISSED'}"
    return f"{row.label:35}{ours:9.2f}{other:9.2f} {row.unit:4}{row.other.name:16}{ratio:6.2f} {verdict}"


def main():
    rows, rounds = choose()
    prepare()
    samples = measure(rows, rounds)
    print(f"\n{'':35}{'ours':>9}{'theirs':>9} {'':4}{'against':16}{'ratio':>6} {'target':>6}")
    print("\n".join(line(row, samples) for row in rows))
    print(f"\n{os.cpu_count()} cores, load average {os.getloadavg()[1]:.1f}, rounds: {rounds}")


if __name__ == "__main__":
    main()
