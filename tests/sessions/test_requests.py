import asyncio
import json
import re
from pathlib import Path

import pytest

from omniscio_tui.features.sessions import Sessions
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.scripted.steps import call, say
from tests.support.processes import child_of


async def outcomes(service):
    return [row[0] for row in await service.core.db.rows("SELECT outcome FROM requests")]


async def stop_child(service, session):
    await service.core.use(Sessions).runner(session).keeper.stop()


async def test_an_edit_is_asked_for_as_a_diff_and_recorded_as_one(service, project, model, folder):
    (file := folder / "a.txt").write_text("one\ntwo\n")
    model.script.extend(
        [call("Read", file_path=str(file)), call("Edit", file_path=str(file), old_string="two", new_string="2")]
    )
    session = await service.converse(project, "Edit it")
    request = await service.request(session.id)
    diff = "--- a.txt\n+++ a.txt\n@@ -1,2 +1,2 @@\n one\n-two\n+2"
    assert (session.reason, request.title, request.diff) == ("permission", "Edit a.txt", diff)
    await service.call("request.answer", id=request.id, allow=True)
    await service.session_where(session.id, reason="reply")
    assert file.read_text() == "one\n2\n"
    assert (await service.call("chat.entries", id=session.id))[2].tool.diff == diff


async def test_a_denial_carries_its_reason(service, project, model, folder):
    model.script.append(call("Bash", command="touch made"))
    session = await service.converse(project, "Go")
    await service.call("inbox.answer", id=(await service.call("inbox.list"))[0].id, allow=False, reason="Not here")
    await service.session_where(session.id, reason="reply")
    assert "Not here" in model.requests[1].tool_results()[0]["content"]
    assert not (folder / "made").exists()
    assert (await service.call("chat.entries", id=session.id))[1].tool.halt == "denied"


async def test_a_call_that_is_interrupted_was_stopped_and_did_not_fail(service, project, model):
    model.script.append(call("Bash", command="touch made"))
    session = await service.converse(project, "Go")
    await service.call("session.interrupt", id=session.id)
    await service.session_where(session.id, status="idle")
    assert (await service.call("chat.entries", id=session.id))[1].tool.halt == "stopped"


@pytest.mark.parametrize("scope", ["session", "project"])
@pytest.mark.parametrize("tool", ["Bash", "Write"])
async def test_a_grant_outlives_the_child_and_reaches_as_far_as_it_says(service, model, tmp_path, scope, tool):
    (folder := tmp_path / "garden [2] (old)").mkdir()  # a rule reads brackets as a pattern
    project = await service.call("project.add", path=str(folder), trust=True)
    steps = [
        call("Bash", command="touch made") if tool == "Bash" else call("Write", file_path=f"{folder}/{n}", content="x")
        for n in range(4)
    ]
    model.script.extend([steps[0], steps[1], say("one"), steps[2], say("two"), steps[3]])
    session = await service.converse(project, "Go")
    request = await service.request(session.id)
    await service.call("request.answer", id=request.id, allow=True, scope=scope)
    assert (await service.settled(session.id)).reason == "reply"
    await stop_child(service, session)
    assert (await service.reply(session.id, "Again")).reason == "reply"
    assert (await service.converse(project, "Another")).reason == ("reply" if scope == "project" else "permission")
    if (written := folder / ".claude/settings.local.json").exists() or scope == "project":
        assert json.loads(written.read_text())["permissions"]["allow"] == list(request.rules)


async def test_the_users_own_allow_rules_apply(service, project, model, environment):
    (claude := Path(environment["HOME"], ".claude")).mkdir(exist_ok=True)
    (claude / "settings.json").write_text(json.dumps({"permissions": {"allow": ["Bash(touch *)"]}}))
    model.script.append(call("Bash", command="touch made"))
    assert (await service.converse(project, "Go")).reason == "reply"


