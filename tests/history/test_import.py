import json
import os
import shutil
import sys

import pytest

from omniscio_tui.claude.child import Child
from omniscio_tui.features.history import records
from omniscio_tui.features.sessions import Sessions
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.scripted.steps import Hold, Reply, Text, Thinking, ToolUse, call, say
from tests.support import command
from tests.support.processes import child_of
from tests.support.search import found

COMPACTED = "Claude summarised the conversation so far, to make room."


def files_in(folder):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*") if path.is_file()}


async def test_tools_subagents_compaction_and_a_fork_come_in_once(
    service, claude, model, folder, run_import, monkeypatch
):
    write = ToolUse("Write", {"file_path": str(folder / "beds.txt"), "content": "beans\n"})
    survey = call(
        "Agent", description="Survey", prompt="Look", subagent_type="general-purpose", run_in_background=False
    )
    read = call("Read", file_path=str(folder / "beds.txt"))
    model.script.extend([Reply([Thinking("Hmm"), Text("Writing"), write]), survey, read, say("Beans"), say("Planned")])
    parent = claude.say("Plan the garden")
    claude.say("/compact", resume=parent)
    claude.say("Now water it", resume=parent)
    fork = claude.say("Or pave it", resume=parent, fork=True)
    before = files_in(claude.config)
    await check_the_garden(service, run_import, parent, fork)

    await service.stop()
    service.home.database.unlink()
    await service.start()
    monkeypatch.setattr(records, "_STRETCH_RECORDS", 1)
    await check_the_garden(service, run_import, parent, fork)
    assert files_in(claude.config) == before


async def check_the_garden(service, run_import, parent, fork):
    status, sessions = await run_import()
    assert (sessions.keys(), status.progress.sessions, status.unreadable) == ({parent, fork}, 2, [])
    entries = await service.call("chat.entries", id=sessions[parent].id)
    assert [(entry.role, entry.text) for entry in entries] == [
        *[("user", "Plan the garden"), ("thinking", "Hmm"), ("assistant", "Writing"), ("tool", "beds.txt")],
        *[("tool", "Survey"), ("assistant", "Planned"), ("notice", COMPACTED), ("user", "/compact")],
        *[("user", "Now water it"), ("assistant", "ok")],
    ]
    assert "+beans" in entries[3].tool.diff and "Beans" in entries[4].tool.output and entries[4].tool.step_count == 2
    steps = (await service.call("chat.entry", entry_id=entries[4].id)).steps
    assert [step.text for step in steps] == ["beds.txt", "Beans"] and "beans" in steps[0].tool.output
    assert (await service.texts(sessions[fork].id, "user"))[-2:] == ["Now water it", "Or pave it"]
    assert (sessions[parent].title, sessions[parent].status) == ("Plan the garden", "idle")
    assert await service.call("inbox.list") == []

    await service.restart()
    status, again = await run_import()
    assert (status.progress.messages, again) == (0, sessions)


async def test_a_background_subagent_gets_its_steps_and_its_report(service, claude, model, run_import):
    model.responder = lambda request: say("Slugs found") if request.prompt().endswith("Hunt slugs") else None
    model.script.append(call("Agent", description="Hunt", prompt="Hunt slugs", subagent_type="general-purpose"))
    id = claude.say("Check the beds")
    session = (await run_import())[1][id]
    [agent] = [entry for entry in await service.call("chat.entries", id=session.id) if entry.tool]
    assert (agent.state, agent.tool.output, agent.tool.step_count) == ("done", "Slugs found", 1)
    assert await service.texts(session.id, "user") == ["Check the beds"]


async def test_a_half_written_last_line_waits_and_damage_is_reported(service, claude, model, run_import):
    model.script.append(say("Sow them in May"))
    id, broken = claude.say("When do I sow beans?"), claude.say("And peas?")
    path, whole = claude.transcript(id), claude.transcript(id).read_bytes()
    cut = whole.index(b"in May")
    path.write_bytes(whole[:cut])
    damaged = claude.transcript(broken)
    damaged.write_bytes(b'\xff\xfe{"type\n{"type":"user","message":7}\n' + damaged.read_bytes())

    status, sessions = await run_import()
    assert await service.texts(sessions[id].id) == ["When do I sow beans?"]
    assert await service.texts(sessions[broken].id) == ["And peas?", "ok"]
    assert [(each.id, each.problem[-2:]) for each in status.unreadable] == [(str(damaged), "2.")]

    with path.open("ab") as file:
        file.write(whole[cut:])
    damaged.unlink()
    status, _ = await run_import()
    assert (await service.texts(sessions[id].id), status.unreadable) == (
        ["When do I sow beans?", "Sow them in May"],
        [],
    )


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere new history is sought when a screen or search opens")
async def test_new_history_comes_in_by_itself_also_after_a_restart(service, claude, run_import, tmp_path):
    first = claude.say("Plan the garden")
    session = (await run_import())[1][first]
    await service.restart()
    claude.say("Add a pond", resume=first)
    assert await service.until(lambda: found(service, "pond")) == [session.id]
    (shed := tmp_path / "shed").mkdir()
    claude.say("Oil the mower", cwd=shed)
    await service.until(lambda: found(service, "mower"))
    assert await service.call("inbox.count") == 0

    await service.call("history.unfollow")
    await service.restart()
    assert (await service.call("history.status")).folders == []


