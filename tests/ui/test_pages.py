"""What particular pages do about destroying things, going back, Markdown and little room."""

import subprocess

from omniscio_tui.features.inbox import Notices
from omniscio_tui.scripted.steps import say

ANSWER = "## Beds\n\nSow the **leeks** in `March`."


async def test_claudes_markdown_is_never_shown_raw_in_runs_search_or_the_inbox(service, project, model, screen):
    model.script.append(say(ANSWER))
    recipe = await service.call("recipe.create", name="Plan", steps=[{"prompt": "Plan it"}])
    await service.call("recipe.run", id=recipe.id, project=project.id)
    await screen.command("runs")
    await screen.sees("Sow the leeks in March.")
    await screen.press("ctrl+s")
    await screen.type("leeks")
    await screen.sees("Claude: Beds Sow the leeks in March.")
    effect = {"kind": "inbox", "title": "Note", "body": "**Hoe** it"}
    job = await service.call("cron.create", name="A", schedule="@daily", effect=effect)
    await service.call("job.run", id=job.id)
    await screen.press("ctrl+t")
    await screen.sees("A · Hoe it")


async def test_an_aside_is_erased_from_its_page_only_after_a_question(service, project, open_screen):
    aside = await service.call("aside.open", parent_id=(await service.converse(project, "Hello")).id)
    await service.reply(aside.id, "Why?")
    screen = await open_screen("asides")
    await screen.sees("Why?")
    await screen.press("delete", "n")
    assert len(await service.call("aside.list")) == 1
    await screen.press("delete", "y")
    await screen.sees("No side questions yet.")


async def test_a_worktree_is_named_in_full_and_escape_returns_to_it(service, project, folder, open_screen):
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for command in (["init", "-q"], ["commit", "-qm", "Start", "--allow-empty"]):
        subprocess.run([*git, *command], cwd=folder, check=True)
    await service.call("worktree.new", project=project.id, name="ferns-by-the-north-wall")
    screen = await open_screen("worktrees", (50, 24))
    await screen.sees("ferns-by-the-north-wall")
    await screen.press("enter")
    await screen.sees("Nothing has changed.", "r Refresh")
    await screen.press("escape")
    await screen.sees("Worktrees", "ferns-by-the-north-wall")


async def test_a_dismissed_notice_can_be_brought_back(service, screen):
    notice = await service.core.use(Notices).post("Frost tonight", "Cover the beans.")
    await screen.sees("Cover the beans.")
    await screen.press("d")
    await screen.sees("Dismissed “Frost tonight”.")
    assert await service.call("inbox.list") == []
    await screen.press("ctrl+z")
    await screen.sees("Cover the beans.")
    assert await service.call("notice.get", id=notice.id) == notice


async def test_a_refused_name_stays_to_be_corrected(service, open_screen):
    await service.call("note.create", name="Plan", text="Dig")
    screen = await open_screen("vault")
    await screen.sees("Dig")
    await screen.press("m")
    await screen.submit(" two\\")
    await screen.sees("✗", "Plan two\\", "enter Rename")
    await screen.press("backspace", "enter")
    await screen.sees_no("Rename the note")
    assert [note.name for note in await service.call("note.list")] == ["Plan two"]


async def test_the_empty_runs_page_leads_to_a_new_job(open_screen):
    screen = await open_screen("runs")
    await screen.sees("n New cron job")
    await screen.press("n")
    await screen.sees("What should it do?")


async def test_a_settings_title_that_its_row_cuts_short_is_given_below(open_screen):
    screen = await open_screen("settings", (50, 24))
    await screen.sees("Time zone")
    await screen.type("/starts a session")
    await screen.sees("Ask before an agent starts a session")


async def test_escape_in_settings_goes_back_a_step_at_a_time(open_screen):
    screen = await open_screen("settings")
    await screen.sees("Time zone")
    for key, focused in (("enter", "settings-list"), ("escape", "settings-pages"), ("escape", "sidebar")):
        await screen.press(key)
        assert screen.app.focused.id == focused
