"""What must stay whole, and in sight, at 50 columns."""

import pytest

from omniscio_tui.model.catalog.demo import IN_DEMO
from omniscio_tui.scripted.steps import call
from omniscio_tui.ui.kit.words import BULLET, KEY, MUTED, wrapped
from tests.helpers.test_tours import lit, point

NARROW = (50, 24)


@pytest.mark.parametrize(
    ("words", "rows"),
    [
        (["Archived. ", ("ctrl+z", KEY, "app.undo"), (" Undo", MUTED, "app.undo")], ["Archived.", "ctrl+z Undo"]),
        ([BULLET, "a/path/that/is/too/long\nnext"], ["• a/path/that/is/t", "oo/long", "next"]),
    ],
)
def test_a_line_break_keeps_a_key_with_its_label_and_a_bullet_with_its_text(words, rows):
    assert wrapped(words, 18).plain.split("\n") == rows


async def test_a_chat_keeps_its_project_the_count_and_the_keys_that_matter(service, project, model, open_screen):
    labs = {"ask_about_this_page_enabled": True, "chief_of_staff_enabled": True}
    await service.call("settings.set", values=labs)
    session = await service.converse(project, "Hello")
    screen = await open_screen(session.id, NARROW)
    await screen.sees("esc Back", "est.", "F2 ✦", "F4 ⇄")
    assert f"{project.name}  " in screen.text_of("#chat-header") and "· Idle" not in screen.text
    model.script.append(call("Bash", command=f"touch {'seedlings ' * 16}&& mkdir b"))
    await screen.submit("Go on")
    await screen.sees("Allow once", "ctrl+o Answer", "● 1 needs you")

    await screen.press(*(key for digit in "1234567" for key in (digit, "ctrl+j")))
    await screen.type("The last line")
    await screen.sees("The last line")  # the card does not push it out of the window
    await screen.press("ctrl+o")
    await screen.sees("Always in this project")
    await screen.press("ctrl+l")
    assert "…" not in screen.text_of("#dialog")
    await screen.resize(120, 40)
    assert "F3 Keys" in screen.app.frame.key_bar._always.render().plain  # the footer follows behind a dialog


async def test_a_tour_follows_the_window_and_lights_a_key_that_has_no_button(service, screen):
    await service.call("settings.set", values={"agents_may_move_screen": True})
    await point(service, "sidebar", "rewind-key", "transcript")
    await lit(screen)
    await screen.resize(*NARROW)
    await screen.until(lambda: (tour := screen.app.screen).lit and "Add a project" in screen.text_of(tour.lit))
    await screen.resize(120, 40)
    await screen.until(lambda: screen.app.screen.lit and screen.app.screen.lit.bottom == 39)
    await screen.press("right")
    assert screen.text_of((await lit(screen, 1)).lit).strip("│ ") == "alt+r Rewind"
    await screen.press("right")
    shown = screen.text_of((await lit(screen, 2)).lit)
    assert "I know how everything" in shown and "Ask anything" not in shown


async def test_the_demo_still_says_how_to_leave(open_screen, monkeypatch):
    monkeypatch.setenv(IN_DEMO, "1")
    screen = await open_screen(size=NARROW)
    await screen.sees("scripted.  ctrl+q Quit")
