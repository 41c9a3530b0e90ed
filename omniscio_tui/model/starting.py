"""Marks a home while a service is on its way to it or out of it, so that `omniscio stop` cannot miss one.

The mark is a shared lock on the home's folder. Whoever starts a service takes it first and hands it down, and it goes
with its holder.
"""

import fcntl
import os
from contextlib import suppress

from omniscio_tui.model.home import Home


def mark(home: Home) -> int:
    """Gives a descriptor. The mark lasts until every copy of that is closed."""
    descriptor = os.open(home.path, os.O_RDONLY)
    with suppress(OSError):  # a network disk may not lock folders
        fcntl.flock(descriptor, fcntl.LOCK_SH)
    return descriptor


def is_marked(home: Home) -> bool:
    try:
        descriptor = os.open(home.path, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        finally:
            os.close(descriptor)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False
