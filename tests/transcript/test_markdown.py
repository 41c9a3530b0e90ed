"""Markdown layout, without a screen."""

import random

import pytest
from rich.cells import cell_len

from omniscio_tui.ui.transcript import highlight, table
from omniscio_tui.ui.transcript.cells import character_at, shorten
from omniscio_tui.ui.transcript.inline import parser
from omniscio_tui.ui.transcript.markdown import Markdown
from omniscio_tui.ui.transcript.rows import Sheet, text_of, wrap

CHARACTERS = ["日", "🇯🇵", "👍🏽", "e\u0301", "👩\u200d💻", "❤\ufe0f"]
LONG_CODE = "".join(f"x{n} = {n}\n" + "\n" * (n % 9 == 0) for n in range(90))
PIECES = [
    "# Title\n",
    "Setext\n===\n",
    "plain words that go on for long enough to wrap around the edge",
    "**bold** and *it* and `code`",
    "[a link](https://example.com/x)",
    "- item\n",
    "  - nested\n",
    "1. first\n",
    "- [x] done\n",
    "-\n",
    "- a\n- b\n\n- c\n- d | e\n",
    "0. a\n7. b\n7. c\n   more\n7. d\n",
    "| a | b |\n|-|-|\n| 1 | 2 |\n| 3 | four |\n| 5 |\n",
    "| 1 | 2 | 3 |\n",
    "> quoted\n",
    "> - both\n",
    ">\n> 3. more\n>    - deep\n>    - er\n>\n>    text\n",
    "- - a\n  - b\n    7) c\n\n    7) d\n  - e\n",
    "> 日本語 | words and words\n" * 6,
    "    indented\n",
    "---\n",
    "a | b\n",
    "--|--\n",
    "--|--x\n",
    "| a | b |\n|:-:|--:|\n| 1 | 日本語 |\n",
    "```python\n",
    "```\n",
    "~~~\n",
    '"""\n',
    LONG_CODE,
    f"```python\n{LONG_CODE}```\n",
    "- step\n  ```sh\n" + "".join(f"  {line}\n" for line in LONG_CODE.splitlines()),
    "> ```\n" + "".join(f"> {line}\n" for line in LONG_CODE.splitlines()),
    "\x1b[31m",
    "\x1b]0;title\x07",
    "\r\n",
    "\t",
    "&amp;",
    "".join(CHARACTERS),
    *["\n", "\n\n"] * 4,
]


def rows_of(runs):
    return list(Sheet(runs).rows_from(0))


def laid_out(source, width=40, **options):
    return rows_of(Markdown(width, **options).runs(source))


def lines(source, width=40, **options):
    return [(text_of(row.lead) + text_of(row.body)).rstrip() for row in laid_out(source, width, **options)]


def looks(source, **options):
    return {span.text: set(span.look.split()) for row in laid_out(source, **options) for span in row.body}


@pytest.fixture
def parsed(monkeypatch):
    """The length of each text that the block parser is given."""
    lengths, parse = [], parser().block.parse
    monkeypatch.setattr(parser().block, "parse", lambda text, *rest: (lengths.append(len(text)), parse(text, *rest)))
    return lengths


@pytest.mark.parametrize("seed", range(6))
def test_the_result_is_the_same_wherever_the_deltas_are_split(seed):
    highlight.load(["python", "sh"])
    chance = random.Random(seed)
    for _ in range(25):
        source = "".join(chance.choices(PIECES, k=chance.randint(2, 14)))
        stream, length = Markdown(40), 0
        while length < len(source):
            length += chance.choice([1, 1, 2, 3, 5, 17, 160])
            runs = stream.runs(source[:length])
        rows = rows_of(runs)
        assert rows == laid_out(source), source
        assert len(rows) == Sheet(runs).height
        assert all(cell_len((text_of(row.lead) + text_of(row.body)).rstrip(" ")) <= 40 for row in rows)


def test_text_that_is_rewritten_is_laid_out_afresh():
    stream = Markdown(40)
    stream.runs("one\n\ntwo\n\nthree\n\nfour\n\n")
    assert rows_of(stream.runs("one\n\n# other")) == laid_out("one\n\n# other")


@pytest.mark.parametrize(
    ("opening", "line"),
    [
        ("```python\n", "x = 1\n"),
        ("1. Do\n   ```\n", "   x = 1\n"),
        ("", "A paragraph.\n\n"),
        ("", "- An item\n"),
        ("", "1. Spaced\n\n"),
        ("a|b\n-|-\n", "1|2\n"),
        ("1. Outer\n   - Inner\n", "     - An item\n"),
        ("", "> A paragraph.\n>\n"),
        ("> - Quoted\n", ">   - An item\n"),
    ],
)
def test_a_delta_parses_no_more_at_the_end_of_a_long_reply_than_at_its_start(parsed, opening, line):
    stream = Markdown(80)
    for count in range(0, 5001, 5):
        runs = stream.runs(opening + line * count)
    assert Sheet(runs).height >= 5000
    assert max(parsed[-100:]) <= max(parsed[:100]) < 500


@pytest.mark.parametrize("mark", ["", "> ", "- > "])
def test_a_paragraph_too_long_to_format_is_not_parsed_again(parsed, mark):
    source = mark + "".join(f"line {n} of a dump\n{mark.replace('-', ' ')}" for n in range(3000)) + "end\n\n*after*"
    stream = Markdown(40)
    for length in range(0, len(source) + 999, 999):
        runs = stream.runs(source[:length])
    assert max(parsed[-20:]) < 3000
    assert rows_of(runs) == laid_out(source)


