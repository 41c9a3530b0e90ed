"""What must hold when things happen at the worst moment."""

import asyncio
import os
import random
from contextlib import suppress

import psutil
import pytest

from omniscio_tui.features.sessions import Sessions, TurnEnded
from omniscio_tui.model.chat import Attachment
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.scripted.steps import Hold, call, say
from tests.support.processes import child_of, is_alive, shell_on_pipe
from tests.support.turns import crash, mid_reply


def times_asked(model, words):
    return sum(words in request.prompt() for request in model.requests)


async def test_a_message_that_claude_took_just_before_a_crash_is_still_answered(service, project, model):
    sessions = service.core.use(Sessions)
    session = await service.call("session.blank", project_id=project.id)
    message = await service.call("session.send", id=session.id, text="Count the leeks")
    await sessions.runner(await service.settled(session.id)).keeper.stop()
    # As if the acknowledgement had not been stored. The CLI passes over an id that it has seen.
    message.shown = True
    await sessions.parts.waiting.messages.insert(message)
    model.script.append(say("Twelve"))
    await sessions.update(session.id)
    assert (await service.settled(session.id)).preview == "Twelve"
    await sessions.runner(session).keeper.stop()
    await service.call("history.catch_up", id=session.id)  # it must not take the second asking for another terminal's
    assert await service.texts(session.id, "user") == ["Count the leeks"]


async def test_messages_that_claude_had_not_started_on_outlive_it(service, project, model):
    session = await mid_reply(service, project, model)
    for text in ("And onions", "And garlic"):
        await service.call("queue.send_now", id=(await service.call("session.send", id=session.id, text=text)).id)
    run = service.core.use(Sessions).runner(session).keeper.run
    await run.child.control("get_session_cost")  # it has read them
    await service.call("chat.open", id=session.id)
    child_of(service, session).kill()
    await service.session_where(session.id, reason="interrupted")
    await service.call("session.resume", id=session.id)
    await service.session_where(session.id, reason="reply")
    assert all(words in model.requests[-1].text() for words in ("leeks", "And onions", "And garlic"))


async def test_send_now_from_two_screens_hands_a_message_over_once(service, project, model):
    session = await mid_reply(service, project, model, hold := Hold(after=3))
    child, sent = service.core.use(Sessions).runner(session).keeper.run.child, []
    send, child.send = child.send, lambda id, *rest, **named: (sent.append(id), send(id, *rest, **named))
    id = (await service.call("session.send", id=session.id, text="And onions")).id
    await asyncio.gather(*(service.call("queue.send_now", id=id) for _ in range(2)), return_exceptions=True)
    hold.set()
    await service.session_where(session.id, preview="ok", reason="reply")
    assert (sent, times_asked(model, "And onions")) == ([id], 1)


async def test_a_missing_attachment_does_not_block_later_messages(service, project):
    session = await service.converse(project, "Hello")
    gone = Attachment(name="leek.png", path=str(service.home.path / "gone.png"), media_type="image/png")
    await service.call("session.send", id=session.id, text="Look", attachments=[gone])
    assert "leek.png cannot be read" in (await service.settled(session.id)).detail
    assert (await service.reply(session.id, "Never mind")).reason == "reply"


async def test_a_stalled_session_gives_up_its_slot(service, project, model, clock):
    await service.call("settings.set", values={"max_running_sessions": 1})
    await mid_reply(service, project, model)
    waiting = await service.call("session.new", project=project.id, prompt="Next")
    await service.session_where(waiting.id, detail="Queued: next in line")
    clock.advance(601)
    await service.session_where(waiting.id, reason="reply")


async def test_stopping_starts_nothing_from_the_queue(service, project, model):
    await service.call("settings.set", values={"max_running_sessions": 1})
    await mid_reply(service, project, model)
    waiting = await service.call("session.new", project=project.id, prompt="Next")
    await service.session_where(waiting.id, detail="Queued: next in line")
    await service.core.use(Sessions).stop()
    assert not service.core.use(Sessions).is_busy()
    await service.restart()
    await service.session_where(waiting.id, reason="reply")
    assert times_asked(model, "Next") == 1


