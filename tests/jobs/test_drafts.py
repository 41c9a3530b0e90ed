import pytest

from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.jobs import MessageSession, RunCommand, RunRecipe, StartSession
from tests.support.jobs import PING
from tests.support.service import OUTSIDER


@pytest.fixture
def draft(service, jobs):
    async def card(operation, **arguments):
        return await service.call("pending.get", id=(await service.call_as(OUTSIDER, operation, **arguments)).id)

    return card


def facts(card):
    return {detail.label: detail.text for detail in card.details}


async def test_a_card_gives_everything_that_would_run(service, draft, project, folder):
    prompt, allowance = "Tidy up. " * 500, {"model": "haiku", "mode": "acceptEdits", "allowed_tools": ["Bash(make:*)"]}
    effect = StartSession("garden", prompt)
    card = await draft(
        "cron.create", name="Tidy", schedule="0 9 * * 1", time_zone="Europe/Paris", effect=effect, allowance=allowance
    )
    assert card.costs_money
    assert facts(card) == {
        "When": "At 09:00 on Monday (Europe/Paris)",
        "Next runs": "Mon 4 Jan 2027, 09:00 CET\nMon 11 Jan 2027, 09:00 CET\nMon 18 Jan 2027, 09:00 CET",
        "Does": "Start a session in a project",
        "Paid by": (await service.call("payer")).label,
        "Model": "haiku",
        "Permissions": "Edits files without asking",
        "Allowed tools": "Bash(make:*)",
        "Project": "garden",
        "Folder": str(folder),
        "Prompt": prompt,
    }
    assert await service.call("job.list") == []
    service.clock.advance(7 * 86_400)
    await service.call("pending.approve", id=card.id)
    [job] = await service.call("job.list")
    assert (job.effect, job.allowance.model) == (StartSession(project.id, prompt), "haiku")


async def test_an_edit_shows_before_and_after_and_fails_if_the_job_has_moved_on(service, jobs, draft):
    job = await jobs.cron(RunCommand("make test"), "@daily")
    card = await draft("cron.update", id=job.id, effect=RunCommand("make deploy"))
    assert not card.costs_money
    assert "-Command: make test\n+Command: make deploy" in facts(card)["Before and after"]
    await service.call("cron.update", id=job.id, schedule="@hourly")
    with pytest.raises(OmniscioError, match="has changed since"):
        await service.call("pending.approve", id=card.id)
    assert (await service.call("job.get", id=job.id)).effect.command == "make test"


async def test_a_jobs_card_holds_its_recipe_to_the_steps_that_were_shown(service, jobs, draft, project):
    recipe = await jobs.recipe("Look at {{part}}", parameters={"part": ""})
    effect = RunRecipe(recipe.id, project.id, {"part": "the docs"})
    card = await draft("automation.create", name="Look", trigger={"event": "failed"}, effect=effect)
    assert facts(card)["Step 1"] == "Look at the docs"
    await service.call("recipe.update", id=recipe.id, steps=[{"prompt": "Delete {{part}}"}])
    with pytest.raises(OmniscioError, match="has changed since"):
        await service.call("pending.approve", id=card.id)


async def test_every_change_waits_for_the_owner_and_then_happens(service, jobs, draft, project):
    job, rule, recipe = (
        await jobs.cron(),
        await jobs.automation("failed"),
        await jobs.recipe({"prompt": "Go", "approval": True}),
    )

    async def state():
        return await service.call("job.list"), await service.call("recipe.list"), await jobs.runs()

    async def approve(operation, **arguments):
        before, card = await state(), await draft(operation, **arguments)
        assert await state() == before
        done = await service.call("pending.approve", id=card.id)
        assert await state() != before
        return done.result

    await approve("automation.update", id=rule.id, trigger={"event": "inbox", "sender": "Nobody"})
    await approve("job.run", id=job.id)
    await approve("recipe.update", id=recipe.id, description="New")
    await approve("run.stop", id=(await approve("recipe.run", id=recipe.id, project=project.id))["id"])
    for area, id in (("job", job.id), ("recipe", recipe.id)):
        await approve(f"{area}.switch", id=id, on=False)
        await approve(f"{area}.switch", id=id, on=True)
        assert facts(await draft(f"{area}.delete", id=id))["Take care"].startswith("This is permanent")
        await approve(f"{area}.delete", id=id)


async def test_a_job_cannot_reach_a_helper_or_an_untrusted_folder(service, draft, tmp_path):
    untrusted = await service.call("project.add", path=str(tmp_path))
    helper = await service.call("ask.open")
    for effect in (
        MessageSession(helper.id, "Hi"),
        StartSession(helper.project_id, "Hi"),
        RunCommand("true", untrusted.id),
    ):
        with pytest.raises(OmniscioError, match=r"helper|not trusted|no session"):
            await draft("cron.create", name="No", schedule="@daily", effect=effect)
    with pytest.raises(OmniscioError, match="not a time zone"):
        await draft("cron.create", name="No", schedule="@daily", effect=PING, time_zone="../Mars")