def test_a_table_draws_only_the_rows_that_are_shown(monkeypatch):
    drawn = []
    monkeypatch.setattr(table, "wrap", lambda spans, width: drawn.append(spans) or wrap(spans, width))
    sheet = Sheet(Markdown(80).runs("a|b\n-|-\n" + "1|2\n" * 1000 + "wider|2\n"))
    assert [text_of(row.body) for row in sheet.rows_from(sheet.height - 3)][:2] == ["│ 1     │ 2  │", "│ wider │ 2  │"]
    assert len(drawn) == 4


def test_lists_nest_number_and_hang():
    source = "3. three\n   - a long item that has to wrap somewhere\n     - [ ] deep\n3. four\n\n> said\n>\n> - this"
    assert lines(source, 30) == [
        "3. three",
        "   ◦ a long item that has to",
        "     wrap somewhere",
        "     □ deep",
        "4. four",
        "",
        "▎ said",
        "▎",
        "▎ • this",
    ]


def test_emphasis_and_headings_lose_their_marks():
    assert looks("## Head\n**bold *both*** ~~gone~~ `code`") == {
        "Head": {"heading"},
        "bold ": {"bold"},
        "both": {"bold", "italic"},
        " ": set(),
        "gone": {"strike"},
        "code": {"literal"},
    }


def test_bare_addresses_become_links_without_the_punctuation_around_them():
    rows = laid_out("See https://a.example/x_(y)?q=1&r=2, (omniscio://session/7) or [this](http://b.example).", 100)
    links = [span.link for span in rows[0].body if span.link]
    assert links == ["https://a.example/x_(y)?q=1&r=2", "omniscio://session/7", "http://b.example"]


def test_a_string_that_spans_two_stretches_of_code_keeps_its_colour():
    highlight.load(["python"])
    source = "```python\n" + "x = 1\n" * 30 + 'text = """\n' + "import this\n" * 10 + '"""\nimport os\n```'
    shown = looks(source)
    assert shown["import this"] == {"string"}
    assert shown["import"] == {"keyword"}


def test_a_table_aligns_and_then_wraps_its_widest_column():
    source = "| Name | N |\n|---|--:|\n| 日本語 | 1 |\n| some longer words here | 22 |"
    assert lines(source, 21) == [
        "╭──────────────┬────╮",
        "│ Name         │  N │",
        "├──────────────┼────┤",
        "│ 日本語       │  1 │",
        "├──────────────┼────┤",
        "│ some longer  │ 22 │",
        "│ words here   │    │",
        "╰──────────────┴────╯",
    ]


def test_a_table_too_wide_for_a_grid_lists_every_cell():
    source = "\n".join("|".join(cell.format(n) for n in range(30)) for cell in ("head{}", "-", "value{}"))
    assert [line for line in lines(source) if ":" in line] == [f"head{n}: value{n}" for n in range(30)]


def test_a_listed_cell_with_no_heading_has_no_label():
    source = "||b|c|\n|-|-|-|\n|" + "|".join(["wide enough"] * 3) + "|\n||x|y|"
    assert [line for line in lines(source, 20) if "─" not in line] == [
        *("wide enough", "b: wide enough", "c: wide enough"),
        *("", "b: x", "c: y"),
    ]


@pytest.mark.parametrize("character", CHARACTERS)
@pytest.mark.parametrize("width", [39, 40])
def test_wide_and_joined_characters_are_cut_whole(character, width):
    shown = lines("a" + character * 100, width)
    assert "".join(shown) == "a" + character * 100
    assert all(cell_len(line) <= width and not line.removeprefix("a").replace(character, "") for line in shown)
    assert not shorten(character * 100, width).removesuffix("…").replace(character, "")
    assert character_at(f"a{character}b", cell_len(character)) == (1, 1 + len(character))


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize(
    "source",
    [
        "&#27;[2J &#13; &#12; &#x9b; &#x202e; &#9; &Tab;",
        "<http://a/%1B[2J%0D%07%0A>",
        "[x](a&#13;b '&#13;')",
        "![\x1b](\x1b)",
    ],
)
def test_entities_and_link_targets_smuggle_in_no_control_codes(source, exact):
    spans = [span for row in laid_out(source, exact=exact) for span in row.body]
    assert spans
    assert all((span.text + span.link).isprintable() for span in spans)


@pytest.mark.parametrize(
    "source",
    [
        "<!-- hidden -->",
        "[label]: hidden",
        "[text](hidden)",
        "[text](x 'hidden')",
        "![](hidden)",
        "```sh hidden\nls\n```",
        "a|b\n-|-\n1|2|hidden",
        "> " * 40 + "hidden",
        "- " * 40 + "hidden",
        "".join("  " * depth + "- x\n" for depth in range(12)) + "\nhidden",
        "x" * 20_000 + " hidden",
    ],
    ids=lambda source: source[:16],
)
def test_a_document_leaves_out_nothing_that_markdown_would_hide(source):
    rows = laid_out(source, exact=True)
    assert "hidden" in "".join(text_of(row.body) for row in rows)
    assert all(cell_len((text_of(row.lead) + text_of(row.body)).rstrip()) <= 40 for row in rows)
