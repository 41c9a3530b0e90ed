import json
import shlex
from pathlib import Path

import pytest
from textual import events

from omniscio_tui.features.sessions import RateLimitSeen
from omniscio_tui.model.sessions import Options
from omniscio_tui.scripted.steps import call
from omniscio_tui.ui.writing.aids import Aids
from omniscio_tui.ui.writing.paths import files_in
from tests.support.command import OMNISCIO
from tests.support.terminal import Terminal

PDF = b"%PDF-1.4\n%%EOF"


@pytest.fixture
def open_chat(open_screen):
    async def open_chat(session):
        screen = await open_screen(session.id)
        await screen.until(lambda: screen.app.query(Aids) and screen.app.current_chat.session)
        return screen

    return open_chat


def draft(screen):
    return screen.app.current_chat.draft


@pytest.mark.parametrize(
    "written", [str, shlex.quote, Path.as_uri, lambda path: f'"{path}" ', lambda path: shlex.join([str(path)]) + "\r\n"]
)
def test_a_dropped_path_is_read_however_the_terminal_writes_it(tmp_path, written):
    (path := tmp_path / "it's é (1) 50%.png").touch()
    assert files_in(written(path if written is Path.as_uri else str(path))) == [str(path)]


def test_several_dropped_paths_are_told_from_words(tmp_path):
    paths = [tmp_path / "a b.png", tmp_path / "c.png"]
    for path in paths:
        path.touch()
    assert files_in(" ".join(str(path).replace(" ", "\\ ") for path in paths)) == list(map(str, paths))
    assert [files_in(text) for text in (f"see {paths[1]}", "", "don't", "/\0", "file://[")] == [[]] * 5


async def test_commands_and_files_are_completed(camera, git, service, blank, open_chat, folder, model):
    (folder / "seed list.txt").write_text("KALE")
    screen = await open_chat(blank)
    await screen.type("/re")
    await screen.sees("/rename", "1 of ")
    await screen.press("ctrl+u")
    await screen.type("/logi")  # what the CLI says to run when it is not signed in
    await screen.sees("own sign-in")
    await screen.press("ctrl+u")
    await screen.type("Read @t")
    await screen.sees("seed list.txt", "plants.txt")
    await camera(screen, "files")
    await screen.press("backspace")
    await screen.type("seed")
    await screen.sees_no("plants.txt")
    await screen.press("tab")
    assert draft(screen) == 'Read @"seed list.txt" '
    await screen.press("enter")
    await screen.sees("est.")
    assert "KALE" in model.requests[-1].text()


async def test_a_fresh_chat_teaches_what_can_be_typed_and_pressed(blank, open_chat):
    screen = await open_chat(blank)
    await screen.resize(80, 24)
    await screen.sees("/ commands · @ files · ! shell", "F8 Options", "Send Later")
    await screen.resize(50, 24)
    assert "@ files  " in screen.text_of("#composer")
    await screen.press("ctrl+r")
    await screen.sees("no prompts yet")
    await screen.click("Attach a file")
    await screen.sees("The path of a PNG")
    await screen.press("escape")
    await screen.submit("Hello")
    await screen.sees("est.")
    assert "Attach a file" not in screen.text and "! shell" not in screen.text


async def test_earlier_prompts_come_back_by_arrow_and_by_search(edited, open_chat):
    screen = await open_chat(edited)
    await screen.press("up")
    assert draft(screen) == "BETA"
    await screen.press("down", "ctrl+r")
    await screen.submit("alp")
    assert draft(screen) == "ALPHA"


async def test_a_dropped_pdf_waits_for_the_message_and_other_paths_stay_text(
    camera, service, blank, open_chat, folder, model
):
    (folder / "my plan").write_bytes(PDF)
    (folder / "notes.png").write_text("words")
    screen = await open_chat(blank)
    screen.app.post_message(events.Paste(f"'{folder}/my plan'"))
    await screen.sees("+ my plan")
    await screen.app.open_page("inbox")
    await screen.app.open_session(blank.id)
    await screen.sees("+ my plan")
    await camera(screen, "attached")
    screen.app.post_message(events.Paste(f"{folder}/notes.png"))
    await screen.until(lambda: draft(screen) == f"{folder}/notes.png")
    await screen.press("enter")
    await screen.sees("est.")
    assert "application/pdf" in model.requests[-1].text()
    await screen.sees_no("remove")


async def test_attachments_are_added_and_removed_by_key_and_outlive_the_screen(
    service, blank, open_chat, folder, model
):
    for name in ("plan", "map", "seed list"):
        (folder / name).write_bytes(PDF + name.encode())
    screen = await open_chat(blank)
    await screen.press("alt+i")
    await screen.submit("nothing")
    await screen.sees("There is no file at nothing")
    await screen.press("ctrl+u")
    await screen.submit("plan")
    await screen.submit("/attach 'seed list' map")
    await screen.sees("+ plan, seed list, map")
    await screen.press("alt+x")
    await screen.close()

    screen = await open_chat(blank)
    await screen.sees("+ plan, seed list  ")
    await screen.submit("Look")
    await screen.sees("est.")
    assert model.requests[-1].text().count("application/pdf") == 2
    assert await service.call("attachment.unsent", id=blank.id) == []


