"""The owner-only store of keys, passwords and tokens."""

from typing import Any

import msgspec

from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.home import Home, write_private

_SHORTEST_MASKED = 6  # hiding anything shorter would garble ordinary words
# Not a text that an agent may edit and send back, such as a note: that would put the mask in place of the secret.
_SUMMARIES = ("title", "preview", "detail", "label")


def mask(secret: str) -> str:
    """Enough to tell two keys apart, and nothing of a short password."""
    return "…" + secret[-4:] if len(secret) >= 20 else "••••"


class Secrets:
    def __init__(self, home: Home) -> None:
        self._path = home.secrets
        try:
            self._values = msgspec.json.decode(self._path.read_bytes(), type=dict[str, str])
        except FileNotFoundError:
            self._values = {}
        except msgspec.DecodeError as error:
            raise OmniscioError(f"{self._path} is damaged: {error}. It was left as it is.", "unavailable") from error
        self._elsewhere: set[str] = set()

    def names(self) -> list[str]:
        return sorted(self._values)

    def get(self, name: str) -> str:
        return self._values.get(name, "")

    def set(self, name: str, value: str) -> None:
        """An empty value removes it."""
        values = {key: kept for key, kept in {**self._values, name: value}.items() if kept}
        write_private(self._path, msgspec.json.encode(values).decode())
        self._values = values

    def also_hide(self, secret: str) -> None:
        """Have `redact` cover a secret that is kept somewhere else."""
        self._elsewhere.add(secret)

    def redact(self, text: str) -> str:
        # The longest first, or one that holds another would be left half shown.
        for secret in sorted((*self._values.values(), *self._elsewhere), key=len, reverse=True):
            if len(secret) >= _SHORTEST_MASKED:
                text = text.replace(secret, "[secret]")
        return text

    def redact_summaries(self, data: Any, key: str = "") -> Any:
        """JSON for an agent. Titles and previews quote what people typed, which may be a secret."""
        match data:
            case dict():
                return {name: self.redact_summaries(each, name) for name, each in data.items()}
            case list() | tuple():
                return [self.redact_summaries(each) for each in data]
            case str() if key in _SUMMARIES:
                return self.redact(data)
        return data
