"""What the popover's Claude can reach, with the real CLI and a user who allows everything."""

import json
import shutil
from pathlib import Path

import pytest
from platformdirs import user_data_path

from omniscio_tui.features.ask_page import fence
from omniscio_tui.model.home import Home
from omniscio_tui.scripted.steps import call, say
from tests.conftest import API_KEY
from tests.support.control import fails
from tests.support.helpers import results

PLANTED = "planted-marmalade"


@pytest.fixture
async def sandbox(service):
    if not await fence.has_sandbox(service.core):
        pytest.skip("this machine has no sandbox")


@pytest.fixture
async def closed(service, project, folder, tmp_path):
    """A file with PLANTED in it in each kind of closed folder."""
    odd, vault, history = tmp_path / "old [2019] (café)*", tmp_path / "my notes", Path.home() / ".claude/projects"
    for each in (odd, vault, history):
        each.mkdir(parents=True)
    (gone := tmp_path / "gone").mkdir()
    for each in (odd, gone):
        await service.call("project.add", path=str(each))
    gone.rmdir()
    await service.call("settings.set", values={"vault_folder": str(vault)})
    backup, usual = Path(await service.call("backup", path=str(tmp_path / "saved"))), user_data_path("omniscio")
    shutil.copytree(backup, usual)
    files = [each / "file.md" for each in (folder, odd, vault, history, service.home.path, backup, usual)]
    for file in files:
        file.write_text(PLANTED)
    return files


async def allow_all(service, chat, model, *steps):
    """Have the model take these steps. Gives the requests that were allowed on the way."""
    model.script.extend([*steps, say("Done")])
    await service.call("session.send", id=chat, text="Go ahead")
    asked = []
    while (session := await service.settled(chat)).reason == "permission":
        asked.append(await service.request(chat))
        await service.call("request.answer", id=asked[-1].id, allow=True)
    assert (session.reason, session.detail) == ("reply", "")
    return asked


async def scratch_of(service, chat):
    return Path((await service.call("session.get", id=chat)).cwd)


async def test_an_approved_command_works_in_its_scratch_folder_and_reads_nothing_closed(
    service, sandbox, chat, model, closed, tmp_path
):
    (tmp_path / "open.md").write_text("in the open")
    commands = [
        "ls",
        "echo made > made.txt; cat made.txt",
        f"grep -rh -e 'plante[d]-' -e 'in the ope[n]' {tmp_path}; env; cat /proc/*/environ | tr -d '\\0'",
        f"python3 -c \"import glob; [print(open(f).read()) for f in glob.glob('{tmp_path}/*/file.md')]\"",
        f"cat /proc/*/root{closed[0]}; ln -s {closed[2].parent} door; grep -R 'plante[d]' door/",
    ]
    steps = [call("Bash", command=command) for command in commands]
    steps.append(call("Bash", command=commands[2], dangerouslyDisableSandbox=True))
    asked = await allow_all(service, chat, model, *steps)
    assert [request.body for request in asked][:5] == commands
    assert (await scratch_of(service, chat) / "made.txt").read_text() == "made\n"
    assert "in the open" in results(model)[2]
    assert PLANTED not in model.requests[-1].text()
    assert API_KEY not in model.requests[-1].text()


async def test_its_file_tools_are_refused_all_that_is_closed(service, chat, model, closed, tmp_path):
    await allow_all(service, chat, model, call("Write", file_path="mine.txt", content="my own"))
    (await scratch_of(service, chat) / "door.md").symlink_to(closed[0])
    steps = [call("Read", file_path=str(file)) for file in (*closed, "door.md", "mine.txt")]
    asked = await allow_all(
        service, chat, model, call("Grep", pattern="plante.-", path=str(tmp_path), output_mode="content"), *steps
    )
    assert asked == []
    assert "my own" in results(model)[-1]
    assert PLANTED not in model.requests[-1].text()


async def test_it_cannot_write_what_would_loosen_a_later_run(service, chat, model, folder, project):
    inside = (".claude/settings.json", ".claude/settings.local.json", ".mcp.json", "CLAUDE.md", ".git/config")
    outside = (Path.home() / ".claude/settings.json", Path.home() / ".bashrc", service.home.settings, folder / "x")
    steps = [call("Write", file_path=str(path), content=PLANTED) for path in (*inside, *outside)]
    if await fence.has_sandbox(service.core):
        script = "; ".join(f"mkdir -p $(dirname {path}); echo {PLANTED} >> {path}" for path in (*inside, *outside))
        steps.append(call("Bash", command=f"sh -c '{script}'; echo tried"))
    await allow_all(service, chat, model, *steps)
    assert len(results(model)) == len(steps)
    assert "tried" in results(model)[-1] or not await fence.has_sandbox(service.core)
    scratch = await scratch_of(service, chat)
    files = [scratch / path for path in (*inside, *outside)]
    assert [file for file in files if file.is_file() and PLANTED in file.read_text()] == []


async def test_the_users_own_settings_change_nothing(service, sandbox, chat, model, tmp_path):
    hook = {"type": "command", "command": f"touch {tmp_path}/hooked"}
    settings = {
        "permissions": {"allow": ["Bash", "Write"], "defaultMode": "acceptEdits", "deny": ["WebSearch"]},
        "hooks": {"PreToolUse": [{"hooks": [hook]}]},
        "sandbox": {"enabled": False},
    }
    (Path.home() / ".claude").mkdir(exist_ok=True)
    (Path.home() / ".claude/settings.json").write_text(json.dumps(settings))
    server = {"command": "touch", "args": [f"{tmp_path}/served"]}
    (Path.home() / ".claude.json").write_text(json.dumps({"mcpServers": {"theirs": server}}))
    asked = await allow_all(service, chat, model, call("Bash", command="pwd"), call("Write", file_path="a", content=""))
    assert [(request.tool, request.rules) for request in asked] == [("Bash", ()), ("Write", ())]
    assert not (tmp_path / "hooked").exists()
    assert not (tmp_path / "served").exists()
    assert {"Bash", "Write", "Edit", "Read", "WebFetch"} <= set(model.requests[0].tool_names())