async def test_our_slash_commands_take_arguments(git, service, blank, open_chat, folder, model):
    (folder / "old beds").mkdir()
    screen = await open_chat(blank)
    for command in ("/model haiku", "/effort high", "/add-dir old beds"):
        await screen.submit(command)
    await screen.sees("high effort", "1 extra folder")
    await screen.submit("/effort lots")
    await screen.sees("low, medium")
    assert draft(screen) == "/effort lots"
    options = (await service.call("session.get", id=blank.id)).options
    assert options == Options("haiku", "high", extra_dirs=(str(folder / "old beds"),))
    await screen.press("ctrl+u")
    await screen.submit("/fork now")
    await screen.sees("Type /fork with nothing after it.")
    await screen.press("ctrl+u")
    await screen.submit("/worktree Add ferns")
    await screen.sees("⎇ Add-ferns")
    await screen.submit("/rename Fernery")
    await screen.sees("Fernery")
    await screen.submit("/plan")
    await screen.sees("Plan only")
    await screen.press("alt+m")
    await screen.sees_no("Plan only")
    assert model.requests == []
    await screen.submit("/plan Shade beds")
    await screen.sees("Plan only", "est.")
    assert model.requests[0].prompt().endswith("Shade beds") and "Plan mode is active" in model.requests[0].text()


async def test_a_projects_defaults_are_chosen_in_a_dialog(service, project, blank, open_chat):
    screen = await open_chat(blank)
    await screen.command("project defaults")
    await screen.sees("Defaults for garden")
    await screen.press("tab", "right", "tab", "right", "right", "ctrl+s")
    await screen.sees("Accept edits · low effort")
    assert (await service.converse(project, "Hi")).options == Options(effort="low", mode="acceptEdits")


async def test_r_on_a_prompt_rewinds_to_it(service, edited, open_chat, folder):
    screen = await open_chat(edited)
    transcript = screen.app.current_chat.transcript
    transcript.focus()
    while not (transcript.selected_entry and transcript.selected_entry.text == "BETA"):
        await screen.press("up")
    await screen.press("r")
    await screen.sees("Before “BETA”")
    await screen.submit("conversation only")
    await screen.sees("Files stay as they are")
    await screen.press("y")
    await screen.until(lambda: draft(screen) == "BETA")
    assert (await service.texts(edited.id, "user"), (folder / "a.txt").read_text()) == (["ALPHA"], "2")


async def test_a_shell_command_shows_its_output_and_can_be_stopped(camera, blank, open_chat, model):
    screen = await open_chat(blank)
    await screen.submit("!echo wa''tering; sleep 600")
    await screen.sees("watering", "Running")
    await camera(screen, "shell")
    await screen.press("ctrl+c")
    await screen.sees("sleep 600  stopped")
    await screen.sees_no("Running")
    await screen.submit("!seq 100")
    await screen.sees("│ 100")
    await screen.press("pageup")
    await screen.submit("!echo do''wn")
    await screen.sees("│ down")
    assert model.requests == []


async def test_options_are_chosen_and_bypassing_takes_a_yes(camera, service, project, open_chat):
    session = await service.converse(project, "Hi")
    screen = await open_chat(session)
    await screen.press("alt+m", "alt+m")
    await screen.sees("Plan only")
    await screen.press("f8")
    await screen.sees("Session options")
    await screen.press("left", "tab", "right", "tab", "right", "right", "right")
    await camera(screen, "options")
    await screen.press("ctrl+s")
    await screen.sees("Bypass all permissions?")
    await camera(screen, "bypass")
    await screen.press("enter", "n")
    await screen.sees("Nothing was saved")
    assert (await service.call("session.get", id=session.id)).options == Options(mode="plan")
    await screen.press("ctrl+s", "y")
    await screen.sees("Bypass all permissions · low effort")
    assert (await service.call("session.get", id=session.id)).options == Options("haiku", "low", "bypassPermissions")


async def test_ask_omniscio_offers_a_model_but_no_permissions_or_shell(service, open_chat, model):
    screen = await open_chat(await service.call("ask.open"))
    await screen.submit("!touch x")
    await service.until(lambda: model.requests)
    assert "!touch x" in model.requests[0].text()
    await screen.press("f8")
    await screen.sees("Model", "Effort")
    assert "Permissions" not in screen.text_of("#dialog")


async def test_a_rewind_says_which_files_go_and_hands_the_prompt_back(camera, edited, open_chat, folder):
    screen = await open_chat(edited)
    await screen.press("alt+r")
    await screen.sees("Rewind to before")
    await screen.press("enter")
    await screen.sees("conversation and 2 files")
    await camera(screen, "rewind-ways")
    await screen.press("enter")
    await screen.sees("• a.txt", "• b é.txt")
    await camera(screen, "rewind")
    assert (folder / "a.txt").read_text() == "2"
    await screen.press("y")
    await screen.until(lambda: draft(screen) == "BETA" and "Two" not in screen.text)
    assert (folder / "a.txt").read_text() == "1"
    await screen.sees("Rewound, and restored 2 files.")