@pytest.mark.parametrize("stored", ["status = 'starting', reason = NULL", "status = 'paused', hold = 'paused'"])
async def test_a_turn_cut_off_by_a_crash_is_marked_whatever_its_last_status(service, project, model, stored):
    """An answer may have been waiting for a slot, or a pause may have been under way."""
    model.script.append(call("Bash", command="touch made"))
    session = await service.converse(project, "Go")
    await service.call("session.send", id=session.id, text="Then this")
    await service.core.db.write(f"UPDATE sessions SET {stored}")
    await crash(service)
    await service.start()
    chat = await service.call("chat.open", id=session.id)
    assert (chat.session.problem, chat.state.requests, len(chat.state.queued)) == ("interrupted", [], 1)


async def test_a_shell_started_just_before_its_claude_is_killed_is_ended(service, project, model, folder):
    os.mkfifo(folder / "pipe")
    model.script.append(call("Bash", command="cat pipe"))
    session = await service.call("session.new", project=project.id, prompt="Go")
    async with shell_on_pipe(folder / "pipe"):
        child = child_of(service, session)
        shells = child.children(recursive=True)
        child.kill()
        await service.session_where(session.id, reason="interrupted")
        await service.core.use(Sessions).runner(session).keeper.stop()
        assert shells and not any(map(is_alive, shells))


async def test_what_a_shell_starts_while_it_is_being_ended_is_ended_too(service, project, model, folder):
    os.mkfifo(folder / "pipe")
    (folder / "stubborn").write_text("trap 'sleep 600 & echo $! > late; exit' TERM; cat pipe & wait")
    model.script.append(call("Bash", command="sh stubborn"))
    session = await service.converse(project, "Go")
    await service.call("request.answer", id=(await service.request(session.id)).id, allow=True)
    async with shell_on_pipe(folder / "pipe"):
        child_of(service, session).kill()
        await service.session_where(session.id, reason="interrupted")
        await service.core.use(Sessions).runner(session).keeper.stop()
    with suppress(psutil.NoSuchProcess):
        late = psutil.Process(int((folder / "late").read_text()))
        if is_alive(late):
            late.kill()
            pytest.fail("It was left running")


@pytest.mark.parametrize("how", ["child", "service", "stop"])
async def test_the_steps_of_a_turn_that_is_cut_off_are_paid_for_once(service, project, model, how):
    one = (await service.converse(project, "One")).cost_usd
    model.script.extend([say("ok"), call("Glob", pattern="*"), call("Bash", command="touch made")])
    session = await service.converse(project, "One")
    await service.restart()  # the next child carries the CLI's total over
    await service.reply(session.id, "Two steps")
    await service.session_where(session.id, cost_usd=pytest.approx(3 * one))
    if how == "child":
        child_of(service, session).kill()
    else:
        await (crash(service) if how == "service" else service.stop())
        await service.start()
    assert (await service.session_where(session.id, reason="interrupted")).cost_usd == pytest.approx(3 * one)
    await service.call("session.resume", id=session.id)
    assert (await service.session_where(session.id, reason="reply")).cost_usd == pytest.approx(4 * one)


async def test_an_interrupt_at_any_moment_ends_the_turn_once_and_frees_its_slot(service, project, model):
    await service.call("settings.set", values={"max_running_sessions": 1})
    session, moments = await service.converse(project, "Warm"), random.Random(1)
    for number in range(25):
        service.events.clear()
        await service.call("session.send", id=session.id, text=f"Message {number}.")
        await asyncio.sleep(moments.random() ** 3 * 0.05)
        await asyncio.gather(*(service.call("session.interrupt", id=session.id) for _ in range(2)))
        assert not (await service.settled(session.id)).problem
        assert sum(isinstance(event, TurnEnded) for event in service.events) == 1, number
    assert (await service.converse(project, "Other")).reason == "reply"


async def test_a_start_that_is_cancelled_leaves_no_process_and_no_record(service):
    before = set(psutil.Process().children())
    for steps in range(12):
        starting = asyncio.create_task(service.core.hosts.local.spawn(["sleep", "600"], "/"))
        for _ in range(steps):
            await asyncio.sleep(0)
        if not starting.cancel():
            await service.core.hosts.local.end(starting.result())
        await asyncio.wait([starting])
        assert not await service.core.db.value("SELECT count(*) FROM processes")
        assert not [child for child in set(psutil.Process().children()) - before if is_alive(child)]


async def test_a_message_past_the_limit_is_refused_with_the_limit(service, project):
    with pytest.raises(OmniscioError, match="2,000,000"):
        await service.call("session.new", project=project.id, prompt="x" * 2_000_001)
    assert await service.call("session.list") == []