async def test_projects_come_from_the_recorded_folder_and_are_not_trusted(service, claude, run_import, tmp_path):
    folders = [tmp_path / name for name in ("my app/.x_y", "외주/app", "개인/app", "real", "deleted")]
    for folder in folders:
        folder.mkdir(parents=True)
    (link := tmp_path / "link").symlink_to(folders[3])
    ids = [claude.say("Hello", cwd=link if folder.name == "real" else folder) for folder in folders]
    folders[-1].rmdir()
    _, sessions = await run_import()
    projects = {each.id: each for each in await service.call("project.list") if not each.built_in}
    assert [projects[sessions[id].project_id].path for id in ids] == [str(folder) for folder in folders]
    assert not any(project.trusted for project in projects.values())
    with pytest.raises(OmniscioError, match="not trusted"):
        await service.reply(sessions[ids[0]].id, "Go on")


def test_each_session_remembers_and_resumes_with_its_own_config_folder(omniscio, claude, model, folder, tmp_path):
    claude.say("The decoy")
    omniscio("status")
    claude.use_config(custom := tmp_path / "work account")
    id = claude.say("Remember the marrows")
    assert omniscio("import", env={"CLAUDE_CONFIG_DIR": str(custom)}) == "Imported 1 new session and 2 messages."
    omniscio("stop")
    [session] = omniscio.json("session", "list")
    done = omniscio.run("search", "marrow", "--json")
    assert [each["id"] for each in json.loads(done.stdout)] == [session["id"]] and "keyword only" in done.stderr
    assert "Nothing matches" in omniscio("search", "marrow", "--until", "2001-01-01")

    omniscio("project", "add", folder, "--trust")
    omniscio("session", "send", session["id"], "And the leeks")
    omniscio("session", "wait", session["id"])
    assert "Remember the marrows" in model.requests[-1].text()
    omniscio("stop")
    assert "And the leeks" in claude.transcript(id).read_text()
    missing = omniscio.run("import", env={"CLAUDE_CONFIG_DIR": str(tmp_path / "nowhere")})
    assert missing.returncode == 1 and "no Claude Code history" in missing.stderr


async def test_our_copy_outlives_the_transcript_and_resuming_never_starts_blank(
    service, project, claude, model, run_import
):
    id = claude.say("Remember the marrows")
    session = (await run_import())[1][id]
    await service.call("session.archive", ids=[session.id])
    claude.transcript(id).unlink()
    await run_import()
    assert await found(service, "marrows") == [session.id]
    assert (await service.reply(session.id, "Which vegetable?")).reason == "reply"
    assert "Remember the marrows" in model.requests[-1].text()
    assert "record of this conversation is gone" in (await service.texts(session.id, "notice"))[0]


async def test_turns_here_and_in_a_terminal_each_appear_once(service, project, claude, model, run_import):
    id = claude.say("One")
    session = (await run_import())[1][id]
    await service.reply(session.id, "Two")
    await service.reply(session.id, "/compact")
    await service.restart()
    claude.say("Three", resume=id)
    await run_import()
    await service.reply(session.id, "Four")
    await service.call("chat.seen", id=session.id)
    await service.restart()
    await run_import()
    assert await service.texts(session.id) == [
        "One",
        "ok",
        "Two",
        "ok",
        "/compact",
        COMPACTED,
        "Three",
        "ok",
        "Four",
        "ok",
    ]
    assert [each.status for each in await service.call("session.list")] == ["idle"]


