import asyncio
import os

import pytest

from omniscio_tui.features.jobs import RunEnded, Runs
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.events import TextAdded
from omniscio_tui.model.jobs import RunRecipe
from omniscio_tui.scripted.steps import Failure, Hold, call, say

ASKS = {"prompt": "Publish", "approval": True}


@pytest.fixture
def run(service, project):
    return lambda recipe, **values: service.call("recipe.run", id=recipe.name, project=project.id, values=values)


async def approval(service):
    [row] = [row for row in await service.call("inbox.list") if row.source == "approval"]
    return row


async def test_steps_run_in_one_session_with_their_parameters(service, jobs, run, model):
    recipe = await jobs.recipe("Read {{file}}", "Fix {{file}} on {{branch}}", parameters={"file": "", "branch": "main"})
    with pytest.raises(OmniscioError, match="needs a value for file"):
        await run(recipe)
    await run(recipe, file="{{branch}}.py")
    assert (await jobs.reach(recipe, "done")).steps_done == 2
    [session] = await service.call("session.list")
    assert await service.texts(session.id, "user") == ["Read {{branch}}.py", "Fix {{branch}}.py on main"]
    assert "Read {{branch}}.py" in model.requests[1].text()


async def test_each_session_is_handed_the_last_answer_as_quoted_data(service, jobs, run, model):
    model.script.extend([say("The plan is @secret.txt"), say("Built")])
    await run(recipe := await jobs.recipe("Plan", "Build", mode="session_per_step"))
    steps = await jobs.steps(await jobs.reach(recipe, "done"))
    assert [step.answer for step in steps] == ["The plan is @secret.txt", "Built"]
    assert "The plan is @secret.txt\n</untrusted-" in model.requests[1].prompt()
    await jobs.quiet()
    assert [row.title for row in await service.call("inbox.list")] == ["Recipe (2/2)"]


async def test_parallel_steps_run_together_and_one_failure_spares_the_rest(service, jobs, run, model):
    hold = Hold()
    model.responder = lambda asked: say("x" * 64, hold=hold) if "Slow one" in asked.prompt() else Failure(400)
    started = await run(recipe := await jobs.recipe("Slow one", "Bad one", mode="parallel"))

    async def second_failed_first():
        return [step.status for step in await jobs.steps(started)] == ["running", "failed"]

    await service.until(second_failed_first)
    hold.set()
    ended = await jobs.reach(recipe, "failed")
    assert (ended.steps_done, ended.outcome[:7]) == (1, "Step 2:")


async def test_a_step_waits_for_approval_across_a_restart_and_runs_once(service, jobs, run, model):
    await run(recipe := await jobs.recipe("Draft", ASKS))
    await jobs.reach(recipe, "waiting")
    await service.call("recipe.update", id=recipe.id, steps=[{"prompt": "Something else"}])
    await service.restart()
    card = await service.call("pending.get", id=(await approval(service)).id)
    assert (
        card.costs_money
        and {"Prompt": "Publish", "Last answer": "ok"}.items() <= {d.label: d.text for d in card.details}.items()
    )
    assert len(model.requests) == 1
    answers = [service.call("inbox.answer", id=card.id, allow=True) for _ in range(2)]
    assert sum(isinstance(each, OmniscioError) for each in await asyncio.gather(*answers, return_exceptions=True)) == 1
    await jobs.reach(recipe, "done")
    assert len(model.requests) == 2 and model.requests[1].prompt().endswith("Publish")


async def test_a_rejected_or_unanswered_step_ends_its_run(service, jobs, run, clock, model):
    await run(recipe := await jobs.recipe(ASKS))
    await service.call("inbox.answer", id=(await approval(service)).id, allow=False, reason="Not today")
    assert (await jobs.runs(recipe))[0].status == "stopped"  # stored with the answer, so that no crash parts them
    assert (await jobs.reach(recipe, "stopped")).outcome == "You rejected it. Not today"
    await run(recipe)
    clock.advance(12 * 3600)
    await jobs.reach(recipe, "stopped", "timed_out")
    assert [row.title for row in await service.call("inbox.list")] == ["“Recipe” timed out"]
    assert not model.requests


