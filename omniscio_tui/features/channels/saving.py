"""Saves an attachment under a safe form of the name that its sender gave it."""

import re
from itertools import count
from pathlib import Path

from platformdirs import user_downloads_path

from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.home import create_private, expanded
from omniscio_tui.model.text import one_line

_LONGEST_STEM_BYTES, _LONGEST_SUFFIX = 150, 16


def save(folder: str, name: str, data: bytes) -> Path:
    """Never over another file, never hidden, and never outside the folder."""
    downloads = user_downloads_path()
    place = expanded(folder) if folder else downloads if downloads.is_dir() else Path.home()
    if not place.is_absolute():
        raise OmniscioError("Give the folder's full path.")
    safe = Path(one_line(re.split(r"[/\\]", name)[-1], 1000).lstrip(". -") or "attachment")
    stem, suffix = safe.stem.encode()[:_LONGEST_STEM_BYTES].decode(errors="ignore"), safe.suffix[:_LONGEST_SUFFIX]
    for number in count(1):
        path = place / f"{stem}{f' ({number})' * (number > 1)}{suffix}"
        try:
            create_private(path, data)
            break
        except FileExistsError:
            continue
        except OSError as error:
            raise OmniscioError(f"Could not save to {place}: {error.strerror}.") from error
    return path
