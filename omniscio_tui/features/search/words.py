"""How text goes into FTS5, how a typed query is put to it, and how a match is shown."""

import re
import unicodedata
from collections.abc import Sequence

from omniscio_tui.model.text import clean, run_on

MOST_TERMS = 32
SNIPPET_CHARACTERS = 200
MARK, END_MARK = "\x02", "\x03"  # for FTS5's highlight(); `clean` keeps them out of the index
_BREAK = "\u200b"  # ends a word for the tokenizer, and is taken out again for showing
_SHORTEST_PREFIX = 2
_LEAD_CHARACTERS = 30
# Scripts that are written without spaces. Each character is indexed as a word, and a run is sought as a phrase.
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\uff66-\uff9f\U00020000-\U000323af]"
)
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_CAMEL_CASE = re.compile(r"\b(?=\w{0,80}?(?:[a-z0-9][A-Z]|[A-Z]{2}[a-z]))\w+")
_SIGNED = re.compile(r"\b([A-Za-z])(\+\+|#)(?![A-Za-z])")
_SIGNS = {"++": "plusplus", "#": "sharp"}
_TERM = re.compile(r'"([^"]+)"|(\S+)')
_MARKED = re.compile(f"{MARK}(.*?){END_MARK}", re.DOTALL)


def _spelled(sign: re.Match[str]) -> str:
    return f" {sign[1]}{_SIGNS[sign[2]]} "


def spaced(text: str) -> str:
    """Text as the index holds it."""
    text = clean(text)
    return text if text.isascii() else _UNSPACED.sub(rf"{_BREAK}\g<0>{_BREAK}", unicodedata.normalize("NFC", text))


def columns(title: str, text: str) -> tuple[str, str, str]:
    """An index row. Its last column holds the words that the tokenizer cannot see: those in `getUserName` or `c++`."""
    title, text = spaced(title), spaced(text)
    both = f"{title} {text}"
    humps = [_HUMP.sub(" ", word) for word in dict.fromkeys(_CAMEL_CASE.findall(both))]
    return title, text, " ".join([*humps, *map(_spelled, _SIGNED.finditer(both))])


def terms(query: str) -> list[str]:
    """The words of a query, and its phrases in double quotes."""
    found = ((phrase or word).strip() for phrase, word in _TERM.findall(clean(query)))
    return list(dict.fromkeys(filter(None, found)))[:MOST_TERMS]


def expression(query: str, *, unfinished: bool = False) -> str:
    """An FTS5 query for all of the terms, whatever was typed. Empty if none has a letter or digit."""
    return " AND ".join(expressions(query, unfinished=unfinished))


def expressions(query: str, *, unfinished: bool = False) -> list[str]:
    """An FTS5 query for each term that has a letter or digit.

    With `unfinished`, the last term may be the start of a word.
    """
    sought = [term for term in terms(query) if any(map(str.isalnum, term))]
    stars = [False] * len(sought)
    if sought and unfinished:
        stars[-1] = len(sought[-1]) >= _SHORTEST_PREFIX and query[-1].isalnum()
    return list(map(_any_spelling, sought, stars))


def _any_spelling(term: str, star: bool) -> str:
    sign = _SIGNED.fullmatch(term)
    spellings = dict.fromkeys([_spelled(sign)] if sign else [term, _HUMP.sub(" ", term)])
    quoted = ('"' + spaced(spelling).replace('"', '""') + '"' + "*" * star for spelling in spellings)
    return f"({' OR '.join(quoted)})"


def unmarked(highlighted: str) -> tuple[str, list[str]]:
    """The text of an index row, and the words that highlight() marked in it."""
    text = highlighted.replace(_BREAK, "")
    return text.replace(MARK, "").replace(END_MARK, ""), list(dict.fromkeys(_MARKED.findall(text)))[:MOST_TERMS]


def snippet(text: str, words: Sequence[str] = (), start: int = 0) -> str:
    """One line from `start`, or from just before the place where most of the words are."""
    start = start and len(run_on(text[:start]))
    text = run_on(text)
    if places := [found.start() for word in words if (found := re.search(re.escape(word), text, re.IGNORECASE))]:
        best = max(sorted(places), key=lambda place: sum(0 <= each - place < SNIPPET_CHARACTERS / 2 for each in places))
        start = max(best - _LEAD_CHARACTERS, 0)
        start = start and max(text.find(" ", start, best), start)
    line = "…" * bool(start) + " ".join(text[start : start + SNIPPET_CHARACTERS * 10].split())
    return line if len(line) <= SNIPPET_CHARACTERS else line[: SNIPPET_CHARACTERS - 1] + "…"
