"""The service as a process: the home's lock, the log, signals."""

import asyncio
import gc
import logging
import os
import signal
import sqlite3
import sys
from logging.handlers import RotatingFileHandler

from filelock import FileLock, Timeout

from omniscio_tui.core.clock import Clock
from omniscio_tui.core.database import storage_error
from omniscio_tui.core.secrets import Secrets
from omniscio_tui.model import starting
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.home import Home

log = logging.getLogger(__name__)
# Long enough for a service that is on its way out to finish.
_LOCK_SECONDS = 1


class _Formatter(logging.Formatter):
    secrets: Secrets | None = None

    def format(self, record: logging.LogRecord) -> str:
        line = super().format(record)
        return self.secrets.redact(line) if self.secrets else line


def serve(home: Home, *, detached: bool, mark: int | None) -> None:
    """Run until told to stop. Raises a "conflict" error if the home already has a service.

    `mark` is the mark of its starting, if whoever started it has made one.
    """
    home.create()
    formatter = _Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s")
    try:
        mark = starting.mark(home) if mark is None else mark
        with FileLock(home.lock, timeout=_LOCK_SECONDS, mode=0o600):
            handlers: list[logging.Handler] = [RotatingFileHandler(home.log, "a", 1_000_000, 3, "utf-8")]
            for handler in handlers + ([] if detached else [logging.StreamHandler()]):
                handler.setFormatter(formatter)
                logging.root.addHandler(handler)
            logging.getLogger("omniscio_tui").setLevel(logging.INFO)
            successor, mark = asyncio.run(_run(home, formatter, detached, mark))
    except Timeout as error:
        raise OmniscioError(f"A service is already running for {home.path}.", "conflict") from error
    except sqlite3.Error as error:
        raise storage_error(error) from error
    except OSError as error:
        raise OmniscioError(
            f"The service cannot use its home, {home.path}: {error.strerror}.", "unavailable"
        ) from error
    if successor:
        os.set_inheritable(mark, True)
        os.execv(
            successor, [successor, "-P", "-m", "omniscio_tui", "serve", f"--mark={mark}", *["--detached"] * detached]
        )


async def _run(home: Home, formatter: _Formatter, detached: bool, mark: int) -> tuple[str, int]:
    """Gives the Python that is to take over, if any, and the mark of this service's stopping."""
    gc.disable()  # starting makes objects that live for good, so collecting finds nothing
    # Imported only by the service that won the lock.
    from omniscio_tui.service.assembly import running
    from omniscio_tui.service.lifetime import Lifetime

    async with running(home, Clock()) as core:
        formatter.secrets, lifetime = core.secrets, core.use(Lifetime)

        def stop() -> None:
            lifetime.successor = ""
            lifetime.ended.set()

        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(number, stop)
        if detached:  # whoever started us was reading this, and may be gone now
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
        gc.freeze()
        gc.enable()
        log.info("Serving %s", home.path)
        os.close(mark)
        await lifetime.ended.wait()
        log.info("Stopping")
        mark = starting.mark(home)
    return lifetime.successor, mark
