"""Markdown as it reads in a row's one line."""

import re

_CODE = r"```[\w+-]*|`([^`]+)`"
_STRESS = r"(?<![\w*])(\*{1,3})(?=[^\s*/.,)])([^*]*[^\s*(/])\2(?![\w*])"
_LINK = r"!?\[([^\[\]]+)\]\([^\s()]+\)"
_LAYOUT = r"(?<!\S)(?:#{1,6}|\|?(?: ?:?-{3,}:? ?\|?)+)(?!\S)|(?<=\|) \|(?!\S)"
_MARKS = re.compile("|".join((_CODE, _STRESS, _LINK, _LAYOUT)))
_LONGEST = 500  # more than a row can show


def _words_of(found: re.Match[str]) -> str:
    return found[1] or _MARKS.sub(_words_of, found[3] or found[4] or "")


def prose(markdown: str) -> str:
    """Without the marks for headings, stress, code, links and a table's rules. A lone `*` or `_` is left alone."""
    return " ".join(_MARKS.sub(_words_of, markdown[:_LONGEST]).split())