async def test_our_own_sessions_and_helpers_never_come_in_but_a_terminals_fork_does(
    service, project, claude, run_import
):
    own = await service.converse(project, "Plan the garden")
    fork = await service.call("session.fork", id=own.id)
    await service.reply(fork.id, "Or pave it")
    await service.reply(own.id, "/clear")
    await service.reply((await service.call("ask.open")).id, "How do I snooze?")
    await service.core.use(Sessions).launcher.one_shot(own, "Be brief", "A title", label="title")
    await service.restart()
    claude.say("In a workspace", cwd=service.home.workspaces / "claude")
    for helper in ("ask", "chief"):
        (elsewhere := service.home.path.with_name("another home") / "workspaces" / helper).mkdir(parents=True)
        claude.say("In another home", cwd=elsewhere)
    status, sessions = await run_import()
    assert (status.progress.messages, sessions) == (0, {})

    theirs = claude.say("Or flood it", resume=own.claude_id, fork=True)
    _, sessions = await run_import()
    assert await service.texts(sessions[theirs].id, "user") == ["Plan the garden", "Or flood it"]


async def test_a_deleted_session_does_not_come_back(service, claude, clock, run_import):
    id = claude.say("A secret")
    session = (await run_import())[1][id]
    await service.call("session.delete", ids=[session.id])
    claude.say("More of it", resume=id)
    assert (await run_import())[1] == {}
    clock.advance(30 * 86400)

    async def erased():
        return not await service.core.db.value("SELECT count(*) FROM sessions")

    await service.until(erased)
    claude.say("Yet more", resume=id)
    assert ((await run_import())[1], await found(service, "secret")) == ({}, [])


async def test_a_copied_folder_adds_nothing_twice_and_names_are_kept(service, claude, run_import, tmp_path):
    id = claude.say("Plan the garden")
    claude.say("/rename Allotment", resume=id)
    shutil.copytree(claude.config, tmp_path / "copy")
    _, sessions = await run_import()
    status, again = await run_import(config_dir=str(tmp_path / "copy"))
    assert (status.progress.messages, again, sessions[id].title) == (0, sessions, "Allotment")


async def test_one_conversation_never_has_two_clis(service, project, claude, model, run_import):
    id = claude.say("One")
    session = (await run_import())[1][id]
    await service.reply(session.id, "Two")  # which leaves a child of ours idle
    terminal = claude.keep_open(id, "Three")
    asked = len(model.requests)
    assert "another terminal" in (await service.reply(session.id, "Four")).detail and len(model.requests) == asked
    with pytest.raises(OmniscioError, match="another terminal"):
        await service.call("history.hand_over", id=session.id)

    terminal.kill()
    terminal.wait()
    await service.call("session.resume", id=session.id)
    assert (await service.settled(session.id)).reason == "reply" and "Four" in model.requests[-1].prompt()


async def test_our_own_child_is_not_another_terminal_while_it_starts(service, project, monkeypatch):
    session, initialize, answers = await service.converse(project, "One"), Child.initialize, []

    async def ask_before_it_is_known(child):
        await initialize(child)
        answers.append(await service.call("history.catch_up", id=session.id))

    monkeypatch.setattr(Child, "initialize", ask_before_it_is_known)
    await service.call("session.configure", id=session.id, mode="plan")  # the next message needs a new child
    await service.reply(session.id, "Two")
    assert answers == [False]


async def test_an_imported_session_that_is_resumed_is_idle_and_can_be_interrupted(
    service, project, claude, model, run_import
):
    id = claude.say("Remember the marrows")
    session, asked = (await run_import())[1][id], len(model.requests)
    for operation in ("session.resume", "chat.warm", "session.interrupt"):
        await service.call(operation, id=session.id)
        assert (await service.call("session.get", id=session.id)).status == "idle"
    assert child_of(service, session) and len(model.requests) == asked


async def test_a_session_that_asks_first_is_handed_over_asking_first(service, project):
    session = await service.converse(project, "One")
    assert "--permission-mode=default" in (await service.call("history.hand_over", id=session.id)).argv


async def test_a_helpers_chat_is_not_handed_over(service):
    chat = await service.reply((await service.call("ask.open")).id, "How do I snooze?")
    with pytest.raises(OmniscioError, match="stays here"):
        await service.call("history.hand_over", id=chat.id)


async def test_a_message_that_joined_a_running_turn_comes_in(service, claude, model, run_import):
    id, hold = claude.say("One"), Hold(1)
    model.script.append(Reply([Text("Looking at what is in the shed"), ToolUse("Bash", {"command": "ls"})], hold=hold))
    terminal = claude.keep_open(id, "Two", until="stream_event")
    claude.tell("And also three", until="queued")
    hold.set()
    claude.wait_for("result")
    terminal.communicate()
    session = (await run_import())[1][id]
    assert await service.texts(session.id, "user") == ["One", "Two", "And also three"]


