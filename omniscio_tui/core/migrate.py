"""Brings a database up to date, and copies it."""

import sqlite3
from contextlib import closing
from pathlib import Path

from omniscio_tui.model.errors import OmniscioError

MIGRATIONS = Path(__file__).with_name("migrations")
RESTORE = "Run `omniscio stop`, move the home aside, and put a backup in its place."


def back_up(source: Path, destination: Path) -> None:
    """A consistent copy, also while the service is writing."""
    partial = destination.with_name(f"{destination.name}.partial")  # half a copy must not pass for a whole one
    try:
        partial.unlink(missing_ok=True)
        with closing(sqlite3.connect(source)) as original, closing(sqlite3.connect(partial)) as copy:
            original.backup(copy)
            copy.executescript("PRAGMA journal_mode = DELETE")  # one file, which opens on a read-only disk too
        partial.replace(destination)
    finally:
        partial.unlink(missing_ok=True)


def find_damage(path: Path) -> str:
    """What SQLite finds wrong with a database, if anything."""
    try:
        with closing(sqlite3.connect(path)) as connection:
            verdict = connection.execute("PRAGMA quick_check(1)").fetchone()[0]
    except sqlite3.OperationalError:  # it could not look
        raise
    except sqlite3.DatabaseError as error:
        verdict = str(error)
    return "" if verdict == "ok" else " ".join(verdict.removeprefix("*** in database main ***").split())


def migrate(path: Path) -> None:
    steps = {int(file.name.partition("_")[0]): file for file in MIGRATIONS.glob("*.sql")}
    try:
        with closing(sqlite3.connect(path, isolation_level=None)) as connection:
            version = connection.execute("PRAGMA user_version").fetchone()[0]
            if version > max(steps):
                raise OmniscioError(f"{path} was made by a newer Omniscio. Upgrade to open it.", "unavailable")
            connection.execute("PRAGMA journal_mode = WAL")
            if due := [steps[number].read_text(encoding="utf-8") for number in sorted(steps) if number > version]:
                if version:
                    back_up(path, path.with_name(f"{path.stem}.before-upgrade-{version}.db"))
                connection.executescript("\n".join(["BEGIN;", *due, f"PRAGMA user_version = {max(steps)}; COMMIT;"]))
    except sqlite3.Error as error:
        remedy = f" {RESTORE}" * (type(error) is sqlite3.DatabaseError)  # its subclasses are for other troubles
        raise OmniscioError(f"Cannot open {path}: {error}. It was left as it is.{remedy}", "unavailable") from error
