"""Spotlights and tours, on the real screen."""

import re

import pytest
from rich.cells import cell_len

from omniscio_tui.model.catalog import ACTIONS, FEATURES, PAGES, TARGETS, VIEWS
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.home import shipped
from omniscio_tui.model.tours import TOURS
from omniscio_tui.scripted.steps import say
from omniscio_tui.ui.commands import tours
from omniscio_tui.ui.tour.spotlight import Spotlight
from tests.support.command import OMNISCIO
from tests.support.control import api_client
from tests.support.helpers import results, tool
from tests.support.screen import SIZES
from tests.support.service import OUTSIDER
from tests.support.terminal import Terminal

LONGEST = ("The longest text that a step may have goes on and on. " * 8)[:396] + " END"


@pytest.fixture(autouse=True)
def no_pause(monkeypatch):
    monkeypatch.setattr(tours, "PAUSE_SECONDS", 0)


async def lit(screen, index=0):
    """Wait until this stop is lit, with the whole tooltip in the window and clear of it."""

    def shown():
        tour = screen.app.screen
        if not (isinstance(tour, Spotlight) and tour.index == index and tour.lit and not tour._travelling.locked()):
            return None
        return not tour.box.overlaps(tour.lit) and screen.app.size.region.contains_region(tour.box) and tour

    await screen.settle()
    return await screen.until(shown)


async def closed(screen):
    await screen.until(lambda: screen.app.screen is screen.app.frame)


async def point(service, *targets, text="Here"):
    await service.call_as(OUTSIDER, "ui.highlight", steps=[{"target": each, "text": text} for each in targets])


@pytest.mark.parametrize("size", SIZES)
async def test_every_listed_target_can_be_reached_and_lit(service, open_screen, size):
    used = {each.feature for each in (*TARGETS.values(), *PAGES.values(), *VIEWS.values())} - {""}
    switches = {FEATURES[id].setting: True for id in used if not service.core.is_on(id)}
    await service.call("settings.set", values={"agents_may_move_screen": True} | switches)
    screen = await open_screen(size=size)
    ids = [element.id for element in (await service.call("ui.snapshot")).elements]
    assert {*TARGETS, "setting-theme"} <= set(ids)
    for start in range(0, len(ids), 20):
        await point(service, *(some := ids[start : start + 20]), text=LONGEST)
        for index, id in enumerate(some):
            print(id)  # names the target that fails
            await lit(screen, index)
            assert all(words in screen.text for words in ("END", "esc Close")), screen.text
            await screen.press("right")
        await closed(screen)


def test_built_in_tours_name_only_what_exists():
    steps = [step for tour in TOURS.values() for step in tour.steps]
    assert {step.target for step in steps if not step.target.startswith("setting-")} <= TARGETS.keys()
    assert {action for step in steps for action in re.findall(r"\{(.*?)\}", step.text)} <= ACTIONS.keys()
    assert [page for tour in TOURS.values() for page in tour.pages if not (shipped("library") / page).exists()] == []


@pytest.mark.parametrize("tour", TOURS.values(), ids=TOURS)
async def test_a_built_in_tour_starts_from_the_palette_with_no_model(signed_out, service, screen, model, tour):
    await screen.command(tour.title)
    for index, step in enumerate(tour.steps):
        await lit(screen, index)
        assert all(words in screen.text for words in (step.title, f"{index + 1} of {len(tour.steps)}"))
        await screen.press("enter")
    await closed(screen)
    assert (screen.app.frame.page_id, model.requests) == ("inbox", [])


async def test_how_it_looks(camera, service, project, clock, screen):
    for prompt in ("Weed the 日本語 beds 🇯🇵", "Order seeds"):
        clock.advance(60)
        await service.converse(project, prompt)
    await screen.press("f1")
    await service.call("ui.highlight", tour="first_run")
    for index, name in enumerate(("sidebar", "count", "inbox", "composer")):
        await lit(screen, index)
        assert {cell_len(strip.text) for strip in screen.app.screen._compositor.render_strips()} == {120}
        await camera(screen, f"tour-{name}", of=screen.app.frame.view.work)
        await screen.press("right")


async def test_the_model_gives_a_tour_and_the_draft_and_focus_come_back(service, model, open_screen):
    await service.call("settings.set", values={"agents_may_move_screen": True})
    steps = [{"target": "payer", "text": "z [b + x [/] \x1b[2J"}, {"target": "setting-theme", "text": "Colours"}]
    model.script.extend([tool("ui_snapshot"), tool("ui_highlight", steps=steps), say("There you are.")])
    screen = await open_screen("ask")
    chat = screen.app.current_chat
    screen.send(*"Show me", "enter", *"half a thought")
    tour = await lit(screen)
    await screen.sees("Ask Omniscio", "z [b + x [/]", "1 of 2", "There you")
    assert ("setting-theme" in results(model)[0], "API key" in screen.text_of(tour.lit)) == (True, True)

    await screen.click("Next")
    await lit(screen, 1)
    assert "Theme" in screen.text_of(tour.lit)
    await screen.resize(80, 24)
    await lit(screen, 1)
    assert "Theme" in screen.text_of(tour.lit)
    await screen.click("Theme")
    await screen.press("x", "ctrl+t", "escape")
    await closed(screen)
    assert (screen.app.focused, chat.draft, screen.app.frame.page) == (chat.composer, "half a thought", chat)
    assert service.core.settings.values()["theme"] == "dark"


