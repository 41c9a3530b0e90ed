import os
import shutil
from pathlib import Path

import pytest

from omniscio_tui.claude.pool import MOST_IDLE
from omniscio_tui.features.sessions import Sessions, StatusChanged
from omniscio_tui.scripted.steps import Failure, call, say
from tests.support.fake_claude import fake_claude
from tests.support.processes import child_of, is_alive
from tests.support.turns import mid_reply


async def in_background(service, project, model, folder):
    """A session whose turn is over, with a shell that waits for a line on a pipe."""
    os.mkfifo(folder / "pipe")
    model.script.extend([call("Bash", command="cat pipe", run_in_background=True), say("Started")])
    session = await service.call("session.new", project=project.id, prompt="Go")
    return await service.session_where(session.id, detail="Working in the background")


async def test_a_background_task_and_the_turn_it_starts_count_as_work(service, project, model, folder):
    session = await in_background(service, project, model, folder)
    assert (session.status, len(session.tasks)) == ("running", 1)
    model.script.append(say("It finished"))
    service.events.clear()
    (folder / "pipe").write_text("done\n")
    assert (await service.settled(session.id)).preview == "It finished"
    assert [event.session.status for event in service.events if isinstance(event, StatusChanged)] == ["needs_you"]


async def test_interrupt_stops_background_tasks(service, project, model, folder):
    session = await in_background(service, project, model, folder)
    await service.call("session.interrupt", id=session.id)
    assert (await service.settled(session.id)).tasks == ()


async def test_a_silent_run_is_stalled_and_resumes(service, project, model, clock):
    session = await mid_reply(service, project, model)
    first = child_of(service, session)
    clock.advance(601)
    await service.session_where(session.id, reason="stalled")
    await service.call("session.resume", id=session.id)
    await service.session_where(session.id, reason="reply", preview="ok")
    assert not is_alive(first)


async def test_a_stalled_run_can_be_interrupted(service, project, model, clock):
    session = await mid_reply(service, project, model)
    clock.advance(601)
    await service.session_where(session.id, reason="stalled")
    await service.call("session.interrupt", id=session.id)
    await service.session_where(session.id, status="idle")
    assert await service.texts(session.id, "notice") == ["Interrupted."]


async def test_interrupt_ends_a_child_that_does_not_listen(service, project, tmp_path, monkeypatch):
    monkeypatch.setattr("omniscio_tui.features.sessions.runner._INTERRUPT_SECONDS", 0.1)
    await service.call("settings.set", values={"claude_path": fake_claude(tmp_path, "time.sleep(600)")})
    session = await service.call("session.new", project=project.id, prompt="Go")
    await service.session_where(session.id, status="running")
    await service.call("session.interrupt", id=session.id)
    assert (await service.settled(session.id)).status == "idle"


@pytest.mark.parametrize("how", ["crash", "restart"])
async def test_a_run_that_is_cut_off_is_interrupted_and_resumes(service, project, model, how):
    session = await mid_reply(service, project, model)
    child = child_of(service, session)
    if how == "crash":
        child.kill()
    else:
        await service.restart()
    await service.session_where(session.id, reason="interrupted")
    assert not is_alive(child)
    assert await service.texts(session.id, "assistant") == ["x" * 48]
    await service.call("session.resume", id=session.id)
    await service.session_where(session.id, reason="reply")
    assert "Tell me about leeks" in model.requests[-1].prompt()


async def test_idle_children_are_stopped_and_resumed_unnoticed(service, project, model):
    first = await service.converse(project, "Remember the rhubarb")
    child = child_of(service, first)
    for _ in range(MOST_IDLE):
        await service.converse(project, "Other")
    await service.core.use(Sessions).runner(first).keeper.stop(only_if_idle=True)
    assert not is_alive(child)
    await service.reply(first.id, "And now?")
    assert "Remember the rhubarb" in model.requests[-1].text()
    assert await service.texts(first.id) == ["Remember the rhubarb", "ok", "And now?", "ok"]


async def test_a_child_with_a_timer_or_a_request_is_not_idle(service, project, model):
    model.script.extend([call("CronCreate", cron="0 9 * * *", prompt="x"), say("Set"), call("Bash", command="touch a")])
    kept = [await service.converse(project, "Go") for _ in range(2)]
    idle = [await service.converse(project, "Other") for _ in range(MOST_IDLE + 1)]
    await service.reply(idle[-1].id, "Once more")
    await service.until(lambda: not service.core.use(Sessions).runner(idle[0]).keeper.run)
    assert all(is_alive(child_of(service, session)) for session in kept)


