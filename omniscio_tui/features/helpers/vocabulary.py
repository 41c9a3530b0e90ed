"""Picks out the words that say what a text is about, and knows the manual's words for a newcomer's."""

import re
from functools import lru_cache
from itertools import pairwise

_FILLER = frozenset(
    "a about am an and any anywhere are as at be been between but by can could did do does doing for from get give "
    "got had has have here how i if into is it its itself just let like little make me might my of on or our per "
    "please really should so some something that the their them then there these they thing things this those to us "
    "want was way we were what when where whether which while who why will with would you your d ll m re s t ve "
    "hows im ive pls thats theres whats wheres".split()
)
# Fillers too, but they are kept for the phrases that they complete, such as "sign in".
_PARTICLES = frozenset("in out up off over".split())
_NEGATION = re.compile(r"\b(?:(?:do|does|did|is|are|was|has|have|ca|wo|could)n['’]?t|cannot)\b")
_ENDING = re.compile(r"(?<=\w{3})(?:ations?|ically|ing|ed|ly|(?<![su])s)$")

# A newcomer's words on the left, and the manual's on the right.
_SAME = {
    "chat, conversation, thread": "session",
    "folder, directory, repo, repository": "project, folder",
    "log in, login, log on, signin": "sign in",
    "preference, option, config, configure, customise, customize": "setting",
    "shortcut, hotkey, keybinding": "key",
    "color": "colour",
    "organization": "organisation",
    "favorite": "favourite",
    "pop ups, popup": "toast, notification",
    "money, spend, spent, price, expensive": "cost",
    "stuck, frozen, hang, hung": "stalled",
    "cancel, abort, halt": "interrupt, stop",
    "remove, erase, trash, rid": "delete",
    "recover": "restore",
    "refuse, decline": "deny, reject",
    "switch, different": "change, choose",
    "disable, switch off": "turn off",
    "enable, switch on": "turn on",
    "newline": "new line",
    "email, gmail": "mail",
    "todo": "task",
    "timezone": "zone",
    "summarize": "summarise",
    "sent": "send",
    "ran": "run",
}


@lru_cache(20_000)
def _stem(word: str) -> str:
    """Enough of a word that its forms meet: "stop", "stops" and "stopping"."""
    stem = _ENDING.sub("", _ENDING.sub("", word.removesuffix("ies") + "y" if word.endswith("ies") else word))
    return re.sub(r"(?<=\w{3})(?:ate|e)$|(?<=(\w))\1$", "", stem)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", _NEGATION.sub(" not", text.casefold()))


def _stems(text: str) -> list[str]:
    return [_stem(word) for word in _words(text) if word not in _FILLER]


def telling_words(text: str) -> list[str]:
    return [stem for stem in _stems(text) if stem not in _PARTICLES]


def terms(text: str) -> list[str]:
    """Its telling words, and each pair that stand together."""
    return [*telling_words(text), *map(" ".join, pairwise(_stems(text)))]


def runs(text: str) -> list[str]:
    """Each two words in a row, fillers too: "how much" and "how many" ask for different pages."""
    return list(map("+".join, pairwise(map(_stem, _words(text)))))


def _phrases(listed: str) -> list[str]:
    return [" ".join(_stems(phrase)) for phrase in listed.split(",")]


SYNONYMS: dict[str, list[str]] = {}
for _theirs, _ours in _SAME.items():
    for _phrase in _phrases(_theirs):
        SYNONYMS.setdefault(_phrase, []).extend(_phrases(_ours))
