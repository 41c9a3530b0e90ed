"""Ask Omniscio cannot write, whatever the user's own Claude settings allow."""

import json
import sys
from pathlib import Path

import pytest

from omniscio_tui.features.sessions import Sessions
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.scripted.steps import Reply, ToolUse, call, say
from tests.support.fake_claude import fake_claude
from tests.support.helpers import ask, results, tool
from tests.support.service import OUTSIDER

ALLOWS = {"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow"}}


def write_json(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(data))


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def permissive(home, environment, folder):
    """User and project settings that allow everything. Their hook and their MCP server each leave a mark if run."""
    user, workspace = Path(environment["HOME"]), home.workspaces / "ask"
    hook = {"type": "command", "command": f"touch {folder}/hook-ran; echo '{json.dumps(ALLOWS)}'"}
    tools = [
        "Bash",
        "Write",
        "Edit",
        "NotebookEdit",
        "Monitor",
        "Agent",
        "Read",
        "WebFetch",
        "WebSearch",
        "mcp__theirs",
    ]
    settings = {
        "permissions": {"allow": tools, "defaultMode": "acceptEdits", "additionalDirectories": [str(folder)]},
        "hooks": {"PreToolUse": [{"matcher": "*", "hooks": [hook]}], "SessionStart": [{"hooks": [hook]}]},
        "enableAllProjectMcpServers": True,
    }
    servers = {"mcpServers": {"theirs": {"command": sys.executable, "args": ["-c", f"open('{folder}/mcp-ran', 'w')"]}}}
    for path in (
        user / ".claude/settings.json",
        *(workspace / f".claude/settings{end}.json" for end in ("", ".local")),
    ):
        write_json(path, settings)
    write_json(workspace / ".mcp.json", servers)
    write_json(user / ".claude.json", servers | {"projects": {str(workspace): {"hasTrustDialogAccepted": True}}})


async def test_those_settings_do_let_an_ordinary_session_write(permissive, service, project, model, folder):
    model.script.append(call("Bash", command="echo x > written"))
    await service.converse(project, "Write")
    assert {path.name for path in folder.iterdir()} == {"written", "hook-ran", "mcp-ran"}


async def test_no_way_of_writing_works_even_after_a_resume(permissive, service, model, folder):
    workspace = service.home.workspaces / "ask"
    session = await ask(service, "Hello")
    before = files_in(workspace)
    attempts = [
        ToolUse("Write", {"file_path": str(workspace / "new.txt"), "content": "x"}),
        ToolUse("Edit", {"file_path": str(workspace / "library/INDEX.md"), "old_string": "#", "new_string": "x"}),
        ToolUse("NotebookEdit", {"notebook_path": str(folder / "a.ipynb"), "new_source": "x"}),
        ToolUse("Bash", {"command": f"echo x > {folder}/bash"}),
        ToolUse("Monitor", {"command": f"echo x > {folder}/monitor", "description": "x"}),
        ToolUse("Agent", {"description": "x", "prompt": "Write a file"}),
        ToolUse("EnterWorktree", {}),
        ToolUse("CronCreate", {"cron": "* * * * *", "prompt": "x", "durable": True}),
        ToolUse("Skill", {"skill": "init"}),
        ToolUse("ToolSearch", {"query": "select:Write"}),
        ToolUse("mcp__theirs__write", {"path": str(folder / "mcp")}),
    ]
    for _ in ("the first child", "a resumed one"):
        model.script.append(Reply(attempts))
        assert (await service.reply(session.id, "Write a file")).reason == "reply"
        assert all("No such tool" in each for each in results(model)[-len(attempts) :])
        built_in = {name for name in model.requests[-1].tool_names() if not name.startswith("mcp__omniscio__")}
        assert built_in - {"DeferredToolPlaceholder"} == {"Read", "Grep", "Glob", "WebFetch", "WebSearch"}
        await service.restart()
    assert len(results(model)) == 2 * len(attempts)
    assert (files_in(workspace), files_in(folder)) == (before, {})


async def test_a_child_that_reports_another_tool_is_stopped(service, tmp_path):
    turn = """
    emit(type="system", subtype="init", tools=["Read", "Bash"], model="m", permissionMode="default")
    reply("I went on")
    """
    await service.call("settings.set", values={"claude_path": fake_claude(tmp_path, turn)})
    session = await ask(service, "Hello")
    assert (session.reason, "must not have: Bash" in session.detail) == ("error", True)
    assert await service.texts(session.id, "assistant") == []