async def test_an_agent_offers_go_there_unless_it_may_move_the_screen(camera, service, open_screen):
    screen = await open_screen("manual")
    await point(service, "setting-time_zone", text="Your zone is set here.")
    await screen.sees("Go there")
    assert screen.app.frame.page_id == "manual"
    await camera(screen, "go-there", of="#tour-tip")
    await screen.press("enter")
    assert "Time zone" in screen.text_of((await lit(screen)).lit)
    await camera(screen, "setting", of="#tour-tip")
    await screen.press("s")
    await closed(screen)
    assert (screen.app.frame.page_id, len(screen.app.frame.body.children)) == ("settings", 1)


async def test_the_footer_follows_a_tour_from_page_to_page(service, open_screen):
    screen = await open_screen("ask")
    await service.call("ui.highlight", steps=[{"target": "key-bar"}, {"target": "cron-list"}, {"target": "key-bar"}])
    assert "enter Send" in screen.text_of((await lit(screen)).lit)
    await screen.press("right")
    await lit(screen, 1)
    await screen.press("right")
    footer = screen.text_of((await lit(screen, 2)).lit)
    assert "n New" in footer and "enter Send" not in footer


async def test_it_dims_all_but_the_target_and_a_new_tour_replaces_the_last(service, screen):
    def looks():
        return [screen.app.screen.get_style_at(*screen.place_of(words)).color for words in ("Pinned", "API key")]

    sidebar, payer = looks()
    await point(service, "sidebar")
    await lit(screen)
    assert [before == now for before, now in zip((sidebar, payer), looks(), strict=True)] == [True, False]
    await point(service, "payer", text="Second")
    await screen.sees("Second")
    await screen.press("escape")
    await closed(screen)


async def test_a_narrow_window_shows_its_sidebar_for_the_tour(service, open_screen):
    screen = await open_screen(size=(50, 24))
    await service.call("ui.highlight", target="sidebar")
    assert "Pinned" in screen.text_of((await lit(screen)).lit)


async def test_what_cannot_be_shown_is_refused_with_the_reason(service):
    with pytest.raises(OmniscioError, match="nearest ids are: sidebar"):
        await point(service, "sidbar")
    with pytest.raises(OmniscioError, match="No screen is attached"):
        await point(service, "sidebar")
    with pytest.raises(OmniscioError, match="up to 400 characters"):
        await point(service, "sidebar", text="x" * 401)
    with pytest.raises(OmniscioError, match="Give one of"):
        await point(service)
    await service.call("settings.set", values={"ask_omniscio_enabled": False})
    assert "composer" not in [element.id for element in (await service.call("ui.snapshot")).elements]


async def test_an_answer_with_no_model_links_to_its_page_and_its_tour(signed_out, service, open_screen):
    screen = await open_screen("ask", (120, 70))  # a long answer is shown from its start
    await screen.submit("How do I answer what needs me?")
    await screen.sees("See it on screen", "Ask Omniscio · No model", "No model wrote this answer")
    assert "omniscio://" not in screen.text
    await screen.click("Answering what needs you")
    await lit(screen)
    await screen.press("escape")
    await screen.click("Read all of")
    await screen.until(lambda: screen.app.frame.page_id == "manual")


async def test_it_is_legible_in_the_light_theme_and_without_colour(camera, service, environment, open_screen):
    await service.call("settings.set", values={"theme": "light"})
    screen = await open_screen()
    await service.call("ui.highlight", target="payer", text="Who pays. {app.palette} finds “Sign in”.")
    await lit(screen)
    await camera(screen, "light", of="#tour-tip")
    await screen.close()

    environment["NO_COLOR"] = "1"
    screen = await open_screen()
    await service.call("ui.highlight", target="payer")
    tour = await lit(screen)
    shown, shaded = (tour.get_style_at(*screen.place_of(words)).bgcolor.triplet for words in ("API key", "Nothing"))
    assert shaded.red == shaded.blue < 0.7 * shown.red
    assert re.search("│ ?API key …0000│", screen.text)


async def test_an_outside_agent_points_over_http(service, screen):
    async with api_client(service.home) as api:
        elements = (await api.get("/ui/snapshot")).json()["elements"]
        assert {"id": "needs-you", "label": TARGETS["needs-you"].label} in elements
        refused = await api.post("/ui/highlight", json={"steps": [{"target": "theme", "text": "Here"}]})
        assert (refused.status_code, "setting-theme" in refused.text) == (400, True)
        shown = await api.post("/ui/highlight", json={"steps": [{"target": "needs-you", "text": "Here"}]})
        assert (shown.status_code, shown.json()) == (200, {"steps": 1, "status": "shown"})
    assert "Nothing needs you" in screen.text_of((await lit(screen)).lit)


def test_a_newcomer_with_no_account_takes_the_tour_in_a_real_terminal(signed_out, omniscio, environment, folder):
    with Terminal(OMNISCIO, dict(environment), size=(80, 24), cwd=folder) as terminal:
        terminal.wait_for("Not signed in")
        terminal.press("f1")
        terminal.send("half a thought")
        terminal.press("ctrl+p")
        terminal.submit("first look")
        for number in range(1, 8):
            terminal.wait_for(f"{number} of 7")
            terminal.press("right")
        terminal.wait_for(lambda shown: "of 7" not in shown and "half a thought" in shown)
        terminal.send(" more")
        terminal.wait_for("half a thought more")


async def test_a_tour_takes_no_keys_from_someone_who_is_typing(service, open_screen, monkeypatch):
    monkeypatch.setattr(tours, "PAUSE_SECONDS", 3600)
    screen = await open_screen("ask")
    await screen.type("half a")
    await point(service, "sidebar")
    await screen.app.link.call("payer")  # answered after the signal has arrived
    await screen.type(" thought")
    assert (screen.app.screen, screen.app.current_chat.draft) == (screen.app.frame, "half a thought")
