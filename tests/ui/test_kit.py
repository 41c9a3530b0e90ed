"""The parts that pages and dialogs are built from."""

import asyncio
import os
from datetime import UTC, datetime
from unittest.mock import patch

import pytest

from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.ui.kit import times
from omniscio_tui.ui.kit.cells import Column, lay_out
from omniscio_tui.ui.kit.drafts import Draft
from omniscio_tui.ui.kit.form import Field, form
from omniscio_tui.ui.kit.page import ListPage, Reading
from omniscio_tui.ui.kit.panel import Panel
from omniscio_tui.ui.kit.picker import matching
from omniscio_tui.ui.kit.prose import prose
from omniscio_tui.ui.kit.rows import Row, RowList, heading
from tests.support.service import PATIENCE


async def test_a_form_keeps_what_was_typed_until_saving_works(camera, screen):
    async def save(values):
        if values["name"] == "taken":
            raise OmniscioError("That [/] name is in use.")

    fields = [
        Field("name", "Name", required=True, placeholder="[b] a name"),
        Field("key", "Key", "secret", help="Never shown again"),
        Field("often", "How often", "choice", choices={"day": "Daily", "week": "Weekly"}),
        Field("on", "Switched on", "toggle", True),
        Field("prompt", "Prompt", "lines"),
    ]
    answer = asyncio.create_task(form(screen.app, "New [/] job", fields, save))
    await screen.sees("New [/] job", "[b] a name")
    await screen.press("ctrl+s")
    await screen.sees("Name is needed.")
    screen.send(
        *"takex", "backspace", "n", "enter", *"hunter2", "enter", "right", "tab", "space", "tab", *"a", "enter", *"b"
    )
    await screen.press("ctrl+s")
    await screen.sees("That [/] name is in use.")
    assert "hunter2" not in screen.text
    assert screen.app.screen.query_one("#field-key").has_class("sensitive")
    await camera(screen, "form")
    await screen.click("taken")
    await screen.press("end", "2", "ctrl+s")
    assert await answer == {"name": "taken2", "key": "hunter2", "often": "week", "on": False, "prompt": "a\nb"}


async def test_a_long_first_value_shows_its_end_where_the_cursor_is(screen):
    answer = asyncio.create_task(form(screen.app, "Export", [Field("path", "File", value="/far" * 40 + "/plan.json")]))
    await screen.sees("/plan.json")
    await screen.resize(50, 24)
    await screen.sees("/plan.json")
    answer.cancel()


async def test_escape_asks_before_it_drops_a_long_text(screen):
    answer = asyncio.create_task(form(screen.app, "Letter", [Field("text", "Text", "lines")]))
    await screen.sees("Letter")
    await screen.type("Dear all")
    await screen.press("escape")
    await screen.sees("Discard it?")
    await screen.press("escape")
    await screen.sees("Dear all")
    await screen.press("escape", "y")
    assert await answer is None


async def test_a_long_text_outlives_its_screen_until_it_is_saved_or_discarded(service, open_screen):
    fields = [Field("to", "To"), Field("key", "Key", "secret"), Field("text", "Text", "lines")]

    async def write(screen, title="Letter"):
        answer = asyncio.create_task(form(screen.app, title, fields))
        await screen.sees(title)
        return answer

    first, keeper = await open_screen(), Draft.keep
    abandoned = await write(first)
    kept = asyncio.Event()
    with patch.object(Draft, "keep", lambda *given: (keeper(*given), kept.set())):
        first.send(*"Sam", "tab", *"hunter2", "tab", *"Dear all")
        await first.sees("Dear all")
        kept.clear()
        first.send("!")
        await asyncio.wait_for(kept.wait(), PATIENCE)

    second = await open_screen()  # the first has had no chance to tidy up, as after a kill
    other = await write(second, "Another")
    assert "Dear all" not in second.text
    await second.press("escape")
    answer = await write(second)
    await second.sees("what you were writing", "Dear all")
    await second.press("tab", "tab", "end", "?")
    await second.close()
    [draft] = service.home.form_drafts.glob("*.json")
    assert [path.stat().st_mode & 0o077 for path in (draft, draft.parent)] == [0, 0]
    assert "hunter2" not in draft.read_text()

    third = await open_screen()
    saved = await write(third)
    await third.press("ctrl+s")
    assert await saved == {"to": "Sam", "key": "", "text": "Dear all!?"}
    last = await write(third)
    assert "Dear all" not in third.text
    for task in (abandoned, other, answer, last):
        task.cancel()


async def test_a_draft_that_nobody_came_back_to_goes_after_thirty_days(service, clock):
    (folder := service.home.form_drafts).mkdir()
    for days in (29, 31):
        (draft := folder / f"{days}.json").write_text("{}")
        os.utime(draft, (clock.now() - days * 86_400,) * 2)
    await service.restart()
    assert [path.name for path in folder.iterdir()] == ["29.json"]


