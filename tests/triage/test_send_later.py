import time

import pytest

from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.scripted.steps import Failure
from tests.support.service import OUTSIDER


@pytest.mark.parametrize("down_for", [0, 3 * 86400])
async def test_a_scheduled_message_survives_a_restart_and_is_sent_once(service, add_session, model, clock, down_for):
    session = await add_session("Beans")
    await service.call("session.send_later", id=session.id, text="Water them", when="in 2h")
    await service.stop()
    clock.advance(down_for)
    await service.start()
    if not down_for:
        assert [(each.text, title) for each, title in await service.call("queue.scheduled")] == [
            ("Water them", "Beans")
        ]
        clock.advance(7202)
    await service.session_where(session.id, reason="reply")
    await service.restart()
    assert await service.core.timers.table.count("WHERE operation = 'queue.send_due'") == 0
    assert await service.texts(session.id, "user") == ["Water them"]
    assert len(model.requests) == 1
    assert ["is late" in text for text in await service.texts(session.id, "notice")] == [True] * bool(down_for)


async def test_a_scheduled_message_can_be_edited_moved_or_cancelled(service, add_session, clock):
    session = await add_session("Beans", hold="paused")
    moved, cancelled, edited = [
        await service.call("session.send_later", id=session.id, text=text, when=f"in {hours}h")
        for hours, text in enumerate(("Moved", "Cancelled", "Editd"), 1)
    ]
    await service.call("queue.reschedule", id=moved.id, when="in 9h")
    await service.call("queue.cancel", id=cancelled.id)
    await service.call("queue.edit", id=edited.id, text="Edited")
    clock.advance(4 * 3600)

    async def held():
        queued = (await service.call("chat.open", id=session.id)).state.queued
        return [(each.text, bool(each.send_at)) for each in queued] == [("Edited", False), ("Moved", True)]

    await service.until(held)
    assert (await service.call("session.get", id=session.id)).status == "paused"


async def test_a_message_can_wait_for_the_usage_limit_to_reset(service, add_session, model, environment, clock):
    session, when = await add_session("Beans"), "when my usage limit resets"
    with pytest.raises(OmniscioError, match="has not reported"):
        await service.call("session.send_later", id=session.id, text="Go on", when=when)
    # The CLI reports plan limits only for a subscription.
    environment["CLAUDE_CODE_OAUTH_TOKEN"] = environment.pop("ANTHROPIC_API_KEY")
    await service.restart()
    reset = int(time.time()) + 3600
    limit = {"status": "rejected", "reset": reset, "representative-claim": "five_hour", "5h-reset": reset}
    limit |= {"5h-utilization": 1, "7d-utilization": 0.4, "7d-reset": reset + 86400}
    model.script.append(Failure(429, headers={f"anthropic-ratelimit-unified-{k}": str(v) for k, v in limit.items()}))
    assert (await service.reply(session.id, "Dig")).reason == "error"
    limits = await service.until(lambda: service.call("usage.limits", session_id=session.id))
    assert [(each.window, each.status, each.utilization) for each in limits] == [
        ("five_hour", "rejected", 1),
        ("seven_day", "allowed", 0.4),
    ]
    assert (await service.call("session.send_later", id=session.id, text="Go on", when=when)).send_at == reset + 60
    clock.advance(3700)
    await service.session_where(session.id, reason="reply")
    assert model.requests[-1].prompt().endswith("Go on")
    assert await service.call("usage.limits")
    environment["ANTHROPIC_API_KEY"] = environment.pop("CLAUDE_CODE_OAUTH_TOKEN")
    await service.restart()
    assert await service.call("usage.limits") == []


async def test_an_agents_message_needs_approval_and_stays_plain_text(service, add_session):
    session = await add_session("Beans")
    drafted = await service.call_as(OUTSIDER, "session.send_later", id=session.id, text="/clear", when="2031-01-06")
    assert await service.call("queue.scheduled") == []
    action = await service.call("pending.approve", id=drafted.id)
    assert [each.text for each in action.details] == ["Mon 6 Jan 2031, 09:00 UTC", "/clear"]
    assert action.costs_money and (await service.call("queue.scheduled"))[0][0].literal
