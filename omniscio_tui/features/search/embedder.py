"""Fetches the embedding model, and keeps its worker process for as long as it is in use."""

import asyncio
import sys
from asyncio.subprocess import Process
from base64 import b64decode
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import msgspec

from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.core.settings import SettingsGroup, setting
from omniscio_tui.core.tasks import cancel
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.events import Toast
from omniscio_tui.model.home import expanded
from omniscio_tui.model.text import one_line

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
WEIGHTS = "onnx/model_quantized.onnx"
FILES = ["config.json", "special_tokens_map.json", "tokenizer.json", "tokenizer_config.json", WEIGHTS]
FETCHING = "Fetching a 23 MB model from huggingface.co, to search by meaning. Your text stays on this machine."
IDLE_SECONDS = 60
RETRY_SECONDS = 600
_ANSWER_SECONDS = 900  # long enough for a download on a slow line
_ENVIRONMENT = {"HF_HUB_DISABLE_TELEMETRY": "1", "ORT_DISABLE_TELEMETRY": "1", "OPENBLAS_NUM_THREADS": "1"}


class SearchSettings(SettingsGroup):
    search_by_meaning: bool = setting(
        True,
        "Search by meaning",
        "Also find what is worded differently. The first search fetches a 23 MB model from huggingface.co.",
        page="General",
        in_state=True,
    )
    search_model_folder: str = setting(
        "",
        "Search model folder",
        "Where the model for search by meaning is kept. Empty means a folder in Omniscio's home.",
        page="General",
        in_state=False,
    )


class Embedder(Feature):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self.process: Process | None = None
        self._in_turn = asyncio.Lock()
        self._retiring: asyncio.Task[None] | None = None
        self._problem, self._failed_folder, self._retry_at = "", Path(), 0.0
        self._is_installed = find_spec("fastembed") is not None

    @property
    def is_on(self) -> bool:
        return self.core.settings.of(SearchSettings).search_by_meaning

    @property
    def folder(self) -> Path:
        chosen = self.core.settings.of(SearchSettings).search_model_folder
        return self.core.home.path / expanded(chosen or "search-model")

    @property
    def has_model(self) -> bool:
        return all((self.folder / file).is_file() for file in FILES)

    @property
    def problem(self) -> str:
        """Why the model did not work. It is left alone for a while, so that typing does not retry at every key."""
        if not self._is_installed:
            return "The model needs the package fastembed, which is not installed."
        return self._problem if self.core.clock.now() < self._retry_at and self.folder == self._failed_folder else ""

    @property
    def is_usable(self) -> bool:
        return self.is_on and not self.problem

    async def stop(self) -> None:
        await cancel(self._retiring)
        await self._end()

    async def embed(self, texts: list[str]) -> list[bytes]:
        """A vector of signed bytes for each text. The model is fetched if need be."""
        return [b64decode(vector) for vector in await self._ask("embed", texts=texts)]

    async def nearest(self, name: str, text: str, count: int, least: float) -> list[int]:
        """The serials of an index's passages whose cosine with the text is at least `least`, closest first."""
        database = str(self.core.home.database)
        serials: list[int] = await self._ask(
            "nearest", database=database, name=name, text=text, count=count, least=least
        )
        return serials

    async def _ask(self, method: str, **arguments: Any) -> Any:
        async with self._in_turn:
            if not self.is_usable:
                raise OmniscioError(self.problem or "Search by meaning is turned off.", "unavailable")
            await cancel(self._retiring)
            try:
                if not self.process or self.process.returncode is not None:
                    await self._begin()
                result = await self._exchange(method, **arguments)
            except BaseException as error:
                if isinstance(error, OmniscioError):
                    self._problem, self._failed_folder = error.message, self.folder
                    self._retry_at = self.core.clock.now() + RETRY_SECONDS
                await self._end()  # its next answer might be to this question
                raise
            self._retiring = self.core.tasks.spawn(self._retire(self.core.clock.now() + IDLE_SECONDS))
            return result

    async def _begin(self) -> None:
        await self._end()
        script = str(Path(__file__).with_name("worker.py"))
        self.process = await self.core.hosts.local.spawn([sys.executable, "-P", script], "/", _ENVIRONMENT)
        if not self.has_model:
            self.core.bus.publish(Toast(FETCHING))
            await self._exchange(
                "fetch", folder=str(self.folder), repository=REPOSITORY, revision=REVISION, files=FILES
            )
        await self._exchange("load", folder=str(self.folder), repository=REPOSITORY, weights=WEIGHTS)

    async def _exchange(self, method: str, **arguments: Any) -> Any:
        assert self.process and self.process.stdin and self.process.stdout
        self.process.stdin.write(msgspec.json.encode([method, arguments]) + b"\n")
        try:
            answer = msgspec.json.decode(await asyncio.wait_for(_line(self.process.stdout), _ANSWER_SECONDS))
        except (TimeoutError, msgspec.DecodeError):
            answer = {"error": "its process stopped answering"}
        if "error" in answer:
            what = "be fetched from huggingface.co" if method == "fetch" else "be run"
            raise OmniscioError(f"The model could not {what}: {one_line(answer['error'], 120)}", "unavailable")
        return answer["result"]

    async def _retire(self, moment: float) -> None:
        await self.core.clock.sleep_until(moment)
        async with self._in_turn:
            await self._end()

    async def _end(self) -> None:
        if process := self.process:
            self.process = None
            await self.core.hosts.local.end(process)
            await process.communicate()


async def _line(stream: asyncio.StreamReader) -> bytes:
    """A line of any length. The worker says nothing more until it is asked again."""
    line = b""
    while not line.endswith(b"\n") and (chunk := await stream.read(1 << 18)):
        line += chunk
    return line
