"""The frame: the sidebar, the palette, keys, the connection and the extension points."""

import asyncio

import msgspec
import pytest
from rich.cells import cell_len

from omniscio_tui.client import launcher
from omniscio_tui.features.inbox import Notices
from omniscio_tui.model import catalog
from omniscio_tui.model.catalog.kinds import Action, FeatureInfo, Hook, Shortcut, View
from omniscio_tui.model.events import Signal, Toast
from omniscio_tui.ui import moving, sidebar, store, top_bar
from omniscio_tui.ui.kit.part import Label
from tests.support.screen import SIZES
from tests.support.search import chat
from tests.support.service import PATIENCE


async def test_the_sidebar_by_keyboard_and_mouse(camera, bare, service, clock, project, open_screen):
    await service.call("settings.set", values={"toast_notifications": False})  # a late one would take a click
    for prompt in ("Weed the beds", "Order seeds"):
        clock.advance(60)
        newest = await service.converse(project, prompt)
    screen = await open_screen(newest.id)
    await screen.sees("· Order seeds", "● Weed the beds")
    await camera(screen, "sidebar", of="#sidebar")
    await screen.press("escape", "space", "space")
    assert len(screen.app.selected.session_ids) == 2
    await screen.press("escape", "up", "left")
    assert "Weed the beds" not in screen.text
    await screen.click("▸")
    await screen.click("Weed the beds")
    await screen.until(lambda: "Weed the beds" in screen.text_of("#chat-header"))
    await screen.sees("Nothing needs you")

    await screen.command("all sessions")
    await screen.sees("Est. cost")
    await camera(screen, "sessions")
    await screen.press("/")
    await screen.type("sd?")
    assert "Nothing matches" in screen.text
    await screen.press("backspace", "enter", "enter")
    await screen.until(lambda: screen.app.selected.session_ids == [newest.id] and screen.app.current_chat)

    await screen.press("escape", "up", ".")
    await screen.sees("Remove project")
    await screen.submit("remove project")
    await screen.press("y")
    await screen.until(lambda: "garden" not in screen.text_of("#sidebar"))


async def test_more_leads_page_by_page_to_the_oldest_session(service, clock, project, open_screen):
    async with service.core.db.transaction():
        for number in range(230):
            clock.advance(60)
            await chat(service, project, f"Job {number:03}")
    screen = await open_screen()
    await screen.press("escape", "end")
    await screen.sees("more…")
    await screen.click("more…")
    await screen.sees("All sessions  garden", "Job 229")
    for oldest_so_far in ("Job 130", "Job 030", "Job 000"):
        await screen.press("end")
        assert screen.app.frame.page.current.title == oldest_so_far


async def test_the_footer_says_when_keys_are_kept_waiting(screen, monkeypatch):
    monkeypatch.setattr(moving, "SLOW_SECONDS", 0)
    async with screen.app.moving, asyncio.timeout(PATIENCE):
        while "One moment…" not in screen.text:
            await screen.app.stirred.wait()
    await screen.sees("enter Open")


async def test_the_welcome_is_not_all_clear_while_something_waits(service, project, open_screen):
    await service.converse(project, "Weed the beds")
    screen = await open_screen("ask")
    await screen.sees("1 needs you", "Ask anything")
    await service.call("settings.set", values={"ask_omniscio_enabled": False})
    await screen.sees("Where next?")


async def test_waiting_for_the_lock_where_it_could_deadlock_is_refused(screen):
    app, refusals = screen.app, []

    async def open_a_page():
        with pytest.raises(RuntimeError) as refusal:
            await app.open_page("sessions")
        refusals.append(str(refusal.value))

    app.frame.page.call_later(open_a_page)
    await screen.settle()
    async with app.moving:
        await open_a_page()
    assert "use app.attempt" in refusals[0] and "already" in refusals[1]


async def test_adding_a_project_says_what_is_wrong_with_the_folder(screen, folder):
    (folder / "shed").mkdir()
    await screen.click("+ Add a project")
    await screen.submit("/nowhere")
    assert "Which folder" in screen.text
    assert "nowhere" in screen.text_of("#dialog-hint")
    await screen.press("ctrl+u")
    await screen.submit("shed")
    await screen.sees("Trust this folder?")
    await screen.press("y")
    await screen.sees("A new session in shed")


async def test_a_narrow_window_shows_one_column_at_a_time(open_screen):
    screen = await open_screen("ask", (50, 24))
    assert "Add a project" not in screen.text
    await screen.press("escape")
    assert "Add a project" in screen.text
    assert "Ask anything" not in screen.text
    await screen.press("escape")
    await screen.sees("Welcome to Omniscio")
    await screen.click("≡")
    assert screen.app.focused.id == "sidebar"


async def test_the_whole_window_the_palette_and_key_help(camera, bare, screen):
    await screen.sees("Add this folder")
    await camera(screen, "welcome", of=None, sizes=[*SIZES, (50, 24)])
    await screen.press("ctrl+p")
    await camera(screen, "palette")
    await screen.press("escape", "?")
    await camera(screen, "keys")
    await screen.press("escape")
    await screen.command("chng thm")
    await screen.submit("light")
    await screen.until(lambda: screen.app.theme == "light")


async def test_it_draws_and_takes_typing_from_the_cache_until_the_service_is_back(bare, service, open_screen):
    first = await open_screen()
    await service.call("settings.set", values={"theme": "light", "keybindings": {"projects.new_session": ["f12"]}})
    await first.sees("F12 New session")
    await service.stop()
    await first.sees("Reconnecting…")

    second = await open_screen(connected=False)
    assert second.app.theme == "light"
    await second.press("ctrl+n")
    assert second.app.current_chat is None
    await second.press("f12")
    await second.submit("anyone there?")
    await second.sees("sending…")
    await service.start()
    await second.sees("anyone there?", "Idle")
    await first.sees_no("Reconnecting…")
    await first.sees("anyone there?")


