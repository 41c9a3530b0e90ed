"""The manual's pages, cut into sections, and the passages that best answer a question."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from heapq import nlargest
from itertools import islice
from pathlib import Path
from statistics import fmean

from omniscio_tui.features.helpers.ranking import Part, Ranking
from omniscio_tui.features.helpers.vocabulary import terms
from omniscio_tui.model.help import MANUAL_LINK, ManualPage, Passage

_LONGEST_PASSAGE = 2500
_BARE_OPENING = 300  # characters; an opening this short answers nothing, so the first section goes with it
_PAGE_LINK = re.compile(r"\]\((?=[\w-]+\.md)")
_STARTS_A_LINE = re.compile(r"\s*([-*]\s|\d+\.\s|[|>]|```)")
_LINK_ADDRESS = re.compile(r"\]\([^)]*\)")
_HEADINGS = 0.6  # what they count for, beside the text and the sample questions
_LIST = 0.5  # a page with no sample questions only lists things, so one that explains them goes ahead of it
_ENOUGH = 0.8  # a page that scores less is about something else
_BY_MEANING, _CLOSE_ENOUGH = 5, 0.5  # what a cosine counts for beside that score, and the least that counts by itself


def _sections(text: str) -> Iterator[tuple[str, str]]:
    """Each heading and what is under it, with wrapped lines joined again."""
    heading, in_code = "", False
    lines: list[str] = []
    for line in text.splitlines()[1:]:
        in_code ^= line.lstrip().startswith("```")
        if not in_code and re.match("#+ ", line):
            yield heading, "\n".join(lines).strip()
            heading, lines = line.lstrip("# "), []
        elif not in_code and line.strip() and lines and lines[-1].strip("` ") and not _STARTS_A_LINE.match(line):
            lines[-1] += f" {line.strip()}"
        else:
            lines.append(line)
    yield heading, "\n".join(lines).strip()


def _shortened(text: str) -> str:
    if len(text) <= _LONGEST_PASSAGE:
        return text
    kept = text[:_LONGEST_PASSAGE].rpartition("\n")[0] or text[:_LONGEST_PASSAGE]
    return kept + "\n```" * (kept.count("```") % 2) + "\n\n…"


def _sample_questions(path: Path) -> dict[str, list[str]]:
    """By the heading that answers them. Those before any heading are answered by the page's opening."""
    groups = re.split(r"^## ", "\n" + path.read_text(encoding="utf-8-sig"), flags=re.MULTILINE)
    return {heading: list(filter(None, lines)) for heading, *lines in map(str.splitlines, groups)}


class Page:
    def __init__(self, path: Path) -> None:
        self.text = path.read_text(encoding="utf-8-sig")
        self.sections = {heading: body for heading, body in _sections(self.text) if body or not heading}
        title, summary = self.text.partition("\n")[0].lstrip("# "), self.sections[""].partition("\n")[0]
        self.about = ManualPage(path.name, title, summary)
        samples = path.parent / "questions" / f"{path.stem}.txt"
        self.questions_under = _sample_questions(samples) if samples.exists() else {}
        self.questions = [question for questions in self.questions_under.values() for question in questions]

    def parts(self) -> list[Part]:
        return self._parts(self.questions, self.text, [self.about.title, self.about.summary, *self.sections])

    @staticmethod
    def _parts(questions: list[str], text: str, headings: list[str]) -> list[Part]:
        return [(questions, 1), ([_LINK_ADDRESS.sub("", text)], 1), (headings, _HEADINGS)]

    @cached_property
    def _ranking(self) -> Ranking:
        return Ranking(
            {
                heading: self._parts(self.questions_under.get(heading, []), body, [heading])
                for heading, body in self.sections.items()
            }
        )

    def _best_heading(self, question: str, cosines: Mapping[str, float]) -> str:
        if (asked := set(terms(question))) and asked <= set(terms(self.about.title)):
            return ""  # it only names the page
        scores = self._ranking.scores(question)
        return max(
            self.sections,
            key=lambda each: scores[each] + _BY_MEANING * max(_closest(self.questions_under.get(each, []), cosines)),
        )

    def passage(self, question: str, cosines: Mapping[str, float]) -> Passage:
        heading = self._best_heading(question, cosines)
        body = self.sections[heading]
        if not heading and len(body) < _BARE_OPENING:
            body = "\n\n".join(islice(self.sections.values(), 2))
        text = _PAGE_LINK.sub(f"]({MANUAL_LINK}", _shortened(body))
        return Passage(self.about.id, self.about.title, heading, text, MANUAL_LINK + self.about.id)


def _closest(questions: list[str], cosines: Mapping[str, float]) -> list[float]:
    return nlargest(2, (cosines.get(question, 0) for question in questions)) or [0]


class Manual:
    def __init__(self, folder: Path) -> None:
        self.pages = {path.name: Page(path) for path in sorted(folder.glob("*.md")) if path.name != "INDEX.md"}
        self.questions = [question for page in self.pages.values() for question in page.questions]

    @cached_property
    def _ranking(self) -> Ranking:
        return Ranking({name: page.parts() for name, page in self.pages.items()})

    def search(self, question: str, limit: int, cosines: Mapping[str, float]) -> list[Passage]:
        """`cosines` says how close in meaning the question is to each of `questions`. With none, words alone decide."""
        by_words, with_every_word = self._ranking.scores(question), self._ranking.with_every_word(question)
        scores = {}
        for name, page in self.pages.items():
            closest = _closest(page.questions, cosines)
            if name in with_every_word or by_words[name] > _ENOUGH or closest[0] > _CLOSE_ENOUGH:
                scores[page] = (by_words[name] + _BY_MEANING * fmean(closest)) * (1 if page.questions else _LIST)
        return [page.passage(question, cosines) for page in nlargest(limit, scores, scores.__getitem__)]
