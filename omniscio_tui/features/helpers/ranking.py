"""Which of several texts, such as pages or sections, a question's words point to."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from difflib import get_close_matches

from omniscio_tui.features.helpers.vocabulary import SYNONYMS, runs, telling_words, terms

_PAIR, _RUN, _SYNONYM = 0.3, 0.2, 0.4  # what each counts for, beside a word as it was typed
_SHORT = 20  # words added to each length, so that one mention does not make a short text about that word
_CHANCE_SHARE, _CHANCE_RATE = 0.02, 0.0007  # how much of a term a text may have without being about it
_FOREIGN = 2  # a word that no text has suggests another subject, and weighs as much as this many more
_SHORTEST_TYPO, _LIKENESS = 5, 0.83

Part = tuple[Iterable[str], float]  # some lines of a text, and what they count for


class Ranking:
    def __init__(self, texts: Mapping[str, Iterable[Part]]) -> None:
        self._rates: dict[str, dict[str, float]] = defaultdict(dict)  # by term, then by text
        for name, parts in texts.items():
            for lines, worth in parts:
                counts = Counter(term for line in lines for term in (*terms(line), *runs(line)))
                length = _SHORT + sum(count for term, count in counts.items() if term.isalnum())
                for term, count in counts.items():
                    rates = self._rates[term]
                    rates[name] = rates.get(name, 0) + worth * count / length
        self._words = [term for term in self._rates if term.isalpha()]

    def scores(self, question: str) -> dict[str, float]:
        """The evidence for each text, for each word asked. A term is evidence as far as the text has most of it."""
        words = {self._respelled(word) for word in telling_words(question)}
        length = len(words) + _FOREIGN * sum(not self._knows(word) for word in words)
        worths = dict.fromkeys(terms(question), _PAIR) | dict.fromkeys(runs(question), _RUN) | dict.fromkeys(words, 1)
        scores: dict[str, float] = defaultdict(float)
        for term, worth in worths.items():
            rates = Counter(self._rates.get(term))
            for synonym in SYNONYMS.get(term, ()):
                rates.update({name: _SYNONYM * rate for name, rate in self._rates.get(synonym, {}).items()})
            by_chance = _CHANCE_SHARE * rates.total() + _CHANCE_RATE
            for name, rate in rates.items():
                scores[name] += worth * math.log1p(rate / by_chance) / (length or 1)
        return scores

    def with_every_word(self, question: str) -> set[str]:
        holders = [set(self._rates.get(word, ())) for word in telling_words(question)]
        return set.intersection(*holders) if holders else set()

    def _knows(self, word: str) -> bool:
        return word in self._rates or word in SYNONYMS

    def _respelled(self, word: str) -> str:
        if self._knows(word) or len(word) < _SHORTEST_TYPO:
            return word
        alike = [each for each in self._words if each[0] == word[0]]
        return next(iter(get_close_matches(word, alike, 1, _LIKENESS)), word)
