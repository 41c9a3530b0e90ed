"""How close in meaning a question is to each of the manual's sample questions, by session search's model."""

import asyncio
import re
from array import array
from contextlib import suppress
from operator import mul

from omniscio_tui.core.feature import Core
from omniscio_tui.features.search import Embedder
from omniscio_tui.model.errors import OmniscioError

_AT_A_TIME = 64  # so that other searches get their turn with the model
# The model takes a name for the subject, and this one is in half of all questions.
_THE_NAME = re.compile(r"\bClaude\b(?! Code)", re.IGNORECASE)


def _unit(vector: bytes) -> "array[float]":
    parts = array("b", vector)
    length = sum(map(mul, parts, parts)) ** 0.5
    return array("f", (part / length for part in parts))


class Closeness:
    patience = 1.5  # seconds that a question waits for its own vector

    def __init__(self, core: Core) -> None:
        self._core, self._embedder = core, core.use(Embedder)
        self._vectors: dict[str, array[float]] = {}
        self.reading: asyncio.Task[None] | None = None

    async def between(self, question: str, lines: list[str]) -> dict[str, float]:
        """The cosine with each line. Empty until the model is here and has read them all, which asking sets going."""
        if not (self._embedder.is_usable and question.strip()):
            return {}
        if unread := [line for line in lines if line not in self._vectors]:
            if not self.reading or self.reading.done():
                self.reading = self._core.tasks.spawn(self._read(unread))
            return {}
        # Left to finish rather than cancelled, which would end the model's process just as it gets going.
        comparing = self._core.tasks.spawn(self._compare(question))
        await asyncio.wait([comparing], timeout=self.patience)
        return comparing.result() if comparing.done() else {}

    async def _embed(self, texts: list[str]) -> "list[array[float]]":
        return [_unit(each) for each in await self._embedder.embed([_THE_NAME.sub("it", text) for text in texts])]

    async def _read(self, lines: list[str]) -> None:
        with suppress(OmniscioError):  # keywords answer, and `search.status` says why
            for start in range(0, len(lines), _AT_A_TIME):
                batch = lines[start : start + _AT_A_TIME]
                self._vectors.update(zip(batch, await self._embed(batch), strict=True))

    async def _compare(self, question: str) -> dict[str, float]:
        with suppress(OmniscioError):
            (asked,) = await self._embed([question])
            return await asyncio.to_thread(self._cosines, asked)
        return {}

    def _cosines(self, asked: "array[float]") -> dict[str, float]:
        return {line: sum(map(mul, asked, each)) for line, each in self._vectors.items()}