async def test_a_fork_opens_and_can_be_exported(edited, open_chat, environment):
    screen = await open_chat(edited)
    await screen.submit("/fork")
    await screen.sees("Forked from “ALPHA”")
    await screen.command("export as markdown")
    await screen.press("enter")
    await screen.sees("Saved to")
    assert next(Path(environment["HOME"]).glob("*.md")).read_text().startswith("# ALPHA (fork)")


async def test_a_worktree_is_started_reviewed_merged_and_removed(camera, git, service, blank, open_chat, folder):
    screen = await open_chat(blank)
    await screen.command("worktree set-up")
    await screen.press("tab")
    await screen.type("echo fern >> plants.txt; echo hoe > '[b] tools.txt'")
    await camera(screen, "recipe")
    await screen.press("enter")
    await screen.command("new session in a worktree")
    await screen.submit("Add ferns")
    await screen.sees("⎇ Add-ferns", "✓ Shell")
    await screen.command("worktrees")
    await screen.sees("Add-ferns", "Made")
    await camera(screen, "worktrees")
    await screen.click("Add ferns")
    await screen.press("f9")
    await screen.sees("[b] tools.txt", "uncommitted changes")
    await screen.press("down")
    await camera(screen, "changes")
    await screen.press("delete")
    await screen.sees("You lose its uncommitted changes")
    await screen.press("n", "m", "ctrl+s")
    await screen.sees("Merge into main?")
    await screen.press("y")
    await screen.sees("All of its work is in main")
    await screen.press("y")
    await screen.sees("The worktree was removed")
    assert ((folder / "plants.txt").read_text(), git("log", "--format=%s")) == ("rose\nfern\n", "Add ferns\nStart")


async def test_changes_outside_git_say_so_and_escape_goes_back(blank, open_chat):
    screen = await open_chat(blank)
    await screen.press("f9")
    await screen.sees("a git")
    await screen.press("escape")
    await screen.sees("Message Claude")


async def test_mcp_servers_and_background_tasks(camera, service, project, folder, open_chat, model):
    (folder / ".mcp.json").write_text(json.dumps({"mcpServers": {"weather": {"command": "false"}}}))
    model.script.append(call("Bash", command="sleep 600", description="Watch the beds", run_in_background=True))
    session = await service.call("session.new", project=project.id, prompt="Go")
    screen = await open_chat(await service.session_where(session.id, detail="Working in the background"))
    await screen.click("1 background task")
    await screen.press("enter", "y")
    await service.session_where(session.id, tasks=())
    await screen.sees("Stopped “Watch the beds”.")
    await screen.app.screen.query("Notice").remove()
    await screen.command("mcp servers")
    await screen.sees("✗ Failed")
    await camera(screen, "mcp")
    await screen.press("t")
    await screen.sees("Off")


async def test_usage_is_charted_and_called_an_estimate(camera, service, project, blank, open_screen, clock):
    spent = [
        (clock.now() - day * 86400, id, name, (day * 7 % 11 + 1) * scale)
        for day in range(40)
        for id, name, scale in ((project.id, "claude-opus", 0.5), ("claude", "claude-haiku", 0.125))
        if day % 7 != 2
    ]
    await service.core.db.write_many("INSERT INTO costs VALUES (NULL, ?, '', ?, 'user', 'chat', '', ?, ?)", spent)
    limit = {"status": "allowed_warning", "rateLimitType": "five_hour", "utilization": 0.85}
    service.core.bus.publish(RateLimitSeen(blank, limit | {"resetsAt": clock.now() + 7200}))
    screen = await open_screen("usage")
    await screen.sees("Estimated at API prices", "5-hour limit: 85% used", "last 30 days")
    await camera(screen, "usage")
    await screen.press("d", "down")
    await screen.sees("last 90 days")
    await camera(screen, "usage-project")
    await screen.app.open_session(blank.id)
    await screen.sees("Message Claude", "5-hour limit: 85% used")


def test_the_users_editor_and_the_commands_in_a_real_terminal(omniscio, environment, folder):
    (editor := folder / "my editor").write_text('printf " and %s\\r\\n" "$1" >> "$2"')
    omniscio.run("project", "add", str(folder), "--trust")
    with Terminal(OMNISCIO, {**environment, "EDITOR": f"sh '{editor}' leeks"}, cwd=folder) as terminal:
        terminal.wait_for("garden")
        terminal.press("ctrl+n")
        terminal.wait_for("What shall we work on?")
        terminal.send("Kale")
        terminal.wait_for("Kale")
        terminal.press("ctrl+x")
        terminal.wait_for("Kale and leeks")
        terminal.press("enter")
        terminal.wait_for("est.")
    [session] = omniscio.json("session", "list")
    assert "## You\n\nKale and leeks\n\n## Claude\n\nok" in omniscio.run("export", session["id"]).stdout
    assert sum(omniscio.json("usage")[0]["by_day"].values()) == session["cost_usd"]