async def test_different_credentials_are_pointed_out_with_a_restart(open_screen, monkeypatch):
    from_a_shell_without_the_key = msgspec.structs.replace(launcher.hello(screen=True), environment={})
    monkeypatch.setattr(launcher, "hello", lambda screen: from_a_shell_without_the_key)
    screen = await open_screen()
    await screen.sees("The service pays with API key", "Restart service")
    await screen.click("Restart service")
    await screen.sees("Restart the service?")
    await screen.press("n")
    await screen.click("Dismiss notices")
    assert "Restart service" not in screen.text


@pytest.mark.parametrize("width", [80, 40])
async def test_outside_text_stays_text(service, open_screen, width):
    titles = [
        "[/]",
        "z [b + x",
        "[URL=http://h:80 FOO...",
        "\x1b[2Jwiped\x1b]0;title\x07",
        "日本語 🇯🇵 👍🏽 e\u0301 " * 9,
    ]
    for title in titles:
        await service.core.use(Notices).post(title, title)
    screen = await open_screen(size=(width, 40))
    await screen.sees("[/]", "z [b + x", "[URL=http://h:80 FOO...", "wiped", "日本語")
    service.core.bus.publish(Toast("[/] toast \x1b]52;c;aGk=\x07end"))
    await screen.sees("[/] toast end")
    lines = [strip.text for strip in screen.app.screen._compositor.render_strips()]
    assert {cell_len(line) for line in lines} == {width}
    assert "\x1b" not in "".join(lines)


async def test_an_idle_screen_has_no_timer_running(service, project, open_screen):
    screen = await open_screen((await service.converse(project, "hello")).id)
    await screen.sees("┃ hello", "Idle")
    await screen.press("ctrl+p", "escape")
    screen.app.screen._on_timer_update()
    pumps = [screen.app, *screen.app.screen.walk_children(with_self=True)]
    timers = [timer for pump in pumps for timer in pump._timers if timer._task and not timer._task.done()]
    assert [timer for timer in timers if timer._active.is_set() and timer._repeat is None] == []


async def test_a_lab_features_surfaces_come_and_go_together(service, open_screen, extend, monkeypatch):
    heard = asyncio.Queue()
    feature = FeatureInfo("trial", "Trial", "", "", "", "lab", switch="AMC_SHOW_TRIAL")
    shortcuts = [Shortcut(f"trial-{place}", place, "trial.open", f"Try {place}") for place in ("top_bar", "sidebar")]
    monkeypatch.setitem(catalog.FEATURES, "trial", feature)
    monkeypatch.setitem(catalog.VIEWS, "trial", View("trial", "Trial", "trial"))
    monkeypatch.setitem(catalog.ACTIONS, "trial.open", Action("trial.open", "Open", "", ("f24",), feature="trial"))
    for module in (sidebar, top_bar):
        monkeypatch.setattr(module, "SHORTCUTS", shortcuts)
    monkeypatch.setattr(store, "HOOKS", [Hook(point, "trial:heard", "trial") for point in ("connect", "drop")])
    extend("trial", heard=lambda app, *what: heard.put_nowait([item.id for item in what]))
    extend("views.trial", build=lambda app: Label("The trial layout"))
    extend("commands.trial", open=lambda app: app.open_view("trial"), greet=lambda app, who: app.toast(f"Hi {who}"))

    hidden = await open_screen("trial")
    await hidden.sees("Trial is switched off")
    await hidden.press("f24")
    assert "Try top_bar" not in hidden.text and "Try sidebar" not in hidden.text
    assert heard.empty()
    await hidden.close()

    monkeypatch.setenv("AMC_SHOW_TRIAL", "1")
    screen = await open_screen()
    await screen.sees("Try top_bar", "Try sidebar")
    await screen.click("▾ Claude", onto="▾ Ask")
    assert [heard.get_nowait() for _ in range(heard.qsize())] == [[], ["claude", "ask"]]
    await screen.click("Try top_bar")
    await screen.sees("The trial layout")
    assert "Try sidebar" not in screen.text
    service.core.bus.publish(Signal("trial.greet", {"who": "there"}))
    await screen.sees("Hi there")
    assert "The trial layout" in (await open_screen()).text


async def test_textuals_own_themes_can_be_drawn(bare, screen):
    await screen.press("ctrl+p")
    for name in ("light", "textual-dark", "solarized-light", "ansi-dark"):
        screen.app.theme = name
        await screen.sees("Commands", "New session")
        assert "New&#160;session" in screen.app.export_screenshot()


async def test_the_welcome_keeps_its_offers_when_it_is_redrawn_behind_a_dialog(service, screen):
    await screen.sees("Take the tour")
    await screen.press("ctrl+p")
    await service.call("settings.set", values={"time_zone": "Europe/Oslo"})
    await screen.until(lambda: screen.app.store.time_zone == "Europe/Oslo")
    await screen.press("escape")
    await screen.sees("Time zone · Europe/Oslo", "Take the tour")


async def test_a_command_that_holds_the_keys_is_refused_while_the_service_is_away(service, project, open_screen):
    screen = await open_screen((await service.converse(project, "alpha")).id)
    await screen.sees("┃ alpha")
    await service.stop()
    await screen.sees("Reconnecting…")
    screen.send("f8", *"still typing")
    await screen.sees("Try again in a moment", "still typing")
    await service.start()
    await screen.sees_no("Reconnecting…")