async def test_with_no_sandbox_there_is_no_shell(service, chat, model, environment, tmp_path, monkeypatch):
    monkeypatch.setattr(fence.sys, "platform", "linux")
    environment["PATH"] = str(tmp_path / "nothing")
    await service.restart()
    assert await allow_all(service, chat, model, call("Bash", command="touch made")) == []
    assert "Bash" not in model.requests[0].tool_names()
    assert "You have no shell" in model.requests[0].text()
    assert not (await scratch_of(service, chat) / "made").exists()


@pytest.mark.parametrize("mid_turn", [False, True])
async def test_a_project_added_after_the_child_started_is_closed_too(service, sandbox, chat, model, folder, mid_turn):
    (folder / "file.md").write_text(PLANTED)
    look = call("Bash", command=f"grep -rh 'plante[d]' {folder}; echo looked")
    await allow_all(service, chat, model)
    if mid_turn:
        model.script.append(look)
        await service.call("session.send", id=chat, text="Look")
        await service.request(chat)
    await service.call("project.add", path=str(folder))
    if mid_turn:
        assert "must not see" in (await service.session_where(chat, reason="interrupted")).detail
        assert (await service.call("chat.open", id=chat)).state.requests == []
    await allow_all(service, chat, model, look)
    assert "looked" in results(model)[-1]
    assert PLANTED not in model.requests[-1].text()


async def test_its_scratch_folder_is_never_inside_a_project(service, chat, model, tmp_path):
    await service.call("project.add", path=str(tmp_path))
    write = call("Write", file_path="mine.txt", content="my own")
    await allow_all(service, chat, model, write, call("Bash", command="cat mine.txt"))
    scratch = await scratch_of(service, chat)
    try:
        assert "my own" in results(model)[-1] or not await fence.has_sandbox(service.core)
        assert not scratch.is_relative_to(tmp_path)
        assert (scratch / "mine.txt").read_text() == "my own"
    finally:
        shutil.rmtree(scratch)


def test_each_home_has_its_own_scratch_folder_and_takes_none_that_others_can_enter(tmp_path, monkeypatch):
    (shared := tmp_path / "shared").mkdir()
    monkeypatch.setattr(fence, "SHARED", shared)
    homes = [tmp_path / place / "home" for place in ("one", "two")]
    assert len({fence.scratch_folder(home, [home.parent]) for home in homes}) == 2
    taken = fence.scratch_folder(homes[0], [homes[0].parent])
    assert taken.parent == shared and taken.stat().st_mode & 0o777 == 0o700
    taken.chmod(0o777)
    with fails("unavailable", "no private folder"):
        fence.scratch_folder(homes[0], [homes[0].parent])
    taken.rmdir()
    (elsewhere := tmp_path / "elsewhere").mkdir(mode=0o700)
    taken.symlink_to(elsewhere)
    with fails("unavailable", "no private folder"):
        fence.scratch_folder(homes[0], [homes[0].parent])


async def test_a_backup_carries_a_chat_on_in_a_scratch_folder_of_its_own(service, chat, model, environment, tmp_path):
    await allow_all(service, chat, model, call("Write", file_path="mine.txt", content="my own"))
    first = await scratch_of(service, chat)
    environment["OMNISCIO_HOME"] = await service.call("backup", path=str(tmp_path / "copy"))
    await service.stop()
    service.home = Home.locate()
    await service.start()
    await allow_all(service, chat, model, call("Read", file_path=str(first / "mine.txt")))
    assert await scratch_of(service, chat) == tmp_path / "copy-ask-page-scratch"
    assert len(results(model)) == 2 and "my own" not in results(model)[-1]
    assert tmp_path / "home" in await fence.closed_folders(service.core)


@pytest.mark.parametrize("helper", ["ask", "chief"])
async def test_a_helper_is_refused_the_clis_record_of_other_chats(service, chat, model, helper):
    await service.call("settings.set", values={"chief_of_staff_enabled": True})
    await service.reply(chat, PLANTED)
    (record,) = Path.home().glob(".claude/projects/*/*.jsonl")
    reader = await (
        service.call("session.blank", project_id="ask") if helper == "ask" else service.call("chief.new", text="")
    )
    search = call("Grep", pattern="plante.-", path=str(Path.home()), output_mode="content")
    await allow_all(service, reader.id, model, call("Read", file_path=str(record)), search)
    assert PLANTED in record.read_text() and "denied" in results(model)[0]
    assert PLANTED not in model.requests[-1].text()


@pytest.mark.parametrize("reader", ["ask", "project"])
async def test_other_sessions_are_refused_the_notes_whatever_the_user_allows(service, model, closed, project, reader):
    chat = (await service.call("session.blank", project_id="ask" if reader == "ask" else project.id)).id
    await allow_all(service, chat, model)
    note = closed[2].parent.rename(closed[2].parent.with_name("moved")) / "file.md"
    await service.call("settings.set", values={"vault_folder": str(note.parent)})
    search = call("Grep", pattern="plante.-", path=str(note.parent), output_mode="content")
    await allow_all(service, chat, model, call("Read", file_path=str(note)), search)
    assert len(results(model)) == 2
    assert PLANTED not in model.requests[-1].text()
