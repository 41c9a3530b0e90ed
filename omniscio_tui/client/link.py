"""The client that a screen uses: concurrent calls, pushed events, and reconnection."""

import asyncio
from collections.abc import Callable, Iterable
from itertools import count
from typing import Any, TypeVar

import msgspec

from omniscio_tui.client import launcher
from omniscio_tui.client.frames import connection_lost, decode_frame, encode_call, result_of
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.events import Event
from omniscio_tui.model.home import Home
from omniscio_tui.model.wire import LINE_LIMIT, Frame, Welcome

T = TypeVar("T")
_RETRY_SECONDS = 2
_BREATH_SECONDS = 0.05  # a service that drops every connection must not make us spin
_decode_event = msgspec.json.Decoder(Event).decode


class Link:
    """Calls made before the service has answered, or while it restarts, wait for it if they `may_wait`.

    An answer resumes its caller before any later event is delivered, so a snapshot and the events after it line up.
    """

    def __init__(
        self,
        home: Home,
        *,
        on_connect: Callable[[Welcome], None],
        on_event: Callable[[Event], None],
        on_lost: Callable[[str], None],
        may_wait: Callable[[], bool] = lambda: True,
    ) -> None:
        self.home = home
        self._on_connect, self._on_event, self._on_lost = on_connect, on_event, on_lost
        self._may_wait = may_wait
        self._numbers = count(1)
        self._waiting: dict[int, asyncio.Future[Frame]] = {}
        self._ready = asyncio.Event()
        self._writer: asyncio.StreamWriter | None = None

    @property
    def connected(self) -> bool:
        return self._ready.is_set()

    @property
    def unanswered(self) -> Iterable[asyncio.Future[Frame]]:
        return self._waiting.values()

    async def call(self, operation: str, /, **arguments: Any) -> Any:
        """Run an operation; the result is plain JSON data."""
        return await self.fetch(object, operation, **arguments)

    async def fetch(self, kind: type[T], operation: str, /, **arguments: Any) -> T:
        """Run an operation; the result is read as `kind`."""
        number = next(self._numbers)
        line = encode_call(number, operation, arguments)
        while not (self._writer and self.connected):
            if not self._may_wait():
                raise OmniscioError("Omniscio is reconnecting. Try again in a moment.", "unavailable")
            await self._ready.wait()
        answer = self._waiting[number] = asyncio.get_running_loop().create_future()
        self._writer.write(line)
        result: T = result_of(await answer, kind)
        return result

    async def run(self) -> None:
        """Stay connected until cancelled."""
        while True:
            try:
                await self._serve_connection()
            except OmniscioError as error:
                self._on_lost(error.message)
                await asyncio.sleep(_RETRY_SECONDS)
            except (OSError, asyncio.IncompleteReadError):
                self._on_lost(connection_lost().message)
                await asyncio.sleep(_BREATH_SECONDS)

    async def _serve_connection(self) -> None:
        connection = launcher.try_connect(self.home) or await asyncio.to_thread(launcher.connect, self.home)
        reader, writer = await asyncio.open_unix_connection(sock=connection, limit=4 * LINE_LIMIT)
        try:
            writer.write(encode_call(0, "hello", msgspec.structs.asdict(launcher.hello(screen=True))))
            welcome = result_of(decode_frame(await reader.readuntil()), Welcome)
            if welcome.replacing:
                await reader.read()
                return
            self._writer = writer
            self._ready.set()
            self._on_connect(welcome)
            while True:
                await self._deliver(decode_frame(await reader.readuntil()))
        finally:
            self._ready.clear()
            writer.close()
            while self._waiting:
                if not (answer := self._waiting.popitem()[1]).done():
                    answer.set_exception(connection_lost())

    async def _deliver(self, frame: Frame) -> None:
        if not frame.id:
            try:
                event = _decode_event(frame.event)
            except msgspec.ValidationError:  # the service is newer than this screen
                return
            self._on_event(event)
        elif not (answer := self._waiting.pop(frame.id)).done():
            answer.set_result(frame)
            await asyncio.sleep(0)
