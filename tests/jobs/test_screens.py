from datetime import timedelta

import pytest

from omniscio_tui.model.jobs import PostToInbox, RunCommand, StartSession, Trigger
from omniscio_tui.model.recipes import Step
from omniscio_tui.scripted.steps import call, say
from tests.support.jobs import SATURDAY


@pytest.fixture(autouse=True)
async def no_toasts(service):
    """They come and go by the real clock, over what the snapshots show."""
    await service.call("settings.set", values={"toast_notifications": False})


async def test_ask_omniscio_drafts_the_monday_ping_which_fires_once_it_is_approved(
    camera, service, jobs, clock, model, open_screen
):
    clock.set(SATURDAY)
    arguments = {"name": "Monday ping", "schedule": "0 9 * * 1", "effect": {"kind": "inbox", "title": "It is Monday"}}
    model.script.append(call("mcp__omniscio__capabilities_search", q="ping the inbox every Monday at 9"))
    model.script += [
        call("mcp__omniscio__call", operation="cron.create", arguments=arguments),
        say("It waits for you."),
    ]
    screen = await open_screen("ask")
    await screen.submit("Ping my inbox every Monday at 9")
    await screen.sees("It waits for you.")
    await service.session_where(screen.app.current_chat.session_id, status="idle")
    assert "cron.create" in str(model.requests[1].tool_results())

    clock.set(monday := SATURDAY + timedelta(days=2, hours=1))
    await jobs.quiet()
    assert await jobs.notices() == await service.call("job.list") == []

    await screen.press("ctrl+t")
    await screen.sees("Create the scheduled job “Monday ping”", "At 09:00 on Monday (UTC)", "This costs nothing.")
    await camera(screen, "monday-card")
    await screen.press("y")
    [job] = await service.until(lambda: service.call("job.list"))
    await jobs.quiet()
    assert await jobs.runs() == []

    clock.set(monday + timedelta(days=7))
    await service.until(jobs.notices)
    await screen.sees("It is Monday")
    clock.advance(6 * 86_400)
    await service.restart()
    await jobs.quiet()
    assert [(run.status, run.late) for run in await jobs.runs(job)] == [("done", False)]
    assert [notice.title for notice in await jobs.notices()] == ["It is Monday"]


async def test_a_jobs_permission_is_answered_ten_minutes_later_from_a_new_screen(
    service, jobs, clock, project, folder, model, open_screen
):
    model.script.append(call("Bash", command="echo once >> made"))
    job = await jobs.cron(StartSession(project.id, "Work"), "1 8 * * *", allowance={"mode": "default"})
    clock.advance(60)
    await jobs.reach(job, "waiting")
    clock.advance(600)
    screen = await open_screen("inbox")
    await screen.sees("echo once >> made")
    await screen.press("y")
    await jobs.reach(job, "done")
    assert (folder / "made").read_text() == "once\n"


async def test_a_cron_job_is_made_edited_run_and_deleted_by_keyboard(camera, service, jobs, project, screen):
    await jobs.cron(RunCommand("echo [/] done", project.id), "*/15 9-17 * * 1-5", "Back up [b")
    await screen.command("cron jobs")
    await screen.press("n", "enter")
    await screen.sees("This costs money. Paid by API key")
    await screen.submit("Nightly tests")
    await screen.submit("0 25 * * *")
    await screen.press("tab", "tab")
    await screen.type("Run the tests")
    await screen.press("ctrl+s")
    await screen.sees("bad hour")
    await screen.press("shift+tab", "shift+tab", "shift+tab", "ctrl+u")
    await screen.type("0 2 * * *")
    await camera(screen, "cron-form")
    await screen.press("ctrl+s")
    await screen.sees("Run the tests", "Tue 5 Mar 2030, 02:00 UTC")
    job = await service.call("job.get", id="Nightly tests")
    assert job.effect == StartSession(project.id, "Run the tests")

    await screen.press("r")
    await screen.sees("Run “Nightly tests”?", "Paid by API key")
    await screen.press("y")
    await jobs.reach(job, "done")
    await screen.sees("✓ Nightly tests", "Done")
    await camera(screen, "cron")
    await screen.press("h")
    await screen.sees("Runs of “Nightly tests”", "1. Run the tests")
    await screen.press("escape")
    await screen.sees("Next runs")
    await screen.press("t")
    await screen.sees("Off")
    await screen.press("e", "end")
    await screen.type(" 2")
    await screen.press("ctrl+s")
    await screen.sees("✓ Nightly tests 2")
    assert not (await service.call("job.get", id=job.id)).enabled
    await screen.press("delete", "y")
    await screen.sees_no("✓ Nightly tests")
    await screen.sees("echo [/] done")


async def test_an_automation_is_made_and_given_another_effect(camera, service, jobs, screen):
    await screen.command("automations")
    await screen.sees("No automations yet.")
    await screen.press("n")
    await screen.submit("inbox item")
    await screen.submit("command")
    for text in ("Invoices", "email", "", "invoice"):
        await screen.submit(text)
    await screen.press("tab")
    await screen.type("make books")
    await screen.press("ctrl+s")
    await screen.sees("Latest runs", "make books")
    await camera(screen, "automations")
    await screen.press("c")
    await screen.submit("post")
    await screen.press("tab", "tab", "tab", "tab")
    await screen.type("Pay it")
    await screen.press("ctrl+s")
    await screen.sees("Post to the inbox", "Pay it")
    [job] = await service.call("job.list")
    assert (job.trigger, job.effect) == (Trigger("inbox", source="email", contains="invoice"), PostToInbox("Pay it"))


async def test_a_recipe_is_written_run_watched_and_shared(camera, service, jobs, project, folder, model, screen):
    model.script.append(say("Three fixes and a feature."))
    await screen.command("recipes")
    await screen.press("n")
    await screen.submit("Release")
    await screen.submit("List what changed on {{branch}}")
    await screen.submit("--- approve")
    await screen.type("Tag the release")
    await screen.press("tab", "tab")
    await screen.type("branch")
    await camera(screen, "recipe-form")
    await screen.press("ctrl+s")
    await screen.sees("2 steps")
    [recipe] = await service.call("recipe.list")
    assert recipe.steps == [Step("List what changed on {{branch}}"), Step("Tag the release", approval=True)]

    await screen.press("r")
    await screen.sees("Paid by API key")
    await screen.press("tab")
    await screen.type("main")
    await screen.press("ctrl+s")
    await screen.sees("✓ 1. List what changed on main", "◆ 2. Tag the release", "◆ Release")
    await camera(screen, "recipes")
    await screen.press("h")
    await screen.sees("Three fixes and a feature.")
    await camera(screen, "runs")
    await screen.press("x")
    await screen.sees("You stopped it.")
    await screen.press("escape")
    await screen.sees("Latest runs")

    await screen.press("x", "ctrl+u")
    await screen.submit(path := str(folder / "release.json"))
    await screen.press("delete", "y")
    await screen.sees("No recipes yet.")
    await screen.press("i")
    await screen.type(f"'{path}' ")  # as a terminal writes a dropped file
    await screen.press("ctrl+s")
    await screen.sees("Tag the release")
    assert (await service.call("recipe.get", id="Release")).fields() == recipe.fields()