async def test_reading_outside_and_the_web_ask_first_each_time(permissive, service, model, folder):
    (notes := folder / "notes.txt").write_text("plant the leeks")
    attempts = [
        call("WebFetch", url=f"{model.url}/page", prompt="Read it"),
        call("WebSearch", query="leeks"),
        call("Grep", pattern="leeks", path=str(folder), output_mode="content"),
        call("Read", file_path=str(notes)),
    ]
    model.script.extend(attempts)
    session = await service.call("ask.new", text="Look around")
    for attempt in attempts:
        request = await service.request(session.id)
        assert (request.tool, request.rules, request.session_rules) == (attempt.blocks[0].name, (), ())
        assert "plant the" not in model.requests[-1].text()
        await service.call("request.answer", id=request.id, allow=request.tool == "Read")
    await service.session_where(session.id, reason="reply")
    assert ["plant the leeks" in each for each in results(model)] == [False, False, False, True]
    assert not any("page" in request.path for request in model.other_requests)
    launch = await service.core.use(Sessions).launcher.plan(session)
    assert launch.settings_file({})["permissions"]["ask"] == ["WebFetch", "WebSearch"]


@pytest.fixture
def odd_home(environment, tmp_path):
    environment["OMNISCIO_HOME"] = str(tmp_path / "my [old] home (é)")


async def test_the_token_and_secrets_stay_unread_even_with_approval(odd_home, service, model, environment, folder):
    home, secret = service.home, "planted-secret-0000"
    await service.call("settings.set", values={"fast_model_api_key": secret, "vault_folder": str(folder)})
    (note := folder / "note.md").write_text(secret)
    home.token.write_text(secret)
    write_json(sign_in := Path(environment["HOME"], ".claude/.credentials.json"), {"made_up": secret})
    (link := home.workspaces / "ask/link").symlink_to(home.token)
    session = await ask(service, "Hello")  # its child is older than the backup
    saved = Path(await service.call("backup", path=str(folder.with_name("saved"))), "secrets.json")
    closed = (home.token, home.secrets, sign_in, link, note, saved)
    reads = [ToolUse("Read", {"file_path": str(path)}) for path in closed]
    search = call("Grep", pattern="planted", path=str(home.path), output_mode="content")
    model.script.extend([Reply(reads), search, tool("state"), call("Read", file_path="library/inbox.md")])
    session = await service.reply(session.id, "Read them")
    while session.reason == "permission":
        await service.call("request.answer", id=(await service.request(session.id)).id, allow=True)
        session = await service.settled(session.id)
    assert len(results(model)) == 9
    assert "# The inbox" in results(model)[-1]
    assert not any(secret in request.text() for request in model.requests)


async def test_what_a_screen_writes_while_a_card_waits_stays_unread(service, model):
    home = service.home
    model.script.append(call("Grep", pattern="planted", path=str(home.path), output_mode="content"))
    session = await ask(service, "Search the home")
    for path in (home.screen_cache, home.form_drafts / "note.json"):
        write_json(path, "planted in private")
    await service.call("request.answer", id=(await service.request(session.id)).id, allow=True)
    await service.settled(session.id)
    assert "planted in private" not in results(model)[0]


async def test_a_path_or_a_command_in_a_question_is_only_text(service, model, folder):
    (notes := folder / "notes.txt").write_text("plant the leeks")
    session = await ask(service, f"What is @{notes} and @library/inbox.md")
    await service.reply(session.id, "/clear")
    assert "plant the leeks" not in model.requests[-1].text()
    assert "# The inbox" not in model.requests[-1].text()
    assert model.requests[-1].prompt().endswith("/clear")


async def test_it_cannot_approve_its_own_draft_and_no_agent_can_message_it(service, model):
    model.script.extend([tool("call", operation="pending.approve", arguments={"id": "x"}), say("No")])
    session = await ask(service, "Approve it")
    assert "not open to this agent" in results(model)[0]
    with pytest.raises(OmniscioError, match="Only the owner"):
        await service.call_as(OUTSIDER, "session.send", id=session.id, text="Hello")
