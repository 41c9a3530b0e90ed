"""What each kind of entry shows."""

import subprocess
import sys

import pytest
from msgspec.structs import replace

from omniscio_tui.model.chat import EntryDetail
from tests.transcript.host import chat, said, tool

DIFF = (
    "--- a/q.sql\n+++ b/q.sql\n@@ -9,3 +9,3 @@\n select 1\n--- old note\n+-- new note\n from t\n@@ -40 +40 @@\n-a\n+b\n"
)
CODES = "\x1b[2Jone\x1b]0;title\x07 two\x1b]52;c;aGk=\x07\r\x08 three"


def every_kind(text):
    return [
        said(text, "user", attachments=(text,)),
        said(text),
        said(text, "notice"),
        tool("Bash", text, input={"command": text}, output=text),
        said(text, "thinking"),
    ]


@pytest.mark.parametrize(
    ("text", "expected"), [*[(text, text) for text in ("[/]", "z [b + x", "[URL=h:80 FOO")], (CODES, "one two three")]
)
async def test_brackets_are_shown_literally_and_control_codes_are_removed(text, expected):
    async with chat(every_kind(text)) as shown:
        await shown.click("Bash")
        assert shown.text.count(expected) == 8
        assert all(line.isprintable() for line in shown.lines)


async def test_a_control_sequence_split_across_deltas_is_removed():
    async with chat([said("", state="open")]) as shown:
        for character in CODES:
            shown.view.apply(shown.service.stream(character))
            await shown.settle()
            assert all(line.isprintable() for line in shown.lines)
        assert shown.text.strip() == "▌ one two three"


async def test_the_users_words_are_literal_and_set_apart():
    async with chat([said("# not **markdown**\n  kept", "user", attachments=("plan.pdf",)), said("ok")]) as shown:
        assert shown.lines[1:4] == ["  ┃ # not **markdown**", "  ┃   kept", "  ┃ + plan.pdf"]


async def test_rows_sit_together_and_dropped_entries_take_no_room():
    entries = [
        said("Hmm, let me see", "thinking"),
        said("withdrawn", state="dropped"),
        tool("Read", "a.py", output="1\n2\n3\n"),
        tool("Bash", "make", "failed"),
        tool("Bash", "rm a", "failed", halt="denied"),
        tool("mcp__mail__list", "inbox", "open"),
        said("Overloaded", "notice", state="failed"),
    ]
    async with chat(entries) as shown:
        assert [line[2:] for line in shown.lines[:8]] == [
            "",
            "▸ Thought  Hmm, let me see",
            "▸ ✓ Read  a.py  3 lines",
            "▸ ✗ Bash  make  failed",
            "▸ − Bash  rm a  denied",
            "▸ ○ mail list  inbox",
            "",
            "✗ Overloaded",
        ]


async def test_a_long_path_keeps_its_file_name():
    path = "/日本語" * 20 + "/notes.txt"
    async with chat([tool("Read", path, input={"file_path": path})], size=(32, 5)) as shown:
        assert shown.lines[1] == "▌ ▸ ✓ Read  …/日本語/notes.txt"


async def test_a_row_expands_by_key_or_click_and_fetches_clipped_output():
    whole = tool("Bash", "ls", input={"command": "ls -l"}, output="first\nsecond")
    clipped = tool("Bash", "ls", clipped=True, output="first")
    async with chat([clipped], details={1: EntryDetail(whole, [])}) as shown:
        assert "first" not in shown.text
        await shown.act("open")
        assert "ls -l" in shown.text
        assert "second" in shown.text
        await shown.click("Bash")
        assert "first" not in shown.text