class Numbers(ListPage):
    filterable = True

    def __init__(self):
        super().__init__("numbers")
        self.answer, self.made = asyncio.get_running_loop().create_future(), []

    async def fetch(self):
        return await self.answer

    def row(self, item):
        self.made.append(item)
        return Row(str(item), [f"row {item}"], item)


async def test_a_page_says_that_it_is_loading_and_makes_only_the_rows_in_view(screen):
    await screen.app.frame.show(page := Numbers())
    assert not page.list.empty  # a quick answer comes with no flicker
    await screen.sees("Loading…")
    page.answer.set_result(list(range(10_000)))
    await screen.sees("row 30")
    await screen.press("end")
    page.redraw()
    await screen.sees("row 9999")
    assert len(page.made) < 200
    await screen.type("/4321")
    assert (page.current, page.list.lit) == (4321, True)
    await screen.press("escape")
    assert (page.current, page.list.lit) == (4321, False)


async def test_a_page_that_cannot_load_says_why(screen):
    await screen.app.frame.show(page := Numbers())
    page.answer.set_exception(OmniscioError("The folder is gone."))
    await screen.until(lambda: "✗ The folder is gone." in screen.text_of(page.list))


@pytest.mark.parametrize(
    ("markdown", "words"),
    [
        ("## Beds It says **which `beds`** need *water*.", "Beds It says which beds need water."),
        ("See [the plan](http://h/a) ```python x = 1 ```", "See the plan x = 1"),
        ("| File | Job | |---|---| | a | b |", "| File | Job | a | b |"),
        ("`**kwargs` and `# 1`", "**kwargs and # 1"),
        *((same, same) for same in ("2 * 3 * 4 and a*b*c", "src/**/*.py or *.md", "__init__ in C# #12", "f(*a, **b)")),
    ],
)
def test_markdown_reads_as_plain_words_in_a_row(markdown, words):
    assert prose(markdown) == words


async def test_a_toast_leaves_a_panel_uncovered(open_screen, extend):
    screen = await open_screen(size=(80, 24))
    screen.app.toast("Before the panel")
    extend("panels.side", build=lambda app: Panel("Side", Reading("Its first line")))
    panel = await screen.app.frame.open_panel("side")
    for text in ("Before the panel", "After the panel"):
        await screen.sees(text, "Its first line")
        assert screen.place_of(text)[1] >= panel.region.bottom
        screen.app.toast("After the panel")


async def test_a_toast_offers_its_undo_once_also_from_a_composer(open_screen):
    screen, undone = await open_screen(), []
    await screen.press("ctrl+n")
    await screen.type("a draft")
    screen.app.toast("Deleted it.", undo=lambda: undone.append(True))
    await screen.sees("Deleted it. alt+u Undo")
    await screen.press("alt+u", "alt+u")
    assert undone == [True]
    await screen.sees_no("Deleted it.")


async def test_a_long_list_keeps_its_cursor_on_a_row_and_skips_headings(screen):
    rows = [heading("Numbers"), *(Row(str(n), [f"row {n}"], n) for n in range(10_000))]
    listing = RowList(marks=True)
    await screen.app.frame.show(listing)
    listing.show(rows)
    await screen.press("up", "end", "up")
    assert listing.value == 9998
    assert "row 9999" in screen.text
    listing.show([Row("new", ["new"], -1), *rows])
    assert listing.value == 9998
    await screen.click("row 9990", button=3)
    await screen.submit("mark")
    assert listing.targets == [9990]


def test_cells_are_cut_on_whole_characters():
    def line(text, width):
        return "".join(piece[0] for piece in lay_out([text, "9"], [Column(), Column(width=None)], width))

    assert line("日本語", 8) == "日本語 9"
    assert line("日本語", 6) == "日 … 9"
    assert line("a👍🏽bcd", 6) == "a👍🏽… 9"
    assert line("a\nb", 6) == "a b  9"


def test_whole_words_match_before_scattered_letters():
    rows = [Row(name, [name], name) for name in ("Interrupt next box", "Main box", "Inbox", "Quit")]
    assert [row.key for row in matching(rows, "inbox")] == ["Inbox", "Main box", "Interrupt next box"]


def test_times_are_in_the_chosen_zone(monkeypatch):
    now = datetime(2030, 3, 4, 2, 30, tzinfo=UTC).timestamp()
    monkeypatch.setattr(times, "now", lambda: now)
    ages = (0, 1, 30, 400)
    shown = [times.short_time(now - days * 86400, "America/New_York") for days in ages]
    assert shown == ["21:30", "Sat 21:30", "1 Feb", "27 Jan 2029"]
    assert times.full_time(now, "Asia/Tokyo") == "Mon 4 Mar 2030, 11:30 JST"
