import shlex

import pytest

from omniscio_tui.features.arrivals import Arrivals, Arrived
from omniscio_tui.features.inbox import Notices
from omniscio_tui.features.sessions import Sessions
from omniscio_tui.model.jobs import MessageSession, PostToInbox, RunCommand, RunRecipe, StartSession
from omniscio_tui.scripted.steps import Failure, Hold, call, say
from tests.support.command import OMNISCIO
from tests.support.control import fails
from tests.support.jobs import follows_a_turn
from tests.support.service import OUTSIDER
from tests.support.turns import crash

OPTIONS = [{"label": label, "description": label} for label in ("Red", "Blue")]
QUESTION = {"question": "Which?", "header": "Colour", "multiSelect": False, "options": OPTIONS}


async def mail(service, text, sender="billing@example.com"):
    item = Arrived(id="mail-1", source="email", sender=sender, title="Hello", text=text)
    await service.core.use(Arrivals).announce(item)


async def counts(jobs, *rules):
    await jobs.quiet()
    return [len(await jobs.runs(rule)) for rule in rules]


async def test_sessions_set_off_the_automations_that_match(service, jobs, project, model):
    rules = [await jobs.automation(event, project=project.name) for event in ("finished", "failed", "needs_you")]
    rules += [await jobs.automation("finished", project="claude"), await jobs.automation("finished", contains="GREEN")]
    model.script.append(say("All green"))
    session = await service.converse(project, "Test")
    assert await counts(jobs, *rules) == [1, 0, 0, 0, 1]
    assert (await jobs.notices())[0].body == "The session “Test” finished"
    model.responder = lambda asked: Failure(400)
    await service.reply(session.id, "Again")
    assert await counts(jobs, *rules) == [1, 1, 0, 0, 1]
    model.responder = lambda asked: call("AskUserQuestion", questions=[QUESTION])
    await service.reply(session.id, "Ask me")
    assert await counts(jobs, *rules) == [1, 1, 1, 0, 1]


@pytest.mark.parametrize("visibility", ["hidden", "private"])
async def test_hidden_and_private_sessions_trigger_nothing(service, jobs, project, visibility):
    rules = [await jobs.automation("finished"), await jobs.automation("inbox")]
    session = await service.core.use(Sessions).create(project, visibility=visibility)
    assert (await service.reply(session.id, "Secret")).preview == "ok"
    await service.core.use(Notices).post("About it", session_id=session.id)
    await service.core.use(Notices).post("For the owner alone", private=True)
    assert await counts(jobs, *rules) == [0, 0]


async def test_an_items_text_reaches_a_session_quoted_and_a_command_not_at_all(service, jobs, project, folder, model):
    (folder / "secret.txt").write_text("hunter2")
    reads = await jobs.automation("inbox", StartSession(project.id, "Sum it up"), source="Email", sender="@example")
    shell = await jobs.automation("inbox", RunCommand('echo "$@"; env; cat', project.id), contains="invoice")
    await mail(service, "Nothing", sender="someone@elsewhere.test")
    await mail(service, text := "x" * 5000 + " Invoice $(touch made) @secret.txt")
    assert await counts(jobs, reads, shell) == [1, 1]
    assert f"{text}\n</untrusted-" in model.requests[0].prompt()
    assert "hunter2" not in model.requests[0].text()
    assert "Invoice" not in (await jobs.steps(await jobs.reach(shell, "done")))[0].answer
    assert not (folder / "made").exists()


async def test_notices_and_approvals_are_inbox_items(service, jobs):
    rules = [await jobs.automation("inbox", RunCommand("true"), source=source) for source in ("notice", "approval")]
    await service.core.use(Notices).post("Look")
    assert await counts(jobs, *rules) == [1, 0]
    service.clock.advance(1)
    await service.call_as(OUTSIDER, "recipe.create", name="New", steps=[{"prompt": "Go"}])
    assert await counts(jobs, *rules) == [1, 1]


async def test_items_that_arrive_during_a_run_wait_their_turn_across_a_restart(service, jobs, project, model):
    model.script.append(say("x" * 64, hold=(hold := Hold())))
    rule = await jobs.automation("inbox", StartSession(project.id, "Read it"))
    for text in ("First mail", "Second mail"):
        await mail(service, text)
    await jobs.reach(rule, "running", "queued")
    await service.restart()
    hold.set()
    await jobs.reach(rule, "done", "done")
    assert "Second mail" in model.requests[-1].prompt()


