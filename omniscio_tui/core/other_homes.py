"""Folders that hold what our home holds, and so are closed to whoever it is closed to."""

import json
import os
from pathlib import Path

from platformdirs import user_data_path

from omniscio_tui.model.home import Home, write_private

_LIST = "other-homes.json"


def _listed(home: Home) -> list[str]:
    return json.loads(path.read_bytes()) if (path := home.path / _LIST).exists() else []


def remember_copies(home: Home, *copies: Path) -> None:
    """The list is itself copied, so it names the original too."""
    write_private(home.path / _LIST, json.dumps(sorted({*_listed(home), *map(str, (home.path, *copies))})))


def other_homes(home: Home) -> list[Path]:
    """Its backups, the home that it is a backup of, and the usual home, where these are still to be found."""
    known = map(Home, (*map(Path, _listed(home)), user_data_path("omniscio")))
    # Unlike Path.exists, this takes a folder that we may not enter for one that is gone.
    return [each.path for each in known if os.path.lexists(each.database) and not home.path.is_relative_to(each.path)]