async def test_a_subagents_steps_expand_in_turn_and_keep_up():
    agent = tool("Agent", "Look around", "open", step_count=1)
    step = replace(tool("Grep", "needle", output="found here"), id=70, seq=-1)
    async with chat([agent], details={1: EntryDetail(agent, [step]), 70: EntryDetail(step, [])}) as shown:
        await shown.act("open", "next_part", "open", "copy")
        assert "│ │ found here" in shown.text
        assert shown.app.clipboard == "needle\nfound here"
        shown.service.details[1] = EntryDetail(agent, [step, replace(said("All done"), id=71, seq=-1)])
        shown.view.apply(shown.service.put(tool("Agent", "Look around", step_count=2), 0))
        await shown.settle()
        assert "2 steps" in shown.text
        assert "│ All done" in shown.text


async def test_a_clipped_message_is_completed_unasked():
    async with chat(
        [said("The start", clipped=True)], details={1: EntryDetail(said("The start and end"), [])}
    ) as shown:
        assert "The start and end" in shown.text


async def test_a_short_edit_shows_its_diff_with_line_numbers():
    async with chat([tool("Edit", "q.sql", diff=DIFF)]) as shown:
        assert [line[2:] for line in shown.lines[1:9]] == [
            "▾ ✓ Edit  q.sql  +2 −2",
            "    9   select 1",
            "   10 - -- old note",
            "   10 + -- new note",
            "   11   from t",
            "        ⋯",
            "   40 - a",
            "   40 + b",
        ]
        assert len({list(shown.strips[y])[-2].style.bgcolor for y in (2, 3, 4)}) == 3


async def test_a_long_edit_waits_to_be_expanded_and_then_starts_at_its_top():
    diff = "@@ -0,0 +1,5000 @@\n" + "".join(f"+line {n}\n" for n in range(5000))
    async with chat([said("Writing"), tool("Write", "big.py", diff=diff)]) as shown:
        assert shown.text.strip().endswith("Write  big.py  +5,000 −0")
        await shown.act("open")
        assert "Write" in shown.lines[0]
        assert "1 + line 0" in shown.lines[1]
        await shown.press("end")
        assert "5000 + line 4999" in shown.lines[-1]


async def test_plain_mode_shows_no_thinking_tool_names_or_paths():
    entries = [said("secret", "thinking"), tool("Read", "library/a.md", output="x"), tool("Edit", "q.sql", diff=DIFF)]
    async with chat(entries, plain=True) as shown:
        await shown.click("Looked")
        assert [line[2:] for line in shown.lines if line] == ["✓ Looked it up", "✓ Finished a step"]


async def test_plain_mode_says_once_what_a_run_of_like_steps_did():
    calls = [tool(f"mcp__omniscio__{name}", "") for name in ("search", "state", "job_list")]
    async with chat([*calls, tool("mcp__omniscio__call", "", "open"), said("Here")], plain=True) as shown:
        lines = [line[2:] for line in shown.lines if line]
        assert lines == ["✓ Checked with the app", "○ Checking with the app…", "Here"]


async def test_an_overlay_stands_in_for_an_entry_until_it_is_removed():
    async with chat([said("jargon")]) as shown:
        shown.view.overlay(0, "**simple**")
        await shown.act("copy")
        assert "shown in place of the original" in shown.text
        assert "simple" in shown.text
        assert "jargon" not in shown.text
        assert shown.app.clipboard == "**simple**"
        shown.view.overlay(0, None)
        await shown.settle()
        assert shown.text.strip() == "▌ jargon"


@pytest.mark.parametrize("theme", ["textual-light", "ansi-dark"])
async def test_code_gets_its_colours_after_the_first_paint_and_follows_the_theme(theme):
    async with chat([said('```ruby\ndef a; "b"; end\n```')]) as shown:

        def colours():
            return {segment.text: segment.style.color for segment in shown.strips[2]}

        before = colours()
        assert len({before["def"], before["a"], before["b"]}) == 3
        shown.app.theme = theme
        await shown.settle()
        assert colours() != before


def test_the_parser_and_the_highlighter_are_not_imported_until_needed():
    code = "import sys, omniscio_tui.ui.transcript.document; print({'markdown_it', 'pygments'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
