import asyncio

import pytest

from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.events import TextAdded
from omniscio_tui.scripted.steps import Hold, Reply, Text, Thinking, call, say


def streamed(service):
    return service.until(lambda: any(isinstance(event, TextAdded) for event in service.events))


async def test_a_reply_is_stored_and_waits_unread(service, project, model):
    model.script.append(Reply([Thinking("Let me see."), Text("Hello **there**")]))
    session = await service.converse(project, "Say hello")
    assert (session.status, session.reason, session.title) == ("needs_you", "reply", "Say hello")
    assert session.preview == "Hello there"
    entries = await service.call("chat.entries", id=session.id)
    assert [(entry.seq, entry.role, entry.text, entry.state) for entry in entries] == [
        (0, "user", "Say hello", "done"),
        (1, "thinking", "Let me see.", "done"),
        (2, "assistant", "Hello **there**", "done"),
    ]
    assert [row.session_id for row in await service.call("inbox.list")] == [session.id]
    await service.call("chat.seen", id=session.id)
    assert (await service.call("session.get", id=session.id)).status == "idle"
    assert await service.call("inbox.count") == 0


async def test_a_chat_opened_mid_reply_has_the_text_so_far(service, project, model):
    model.script.append(say("x" * 64, hold=(hold := Hold(after=3))))
    session = await service.call("session.new", project=project.id, prompt="Go")

    async def caught_up():
        return (await service.call("chat.open", id=session.id)).entries[-1].text == "x" * 48

    await service.until(caught_up)
    hold.set()
    await service.settled(session.id)
    assert await service.texts(session.id, "assistant") == ["x" * 64]


async def test_messages_queue_while_claude_works_and_can_be_changed(service, project, model):
    model.script.append(say("x" * 64, hold=(hold := Hold(after=3))))
    session = await service.call("session.new", project=project.id, prompt="First")
    await streamed(service)
    second = await service.call("session.send", id=session.id, text="Secnd")
    third = await service.call("session.send", id=session.id, text="Third")
    await service.call("queue.edit", id=second.id, text="Second")
    await service.call("queue.cancel", id=third.id)
    assert [message.text for message in (await service.call("chat.open", id=session.id)).state.queued] == ["Second"]
    hold.set()
    await service.settled(session.id)
    assert await service.texts(session.id) == ["First", "x" * 64, "Second", "ok"]
    with pytest.raises(OmniscioError, match="already been sent"):
        await service.call("queue.cancel", id=second.id)


async def test_send_now_joins_the_running_turn(service, project, model):
    model.script.append(call("Bash", command="touch made"))
    session = await service.converse(project, "First")
    message = await service.call("session.send", id=session.id, text="Also this")
    await service.call("queue.send_now", id=message.id)
    await service.call("request.answer", id=(await service.request(session.id)).id, allow=True)
    await service.session_where(session.id, reason="reply")
    assert len(model.requests) == 2
    assert "Also this" in model.requests[1].text()


async def test_interrupt_keeps_the_partial_reply(service, project, model):
    model.script.append(say("x" * 64, hold=Hold(after=3)))
    session = await service.call("session.new", project=project.id, prompt="Go")
    await streamed(service)
    await service.call("session.interrupt", id=session.id)
    assert (await service.settled(session.id)).status == "idle"
    assert await service.texts(session.id) == ["Go", "x" * 48, "Interrupted."]
    assert (await service.reply(session.id, "Again")).reason == "reply"


async def test_text_from_a_dropped_stream_is_not_shown_twice(service, project, model):
    model.script.extend([Reply([Text("y" * 64)], drop_after=4), say("whole")])
    session = await service.converse(project, "Go")
    assert [text for text in await service.texts(session.id, "assistant") if text] == ["whole"]


async def test_the_cap_queues_sessions_and_a_waiting_one_holds_no_slot(service, project, model):
    await service.call("settings.set", values={"max_running_sessions": 1})
    model.script.extend([call("Bash", command="touch a"), say("x" * 64, hold=(hold := Hold(after=3)))])
    asking = await service.converse(project, "Ask")
    working = await service.call("session.new", project=project.id, prompt="Work")
    await streamed(service)
    queued = await service.call("session.new", project=project.id, prompt="Wait")
    await service.session_where(queued.id, status="starting", detail="Queued: next in line")
    await service.call("request.answer", id=(await service.request(asking.id)).id, allow=True)
    await service.session_where(queued.id, detail="Queued: 1 ahead")
    assert len(model.requests) == 2
    hold.set()
    done = await asyncio.gather(*(service.session_where(each.id, reason="reply") for each in (asking, working, queued)))
    assert [session.status for session in done] == ["needs_you"] * 3


async def test_subagent_steps_sit_under_their_call(service, project, model):
    model.script.append(call("Agent", description="Look around", prompt="SUBTASK", subagent_type="general-purpose"))
    model.responder = lambda request: say("Found it") if request.prompt().endswith("SUBTASK") else None
    session = await service.converse(project, "Delegate")
    [entry] = [entry for entry in await service.call("chat.entries", id=session.id) if entry.tool]
    assert (entry.text, entry.state, entry.tool.output, entry.tool.step_count) == ("Look around", "done", "Found it", 1)
    assert [step.text for step in (await service.call("chat.entry", entry_id=entry.id)).steps] == ["Found it"]


async def test_a_subagents_report_is_shown_without_what_the_cli_says_of_it(service, project, model):
    task = {"description": "Look around", "prompt": "SUBTASK", "subagent_type": "Explore", "run_in_background": False}
    model.script.extend([call("Agent", **task), call("Glob", pattern="*"), say("Found it\n  and more")])
    session = await service.converse(project, "Delegate")
    [entry] = [entry for entry in await service.call("chat.entries", id=session.id) if entry.tool]
    assert entry.tool.output == "Found it\n  and more"


async def test_the_todo_list_follows_the_agent(service, project, model):
    model.script.extend(
        [
            call("TaskCreate", subject="Dig", description="Dig the bed"),
            call("TaskCreate", subject="Sow", description="Sow the seeds"),
            call("TaskUpdate", taskId="1", status="completed"),
        ]
    )
    session = await service.converse(project, "Plan")
    todos = (await service.call("chat.open", id=session.id)).state.todos
    assert [(todo.text, todo.status) for todo in todos] == [("Dig", "completed"), ("Sow", "pending")]
