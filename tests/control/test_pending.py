import asyncio
from unittest.mock import AsyncMock

import pytest

from omniscio_tui.core.feature import Feature
from omniscio_tui.core.operations import Caller, Kind, Preview, operation, preview
from omniscio_tui.features.askers import Askers
from omniscio_tui.features.inbox import Notices
from omniscio_tui.features.sessions import Sessions
from omniscio_tui.model.errors import OmniscioError
from tests.support.control import fails
from tests.support.service import OUTSIDER


class Garden(Feature):
    """One change to our own data, and one to the world outside. Each stops half-way until `carry_on` is set."""

    def __init__(self, core):
        super().__init__(core)
        self.waterings, self.begun, self.carry_on = 0, asyncio.Event(), asyncio.Event()

    @operation("garden.note", Kind.CHANGE)
    async def note(self, fail: bool = False) -> None:
        await self.core.use(Notices).post("Noted")
        self.begun.set()
        await self.carry_on.wait()
        if fail:
            raise OmniscioError("The pencil broke.")

    @operation("garden.water", Kind.CHANGE, outside=True)
    async def water(self) -> None:
        self.waterings += 1
        self.begun.set()
        await self.carry_on.wait()

    @preview("garden.note")
    async def _preview_note(self) -> Preview:
        return Preview("Make a note")

    @preview("garden.water")
    async def _preview_water(self) -> Preview:
        return Preview("Water the garden")


async def propose_light(service, caller=OUTSIDER):
    return (await service.call_as(caller, "settings.set", values={"theme": "light"})).id


async def cut_off(service, name):
    """Approve an operation, and have the service go down in the middle of it."""
    garden, id = service.core.use(Garden), (await service.call_as(OUTSIDER, name)).id
    service.core.tasks.spawn(service.call("pending.approve", id=id))
    await garden.begun.wait()
    await service.core.tasks.cancel_all()
    await service.restart()
    service.core.use(Garden).carry_on.set()
    return await service.call("pending.get", id=id)


async def test_an_action_survives_a_restart_and_stays_in_the_history(service):
    id = await propose_light(service)
    await service.restart()
    [row] = await service.call("inbox.list")
    assert (row.id, row.sender, row.title) == (id, "An outside agent", "Change settings: Theme")
    await service.call("inbox.answer", id=id, allow=True)
    await service.restart()
    [done] = await service.call("pending.list", settled=True)
    assert (done.status, done.details[0].text) == ("done", "dark → light")
    assert (await service.call("settings.get"))["theme"] == "light"


@pytest.mark.parametrize("name", ["garden.note", "garden.water"])
async def test_answers_that_arrive_together_run_it_once(service, name):
    (garden := service.core.use(Garden)).carry_on.set()
    id = (await service.call_as(OUTSIDER, name)).id
    service.core.pending.when_settled.append(told := AsyncMock())
    answers = [service.call(verb, id=id) for verb in ("pending.approve", "pending.approve", "pending.reject")]
    results = await asyncio.gather(*answers, return_exceptions=True)
    assert [each.code for each in results if isinstance(each, OmniscioError)] == ["conflict"] * 2
    [settled] = [each.args[0] for each in told.await_args_list]
    assert garden.waterings + await service.core.use(Notices).count() == (settled.status == "done")


@pytest.mark.parametrize("by_hand", [False, True])
async def test_it_fails_visibly_if_what_it_would_change_has_changed(service, by_hand):
    id = await propose_light(service)
    if by_hand:
        service.home.settings.write_text('theme = "nord"\n')
    else:
        await service.call("settings.set", values={"theme": "nord"})
    with fails("conflict", "has changed since"):
        await service.call("pending.approve", id=id)
    assert (await service.call_as(OUTSIDER, "pending.get", id=id)).status == "failed"
    assert (await service.call("settings.get"))["theme"] == "nord"


async def test_a_change_that_fails_half_way_leaves_nothing_behind(service):
    service.core.use(Garden).carry_on.set()
    id = (await service.call_as(OUTSIDER, "garden.note", fail=True)).id
    with fails("invalid", "pencil"):
        await service.call("pending.approve", id=id)
    assert (await service.call("pending.get", id=id)).outcome == "The pencil broke."
    assert await service.call("inbox.list") == []


async def test_an_outside_effect_that_was_cut_off_is_unknown_and_never_repeated(service):
    action = await cut_off(service, "garden.water")
    assert action.status == "unknown" and action.outcome.startswith("Outcome unknown")
    assert [row.title for row in await service.call("inbox.list")] == ["Outcome unknown: Water the garden"]
    with fails("conflict"):
        await service.call("pending.approve", id=action.id)
    assert service.core.use(Garden).waterings == 0


async def test_a_change_to_our_own_data_that_was_cut_off_waits_again(service):
    action = await cut_off(service, "garden.note")
    assert (action.status, await service.core.use(Notices).count()) == ("pending", 0)
    await service.call("pending.approve", id=action.id)
    assert await service.core.use(Notices).count() == 1


async def test_a_reason_for_rejecting_goes_straight_to_the_helper_that_asked(service, model):
    chat = await service.call("ask.open")
    await service.reply(chat.id, "Brighten the screen")
    id = await propose_light(service, Caller("ask", "Ask Omniscio", chat.id))
    await service.call("pending.reject", id=id, reason="Try nord instead")
    await service.settled(chat.id)
    assert (await service.texts(chat.id))[-2:] == ["Rejected: Change settings: Theme. Try nord instead", "ok"]
    assert "Try nord instead" in model.requests[-1].prompt()


async def test_an_answer_wakes_no_archived_session(service, project):
    session = await service.core.use(Sessions).create(project, title="Old", hold="archived", status="archived")
    id = await propose_light(service, await service.core.use(Askers).outsider(session.id))
    await service.call("pending.reject", id=id, reason="Too late")
    assert (await service.call("session.get", id=session.id)).status == "archived"
    assert await service.texts(session.id, "notice") == ["Rejected: Change settings: Theme. Too late"]


async def test_an_outsider_cannot_speak_from_a_helpers_chat_or_read_its_requests(service):
    chat = await service.call("ask.open")
    assert await service.core.use(Askers).outsider(chat.id) == OUTSIDER
    id = await propose_light(service, Caller("ask", "Ask Omniscio", chat.id))
    with fails("refused"):
        await service.call_as(OUTSIDER, "pending.get", id=id)