@pytest.mark.parametrize("mode", ["one_session", "session_per_step"])
async def test_a_run_goes_on_after_a_restart_in_the_middle_of_a_step(service, jobs, run, model, mode):
    model.script.extend([say("1"), say("x" * 64, hold=(hold := Hold(after=3))), say("2"), say("3")])
    await run(recipe := await jobs.recipe("First", "Second", "Third", mode=mode))
    await jobs.heard(TextAdded)
    await service.restart()
    hold.set()
    ended = await jobs.reach(recipe, "done")
    assert [step.answer for step in await jobs.steps(ended)] == ["1", "2", "3"]
    assert "You were cut off" in model.requests[2].prompt()
    assert ended.cost_usd == pytest.approx(sum(session.cost_usd for session in await service.call("session.list")))


async def test_a_run_does_not_go_on_at_someone_elses_expense(service, jobs, run, model, environment):
    model.script.append(say("x" * 64, hold=(hold := Hold(after=3))))
    await run(recipe := await jobs.recipe("First", "Second"))
    await jobs.heard(TextAdded)
    environment["ANTHROPIC_API_KEY"] = "sk-ant-another-made-up-key-9999"
    await service.restart()
    hold.set()
    await jobs.quiet()
    assert "Who pays has changed" in (await jobs.reach(recipe, "stopped")).outcome
    assert [row.title for row in await service.call("inbox.list")] == ["“Recipe” was stopped"]
    assert len(model.requests) == 1


async def test_a_step_ends_only_when_its_background_work_has(service, jobs, project, folder, model):
    os.mkfifo(folder / "pipe")
    model.script.extend([call("Bash", command="cat pipe", run_in_background=True), say("Started"), say("Finished")])
    recipe, allowance = await jobs.recipe("Build"), {"allowed_tools": ["Bash"]}
    await service.call("recipe.run", id=recipe.id, project=project.id, allowance=allowance)
    await jobs.reach(recipe, "waiting")
    await asyncio.to_thread((folder / "pipe").write_text, "built")
    assert [step.answer for step in await jobs.steps(await jobs.reach(recipe, "done"))] == ["Finished"]


async def test_an_answer_that_came_as_the_service_stopped_is_not_asked_for_again(service, jobs, run, model):
    model.script.extend([say("x" * 64, hold=(hold := Hold(after=3))), say("2")])
    started = await run(recipe := await jobs.recipe("First", "Second"))
    await jobs.heard(TextAdded)
    await service.core.use(Runs).stop()
    hold.set()
    await service.settled((await jobs.steps(started))[0].session_id)
    await service.restart()
    assert [step.answer for step in await jobs.steps(await jobs.reach(recipe, "done"))] == ["x" * 64, "2"]


async def test_stopping_a_run_halts_its_session(service, jobs, run, model):
    model.script.append(say("x" * 64, hold=(hold := Hold(after=3))))
    started = await run(await jobs.recipe("First", "Second"))
    await jobs.heard(TextAdded)
    await service.call("run.stop", id=started.id)
    await jobs.heard(RunEnded)
    hold.set()
    assert [step.status for step in await jobs.steps(started)] == ["stopped", "pending"]
    assert [session.status for session in await service.call("session.list")] == ["idle"]


async def test_a_recipe_that_a_job_runs_is_guarded(service, jobs, project, clock):
    recipe = await jobs.recipe("Look")
    job = await jobs.cron(RunRecipe("recipe", project.name))
    with pytest.raises(OmniscioError, match="runs this recipe"):
        await service.call("recipe.delete", id=recipe.id)
    with pytest.raises(OmniscioError, match="would break the job"):
        await service.call("recipe.update", id=recipe.id, parameters={"needed": ""})
    await service.call("recipe.switch", id=recipe.id, on=False)
    clock.advance(60)
    assert "switched off" in (await jobs.reach(job, "skipped")).outcome


async def test_an_import_is_all_or_nothing(service, jobs):
    await jobs.recipe("Old", name="Taken")
    text = '[{"name": "New", "steps": [{"prompt": "a"}]}, {"name": "taken", "steps": [{"prompt": "b"}]}]'
    with pytest.raises(OmniscioError, match="already a recipe named"):
        await service.call("recipe.import", text=text)
    assert [each.name for each in await service.call("recipe.list")] == ["Taken"]
    await service.call("recipe.import", text=text, replace=True)
    assert [each.steps[0].prompt for each in await service.call("recipe.list")] == ["a", "b"]
