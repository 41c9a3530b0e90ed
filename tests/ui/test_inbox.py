"""The inbox page and its welcome."""

from omniscio_tui.features.channels import MessageStore
from omniscio_tui.features.inbox import Notices
from omniscio_tui.model.channels import Message
from omniscio_tui.scripted.steps import Failure, call, say
from tests.support.service import OUTSIDER


async def test_the_welcome_says_where_things_stand_and_sets_the_time_zone(screen, service):
    await screen.sees("Welcome to Omniscio", "Add this folder", "Ask Omniscio", "Signed in", "API key")
    await screen.click("Time zone")
    await screen.submit("new york")
    await screen.sees("America/New_York")
    assert (await service.call("settings.get"))["time_zone"] == "America/New_York"
    await screen.click("Time zone")
    await screen.submit("this machine")
    await screen.sees("Time zone · As on this machine")


async def test_signing_in_runs_the_clis_own_command(environment, service, open_screen, monkeypatch):
    del environment["ANTHROPIC_API_KEY"]
    await service.restart()
    screen, ran = await open_screen(), []
    monkeypatch.setattr(screen.app, "run_in_terminal", lambda argv, env: ran.append(argv[1:]) or 1)
    await screen.sees("Not signed in")
    await screen.click("Sign in to Claude")
    await screen.sees("The sign-in was not completed.")
    assert [argv[-2:] for argv in ran] == [["auth", "login"]]


async def test_a_session_that_failed_is_resumed_from_the_list(service, project, model, open_screen):
    model.default = Failure(400, "the request was bad")
    session = await service.converse(project, "Hello")
    model.default = say("Good morning.")
    screen = await open_screen()
    await screen.sees("Failed  F7 Resume")
    await screen.press("f7")
    await service.session_where(session.id, reason="reply")


async def test_each_kind_of_row_is_dealt_with_in_place(camera, service, clock, project, folder, model, open_screen):
    await service.core.use(Notices).post("The backup finished", "All **12** folders were copied.")
    clock.advance(60)
    await service.call_as(OUTSIDER, "settings.set", values={"max_running_sessions": 9})
    clock.advance(60)
    model.script.append(say("Sow them in April."))
    replied = await service.converse(project, "When do I sow beans?")
    clock.advance(60)
    model.script.extend([call("Bash", command="touch plan.txt")])
    asking = await service.converse(project, "Start a planting plan")
    screen = await open_screen()
    await screen.sees("4 need you", "Allow once")
    await camera(screen, "inbox")
    await camera(screen, "inbox-narrow", sizes=[(50, 24)])

    await screen.press("ctrl+g")
    await screen.until(lambda: "Sow them in April." in screen.text_of("#inbox-detail"))
    assert (await service.call("session.get", id=replied.id)).unread
    await screen.press("enter")
    await screen.sees("3 need you", "Nothing more to do")
    await screen.type("yes")
    assert screen.app.current_chat.draft == "yes"

    await screen.press("escape")
    await screen.sees("An outside agent asks")
    assert "Nothing more to do" not in screen.text
    await camera(screen, "pending-action")
    await screen.press("r")
    await screen.submit("too many")
    await screen.sees("All 12 folders were copied.")
    assert (await service.call("pending.list", settled=True))[0].outcome == "too many"
    await camera(screen, "notice")

    await screen.press("d")
    await screen.sees("Allow once")
    await screen.press("y")
    await service.session_where(asking.id, reason="reply")
    assert (folder / "plan.txt").exists()
    await screen.sees("1 needs you")
    await screen.press("d")
    await screen.sees("All clear")


async def test_leaving_just_as_the_cursor_moves_does_not_freeze_the_screen(service, screen):
    for title in ("First", "Second"):
        await service.core.use(Notices).post(title)
    await screen.sees("First", "Second")
    app = screen.app
    async with app.moving:
        app.attempt(app.open_page, "sessions")
        await screen.pilot._wait_for_screen()
        app.frame.page.list.move(1)
        await screen.pilot._wait_for_screen()
    await screen.sees("All sessions")


async def test_a_flood_of_mail_does_not_push_an_older_request_out_of_the_list(service, project):
    drafted = await service.call_as(OUTSIDER, "session.new", project=project.id, prompt="Work")
    for _ in range(3):
        await service.core.use(MessageStore).receive(Message(channel="email"))
    assert drafted.id in [row.id for row in await service.call("inbox.list", limit=2)]