@pytest.mark.parametrize("kind", ["session", "message", "recipe"])
async def test_an_on_finish_automation_never_sets_itself_off(service, jobs, project, model, kind):
    session = await service.converse(project, "Hello")
    recipe = await jobs.recipe("One", "Two", mode="session_per_step")
    effect, turns = {
        "session": (StartSession(project.id, "More"), 1),
        "message": (MessageSession(session.id, "More"), 1),
        "recipe": (RunRecipe(recipe.id, project.id), 2),
    }[kind]
    await jobs.quiet()
    rule = await jobs.automation("finished", effect)
    for times in (1, 2):  # the owner's next message is a new event
        await service.reply(session.id, "Go")
        assert await counts(jobs, rule) == [times]
    assert len(model.requests) == 3 + 2 * turns


async def test_a_ring_through_a_post_a_recipe_and_a_message_goes_round_once(service, jobs, project, model):
    session = await service.converse(project, "Hello")
    recipe = await jobs.recipe("One", "Two")
    await jobs.quiet()
    ring = [
        await jobs.automation("inbox", RunRecipe(recipe.id, project.id)),
        await jobs.automation("finished", MessageSession(session.id, "More")),
        await jobs.automation("finished", PostToInbox("Finished")),
    ]
    await mail(service, "Start")
    assert await counts(jobs, *ring) == [1, 1, 1]
    assert len(model.requests) == 4


async def test_automations_that_all_post_and_all_listen_run_once_each(service, jobs):
    rules = [await jobs.automation("inbox", name=f"Rule {number}") for number in range(8)]
    await mail(service, "Start")
    assert await counts(jobs, *rules) == [1] * 8


async def test_a_runs_own_approval_and_time_out_do_not_set_it_off(service, jobs, project, clock):
    recipe = await jobs.recipe({"prompt": "Publish", "approval": True})
    rule = await jobs.automation("inbox", RunRecipe(recipe.id, project.id))
    await mail(service, "Start")
    await jobs.reach(rule, "waiting")
    await jobs.quiet()
    clock.advance(12 * 3600)
    await jobs.quiet()
    assert [run.status for run in await jobs.runs(rule)] == ["timed_out"]


async def test_a_command_that_asks_for_something_does_not_set_itself_off(service, jobs):
    asks = shlex.join([*OMNISCIO, "cron", "add", "More", "@daily", "--inbox", "More"])
    rule = await jobs.automation("inbox", RunCommand(asks))
    await mail(service, "Start")
    await jobs.reach(rule, "done")
    assert await counts(jobs, rule) == [1]
    assert [action.operation for action in await service.call("pending.list")] == ["cron.create"]


async def test_an_item_stored_just_before_a_crash_sets_its_automation_off_once(service, jobs, monkeypatch):
    rule = await jobs.automation("inbox", RunCommand("true"), contains="Rain")
    monkeypatch.setattr(service.core.tasks, "spawn", lambda work: work.close())  # nothing after the commit happens
    await service.core.use(Notices).post("Rain")
    monkeypatch.undo()
    assert await counts(jobs, rule) == [0]
    for _ in range(2):
        await service.restart()
        await jobs.reach(rule, "done")
        assert await counts(jobs, rule) == [1]


@pytest.mark.parametrize(
    ("event", "step"),
    [("finished", say("Done")), ("failed", Failure(400)), ("needs_you", call("AskUserQuestion", questions=[QUESTION]))],
)
async def test_a_turn_that_ends_just_before_a_crash_sets_its_automation_off_once(
    service, jobs, project, model, monkeypatch, event, step
):
    rule = await jobs.automation(event)
    spawn = service.core.tasks.spawn
    monkeypatch.setattr(service.core.tasks, "spawn", lambda work: work.close() if follows_a_turn(work) else spawn(work))
    model.responder = lambda asked: step
    await service.converse(project, "Test")
    assert await counts(jobs, rule) == [0]
    await crash(service)
    await service.start()
    assert await counts(jobs, rule) == [1]
    await service.restart()
    assert await counts(jobs, rule) == [1]


async def test_a_source_that_could_never_match_is_refused(jobs):
    with fails("invalid", "There are: email, telegram, sms, approval, notice"):
        await jobs.automation("inbox", source="e-mail")


async def test_names_match_without_case_in_any_alphabet(service, jobs):
    rule, recipe = await jobs.automation("inbox", name="Été"), await jobs.recipe("Look", name="Été")
    assert [await service.call(get, id="ÉTÉ") for get in ("job.get", "recipe.get")] == [rule, recipe]
    with fails("conflict", "already a recipe"):
        await jobs.recipe("Look", name="été")