async def test_a_child_started_ahead_takes_the_first_message(service, project, model):
    session = await service.call("session.blank", project_id=project.id)
    await service.call("chat.warm", id=session.id)
    child = child_of(service, session)
    assert not model.requests
    await service.reply(session.id, "Hello")
    assert child_of(service, session) == child


async def test_a_conversation_that_the_cli_lost_goes_on_from_our_copy(service, project, model, environment):
    session = await service.converse(project, "Remember the rhubarb")
    await service.restart()
    shutil.rmtree(Path(environment["HOME"], ".claude/projects"))
    assert (await service.reply(session.id, "And now?")).reason == "reply"
    assert "Remember the rhubarb" in model.requests[-1].text()
    assert "is gone" in (await service.texts(session.id, "notice"))[0]


@pytest.mark.parametrize(
    ("failure", "words"),
    [
        (Failure(401), "could not sign in"),
        (Failure(429), "rate limit"),
        (Failure(429, headers={"retry-after": "3600"}), "rate limit"),
        (Failure(529), "overloaded"),
        (Failure(400, "Your credit balance is too low"), "out of credit"),
    ],
)
async def test_api_failures_show_in_plain_words_without_waiting_out_the_retries(
    service, project, model, failure, words
):
    model.default = failure
    session = await service.converse(project, "Go")
    assert (session.reason, words in session.detail) == ("error", True), session.detail
    assert len(model.requests) <= 4
    model.default = say("Back")
    await service.call("session.resume", id=session.id)
    await service.session_where(session.id, reason="reply", preview="Back")


async def test_a_missing_folder_is_named_and_the_message_is_kept(service, project, model, folder):
    folder.rmdir()
    session = await service.converse(project, "Hello")
    assert (session.reason, session.detail) == ("error", f"The folder {folder} does not exist.")
    folder.mkdir()
    await service.call("session.resume", id=session.id)
    await service.session_where(session.id, reason="reply")
    assert model.requests[0].prompt().endswith("Hello")
    assert await service.texts(session.id, "user") == ["Hello"]


async def test_a_missing_cli_is_named(service, project):
    await service.call("settings.set", values={"claude_path": "/no/such/claude"})
    session = await service.converse(project, "Hello")
    assert (session.reason, "/no/such/claude is not a program" in session.detail) == ("error", True)


async def test_huge_split_and_malformed_frames_do_not_end_the_session(service, project, tmp_path):
    turn = r"""
        if prompt == "odd":
            call = {"type": "tool_use", "id": "t", "name": "Bash", "input": {"command": "cat big"}}
            emit(type="assistant", message={"content": [call]})
            result = {"type": "tool_result", "tool_use_id": "t", "content": "x" * 20_000_000}
            emit(type="user", message={"content": [result]})
            raw(b"not json\n")
            emit(type="from_the_future")
            emit(type="assistant", message=None)
            line = '{"type":"assistant","message":{"content":[{"type":"text","text":"日本 \\ud83d"}]}}\n'.encode()
            raw(line[: line.index("本".encode()) + 1])
            time.sleep(0.05)
            raw(line[line.index("本".encode()) + 1 :])
        reply("fine")
    """
    await service.call("settings.set", values={"claude_path": fake_claude(tmp_path, turn)})
    session = await service.converse(project, "odd")
    await service.reply(session.id, "next")
    entries = await service.call("chat.entries", id=session.id)
    skipped = "Claude sent something unreadable, which was skipped."
    assert [entry.text for entry in entries] == [
        "odd",
        "cat big",
        skipped,
        skipped,
        "日本 \ufffd",
        "fine",
        "next",
        "fine",
    ]
    assert entries[1].clipped and len(entries[1].tool.output) < 5000
    assert await service.core.db.value("SELECT max(length(whole_tool)) FROM entries") > 20_000_000


async def test_each_turn_is_paid_for_once(service, project, model):
    sessions = service.core.use(Sessions)
    session = await service.converse(project, "One")
    one = session.cost_usd
    assert one > 0
    await service.reply(session.id, "Two")
    await sessions.runner(session).keeper.stop()
    session = await service.reply(session.id, "After a resume")
    fork = await sessions.create(project, claude_id=session.claude_id, fork_pending=True)
    assert (await service.reply(fork.id, "In a fork")).cost_usd == pytest.approx(one)
    child_of(service, session).kill()
    await service.reply(session.id, "After a kill")
    await service.call("session.resume", id=session.id)
    await service.settled(session.id)
    await service.reply(session.id, "/clear")
    await sessions.runner(session).keeper.stop()
    assert (await service.reply(session.id, "After a clear")).cost_usd == pytest.approx(5 * one)
    assert "After a resume" not in model.requests[-1].text()
