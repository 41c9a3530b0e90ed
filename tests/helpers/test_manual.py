"""Searching the manual, and reading it in the app."""

import re
import tomllib
from pathlib import Path

import pytest

from omniscio_tui.features.helpers.library import Library
from omniscio_tui.features.helpers.manual import Manual
from omniscio_tui.features.helpers.meaning import Closeness
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.home import shipped
from tests.support.search import meaning, model_hub  # noqa: F401
from tests.support.service import PATIENCE

PAGE = """# Leeks

Growing leeks in a
small garden.

## Sowing

- Sow in March,
  under glass.
- See [onions](onions.md).

```sh
# not a heading
sow
```
"""
TABLE = "| Kind | Months |\n|---|---|\n| Red | 3 |"


@pytest.fixture
def small_manual(tmp_path, monkeypatch):
    (pages := tmp_path / "pages").mkdir()
    (pages / "leeks.md").write_text(PAGE.replace("\n", "\r\n"), encoding="utf-8-sig")
    (pages / "onions.md").write_text(f"# Onions\n\nKeeping onions dry.\n\n## Storing\n\nPlait them.\n\n{TABLE}\n")
    (pages / "questions").mkdir()
    (pages / "questions/leeks.txt").write_text(
        "Is it an allium\n\n## Sowing\nStart vegetables from seed in my garden\n"
    )
    (pages / "questions/onions.txt").write_text("## Storing\nMine went soft\n")
    monkeypatch.setattr("omniscio_tui.features.helpers.library.shipped", lambda name: pages)
    return pages


def test_a_passage_is_one_section_with_its_lines_rejoined(small_manual):
    (passage,) = Manual(small_manual).search("When do I sow?", 3, {})
    assert (passage.title, passage.heading) == ("Leeks", "Sowing")
    assert passage.text == (
        "- Sow in March, under glass.\n- See [onions](omniscio://manual/onions.md).\n\n```sh\n# not a heading\nsow\n```"
    )
    assert Manual(small_manual).search("plait", 1, {})[0].text == f"Plait them.\n\n{TABLE}"


def test_a_bare_topic_gets_the_opening_and_another_subject_nothing(small_manual):
    manual = Manual(small_manual)
    (passage,) = manual.search("What are leeks?", 3, {})
    assert (passage.title, passage.heading) == ("Leeks", "")
    assert passage.text.startswith("Growing leeks in a small garden.\n\n- Sow in March")
    assert manual.search("Which is the tallest glass tower in France today?", 3, {}) == []


async def test_odd_searches_and_names_are_harmless(service):
    for words in ("", '"', "NEAR( AND * -", "日本語", "\0"):
        assert await service.call("library.search", q=words) == await service.call("library.search", q=words.lower())
    with pytest.raises(OmniscioError, match="no page named"):
        await service.call("library.read", id="../pyproject.toml")


async def test_the_page_searches_the_text_and_follows_links(camera, small_manual, open_screen):
    screen = await open_screen("manual")
    await screen.sees("Sow in March")
    await camera(screen, "manual")
    await screen.click("onions")
    await screen.sees("Plait them.")
    await screen.press("escape", "/")
    await screen.type("glass")
    await screen.sees("Sow in March")
    assert "Onions" not in screen.text_of("#manual-list")


@pytest.mark.parametrize(
    ("question", "place"),
    [("alliums", ("Leeks", "")), ("Can I buy seeds?", ("Leeks", "Sowing")), ("vegtables", ("Leeks", "Sowing"))],
)
def test_a_section_is_found_by_its_sample_questions_even_with_a_typo(small_manual, question, place):
    assert [(each.title, each.heading) for each in Manual(small_manual).search(question, 3, {})] == [place]


@pytest.fixture(scope="module")
def manual():
    return Manual(shipped("library"))


def test_each_page_that_explains_has_sample_questions_under_its_own_headings(manual):
    with_questions = {path.with_suffix(".md").name for path in shipped("library").glob("questions/*")}
    assert with_questions == {name for name in manual.pages if not name.startswith(("reference-", "feature-"))}
    for name, page in manual.pages.items():
        assert page.questions_under.keys() <= page.sections.keys(), name
        assert len(page.sections) > len(re.findall("^## .*\n\n[^#]", page.text, re.MULTILINE)), "a heading repeats"


def test_a_question_of_fillers_alone_gets_the_section_that_has_it_as_a_sample(manual):
    assert manual.search("What is this thing?", 1, {})[0].heading == "What Omniscio is"


def test_other_subjects_are_not_in_the_library_and_any_word_of_a_page_is(manual):
    for question in ("What is the capital of France?", "How do I cook rice?", "Is there a Jira integration?"):
        assert manual.search(question, 3, {}) == []
    assert [each.page for each in manual.search("renumbers", 3, {})] == ["email.md"]


async def first_page(service, question, **more):
    return [passage.page for passage in await service.call("library.search", q=question, limit=1, **more)]


@pytest.fixture
def patient(monkeypatch):
    monkeypatch.setattr(Closeness, "patience", PATIENCE)


@pytest.mark.usefixtures("patient", "small_manual")
async def test_keywords_answer_while_the_model_is_fetched_and_meaning_afterwards(model_hub, service):  # noqa: F811
    assert await first_page(service, "When do I sow?") == ["leeks.md"]
    assert await first_page(service, "Which veggies can I plant in my allotment?") == []
    model_hub.answering.set()
    await service.core.use(Library).closeness.reading
    assert await first_page(service, "Which veggies can I plant in my allotment?") == ["leeks.md"]
    assert await first_page(service, "Who won the chess championship?") == []


async def share_right(service, table, *, by_meaning):
    by_page = tomllib.loads((Path(__file__).parent / "questions" / f"{table}.toml").read_text())
    asked = {question for questions in by_page.values() for question in questions}
    firsts = {question: await first_page(service, question, by_meaning=by_meaning) for question in asked}
    right = sum(question in by_page.get(Path(page).stem, ()) for question in asked for page in firsts[question])
    print(f"{table}, {by_meaning=}: {right} of {len(asked)}")
    return right / len(asked)


@pytest.mark.parametrize(("table", "least"), [("tuning", 0.9), ("held_out", 0.9), ("blind", 0.85)])
async def test_a_newcomers_question_gets_the_right_page_first_by_keywords(service, table, least):
    assert await share_right(service, table, by_meaning=False) >= least


@pytest.mark.usefixtures("patient", "meaning")
async def test_a_newcomers_question_gets_the_right_page_first_by_meaning_too(service):
    await first_page(service, "Hello")
    await service.core.use(Library).closeness.reading
    assert await share_right(service, "blind", by_meaning=True) >= 0.85