async def test_questions_wait_for_real_answers(service, project, model):
    options = [{"label": label, "description": label} for label in ("Peas", "Beans", "Kale")]
    questions = [
        {"question": "Which crops?", "header": "Crops", "options": options, "multiSelect": True},
        {"question": "And where?", "header": "Where", "options": options[:2], "multiSelect": False},
    ]
    model.script.append(call("AskUserQuestion", questions=questions))
    session = await service.converse(project, "Ask me")
    [row] = await service.call("inbox.list")
    assert (row.status, [each.multiple for each in (await service.request(session.id)).questions]) == (
        "question",
        [True, False],
    )
    with pytest.raises(OmniscioError, match="needs an answer"):
        await service.call("inbox.answer", id=row.id, allow=True)
    answers = {"Which crops?": "Peas, Kale", "And where?": "by the fence"}
    await service.call("request.answer", id=row.id, allow=True, answers=answers)
    await service.session_where(session.id, reason="reply")
    assert all(answer in model.requests[1].tool_results()[0]["content"] for answer in answers.values())


async def test_an_approved_plan_sets_the_mode_for_later_children(service, project, model, folder):
    await service.core.use(Sessions).store.update_project(project.id, defaults={"mode": "plan"})
    write = call("Write", file_path=f"{folder}/a", content="x")
    model.script.extend([call("ExitPlanMode"), say("Planned"), write])

    def write_the_plan_first(request):
        if len(model.requests) == 1:
            return call("Write", file_path=re.search(r"plan at (\S+\.md)", request.text())[1], content="# Dig")
        return None

    model.responder = write_the_plan_first
    session = await service.converse(project, "Plan")
    request = await service.request(session.id)
    assert (session.reason, request.body) == ("plan", "# Dig")
    await service.call("request.answer", id=request.id, allow=True, mode="acceptEdits")
    await service.session_where(session.id, reason="reply")
    await stop_child(service, session)
    assert (await service.reply(session.id, "Go")).reason == "reply"
    assert (folder / "a").exists()


async def test_a_message_leaves_an_open_request_alone(service, project, model):
    model.script.append(call("Bash", command="touch made"))
    session = await service.converse(project, "Go")
    assert (await service.reply(session.id, "One more thing")).reason == "permission"
    state = (await service.call("chat.open", id=session.id)).state
    assert (len(state.requests), len(state.queued), await outcomes(service)) == (1, 1, [None])


async def test_two_answers_at_once_count_as_one(service, project, model):
    model.script.append(call("Bash", command="echo x >> tally"))
    session = await service.converse(project, "Go")
    id = (await service.request(session.id)).id
    answers = (service.call("request.answer", id=id, allow=allow) for allow in (True, False))
    first, second = await asyncio.gather(*answers, return_exceptions=True)
    assert (first, second.code) == (None, "conflict")
    await service.session_where(session.id, reason="reply")
    assert (await outcomes(service), Path(project.path, "tally").read_text()) == (["allowed"], "x\n")


@pytest.mark.parametrize("how", ["interrupt", "pause", "crash", "restart"])
async def test_a_request_that_is_cut_off_is_withdrawn_and_says_so(service, project, model, folder, how):
    model.script.append(call("Bash", command="touch made"))
    session = await service.converse(project, "Go")
    request = await service.request(session.id)
    if how == "interrupt":
        await service.call("session.interrupt", id=session.id)
    elif how == "pause":
        await service.core.use(Sessions).hold(session.id, "paused")
    elif how == "crash":
        child_of(service, session).kill()
    else:
        await service.restart()
    status = {"interrupt": "idle", "pause": "paused"}.get(how, "needs_you")
    await service.session_where(session.id, status=status, reason="interrupted" if status == "needs_you" else None)
    assert await outcomes(service) == ["withdrawn"]
    assert "Withdrawn before it was answered: Run a command" in await service.texts(session.id, "notice")
    with pytest.raises(OmniscioError, match="no longer open"):
        await service.call("request.answer", id=request.id, allow=True)
    assert not (folder / "made").exists()


async def test_a_request_can_be_answered_much_later(service, project, model, clock, folder):
    model.script.append(call("Bash", command="touch made"))
    session = await service.converse(project, "Go")
    clock.advance(3600)
    await service.call("request.answer", id=(await service.request(session.id)).id, allow=True)
    assert (await service.settled(session.id)).reason == "reply"
    assert (folder / "made").exists()
