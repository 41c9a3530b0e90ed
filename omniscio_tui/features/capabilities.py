"""Finds operations from plain words."""

import re
import sqlite3
from contextlib import closing
from typing import Annotated, Any

from msgspec import Meta, Struct

from omniscio_tui.core.feature import Feature
from omniscio_tui.core.operations import OWNER, Caller, Kind, Operation, operation
from omniscio_tui.core.routes import route_of

_FILLER = frozenset(
    "a about an and are at be by can do for from how i in is it me my of on or please that the there this to want "
    "what which with".split()
)
# What people say, beside the word that the operations use.
_ALSO_MEANS = {
    "session": "chat conversation agent",
    "sessions": "chat conversation",
    "new": "start spawn launch",
    "create": "add make new schedule",
    "delete": "remove",
    "search": "find look",
    "send": "tell reply",
    "set": "switch turn",
    "settings": "preference option configure",
    "theme": "dark light colour color",
    "keys": "shortcut hotkey keybinding",
    "cron": "schedule daily weekly hourly every recurring",
    "usage": "spend spent money bill",
    "highlight": "point tour spotlight",
}


class Capability(Struct):
    name: str
    summary: str
    kind: str  # a "change" waits for the owner's approval
    route: str  # on the control API; empty if it is not served there
    input_schema: dict[str, Any]


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def _with_synonyms(text: str) -> str:
    words = _words(text)
    return " ".join(words + [_ALSO_MEANS[word] for word in set(words) & _ALSO_MEANS.keys()])


class Capabilities(Feature):
    @operation("capabilities.search", Kind.READ, route="GET /capabilities/search")
    async def search(
        self,
        q: Annotated[str, Meta(max_length=500)] = "",
        limit: Annotated[int, Meta(ge=1, le=200)] = 8,
        caller: Caller = OWNER,
    ) -> list[Capability]:
        """Find the operations that you may call from plain words, best first, each with its input's schema."""
        allowed = [each for each in self.core.registry.offered() if caller.is_owner or caller.agent in each.agents]
        words = [word for word in _words(q) if word not in _FILLER]
        found = self._rank(allowed, words) if words else sorted(allowed, key=lambda each: each.name)
        return [
            Capability(
                each.name,
                each.summary,
                each.kind.value,
                str(route_of(each)) if "outside" in each.agents else "",
                each.input_schema,
            )
            for each in found[:limit]
        ]

    def _rank(self, operations: list[Operation], words: list[str]) -> list[Operation]:
        settings = " ".join(name for name, traits in self.core.settings.traits.items() if traits.proposable)
        texts = [
            (
                number,
                _with_synonyms(each.name),
                each.summary,
                _with_synonyms(settings) if each.name == "settings.set" else " ".join(each.input.__struct_fields__),
            )
            for number, each in enumerate(operations)
            if each.name != "capabilities.search"
        ]
        # SQLite does the stemming and the ranking. For a few hundred lines, an index is not worth keeping.
        with closing(sqlite3.connect(":memory:")) as index:
            index.execute("CREATE VIRTUAL TABLE texts USING fts5(name, summary, inputs, tokenize = porter)")
            index.executemany("INSERT INTO texts (rowid, name, summary, inputs) VALUES (?, ?, ?, ?)", texts)
            query = " OR ".join(f'"{word}"' for word in words)
            ranked = index.execute("SELECT rowid FROM texts(?) ORDER BY bm25(texts, 3, 1, 1)", [query])
            return [operations[number] for (number,) in ranked]