async def test_commands_and_interruptions_in_our_own_session_are_not_copied_back(service, project, folder, model):
    (folder / ".claude/commands").mkdir(parents=True)
    (folder / ".claude/commands/water.md").write_text("Water the $ARGUMENTS")
    session = await service.converse(project, "/water beans")
    for text in ("/context", "/cost", "/model haiku", "/nonsense", "/water peas", "/rename Beds", "/compact"):
        await service.reply(session.id, text)
    model.script.append(say("A reply that is long enough to cut off", hold=(hold := Hold(1))))
    asked = len(await service.texts(session.id, "assistant"))
    await service.call("session.send", id=session.id, text="Go on")

    async def streaming():
        return len(await service.texts(session.id, "assistant")) > asked

    await service.until(streaming)
    await service.restart()
    hold.set()
    await service.call("session.resume", id=session.id)
    await service.settled(session.id)
    before = await service.texts(session.id)
    await service.restart()
    await service.call("history.catch_up", id=session.id)
    assert await service.texts(session.id) == before


async def test_one_file_that_cannot_be_stored_does_not_stop_the_rest(service, claude, run_import):
    bad, good = claude.say("One"), claude.say("Two")
    path, whole = claude.transcript(bad), claude.transcript(bad).read_text()
    path.write_text(whole + '{"type":"user","timestamp":"0001-01-01T00:00:00","message":{"content":"Hi"}}\n')
    status, sessions = await run_import()
    assert (list(sessions), [each.id for each in status.unreadable]) == ([good], [str(path)])
    path.write_text(whole)
    status, sessions = await run_import()
    assert (await service.texts(sessions[bad].id), status.unreadable) == (["One", "ok"], [])


async def test_ordinary_words_are_found_in_what_the_cli_wrote(service, claude, model, run_import):
    said = {
        "send-later": "The send-later menu",
        "c++": "Port it to C++",
        '"': 'One " is open',
        "数据库": "先备份数据库再迁移",
    }
    model.script.extend(say(text) for text in said.values())
    id = claude.say("One")
    claude.keep_open(id, "Two")
    claude.tell("Three", "result")
    claude.tell("Four", "result")
    claude.process.communicate()
    claude.say("Plan c: send it much later. 数量据说库存")
    session = (await run_import())[1][id]
    for query, text in said.items():
        assert [(each.id, each.snippet) for each in await service.call("sessions.search", q=query)] == [
            (session.id, text)
        ]


async def test_a_full_disk_stops_the_import_and_it_carries_on_later(service, claude, model, run_import):
    model.script.append(Reply([Text(long := "Beans and peas. " * 20_000 + "End")], chunk=100_000))
    id, db = claude.say("List the seeds"), service.core.db
    await db.write(f"PRAGMA max_page_count = {await db.value('PRAGMA page_count') + 10}")
    status, sessions = await run_import()
    assert "disk is full" in status.progress.failure and (sessions, status.unreadable) == ({}, [])

    await db.write("PRAGMA max_page_count = 1000000")
    await service.call("history.refresh")  # as when a screen opens
    [session] = await service.until(lambda: service.call("session.list"))
    assert (session.claude_id, await service.texts(session.id)) == (id, ["List the seeds", long])
    assert not (await service.call("history.status")).progress.failure


def test_what_may_not_be_read_is_reported_and_the_rest_comes_in(omniscio, claude, tmp_path, monkeypatch):
    if os.geteuid() == 0:  # root reads everything, unless it gives that up
        monkeypatch.setattr(
            command, "OMNISCIO", ["setpriv", "--bounding-set=-all", "--inh-caps=-all", *command.OMNISCIO]
        )
    (shed := tmp_path / "shed").mkdir()
    claude.say("Readable")
    locked = [claude.transcript(claude.say("A file")), claude.transcript(claude.say("A folder", cwd=shed)).parent]
    for path in (*locked, claude.config):
        path.chmod(0)
    refused = omniscio.run("import")
    assert refused.returncode == 1 and "Permission denied" in refused.stderr

    claude.config.chmod(0o700)
    done = omniscio.run("import")
    assert done.stdout == "Imported 1 new session and 2 messages.\n"
    assert all(f"{path}: It could not be read: Permission denied." in done.stderr for path in locked)
    for path in locked:
        path.chmod(0o700)
    assert omniscio.json("import") == {"sessions": 2, "messages": 4, "unreadable": []}
