import pytest

from omniscio_tui.features.channels.sms import POLL_SECONDS
from tests.support.channels import configure, health, message_where, record_arrivals, rows, stalled
from tests.support.control import fails
from tests.support.web_services import HANG, OUR_NUMBER, TwilioServer, twilio_error


async def texts(service, count=None):
    return sorted(row.title for row in await rows(service, "sms", count))


async def test_a_text_is_received_and_answered(service, twilio, clock):
    assert OUR_NUMBER in await service.call("channel.test", channel="sms")
    twilio.text("For another number", to="+15555550199")
    twilio.text("Lunch? 🍜")
    clock.advance(POLL_SECONDS)
    [row] = await rows(service, "sms", 1)
    assert (row.title, row.sender) == ("Lunch? 🍜", "+15555550123")
    with fails("too_large", "1,600"):
        await service.call("message.reply", id=row.id, text="x" * 1601)
    await message_where(service, (await service.call("message.reply", id=row.id, text="Yes & no")).id, state="sent")
    assert [(each["from"], each["to"], each["body"]) for each in twilio.sent] == [(OUR_NUMBER, row.sender, "Yes & no")]


async def test_the_first_look_takes_a_day_and_sets_nothing_off(service, start, tls, clock):
    twilio = await start(TwilioServer(clock, tls))
    arrivals = await record_arrivals(service)
    twilio.text("Old", ago=3 * 24 * 3600)
    twilio.text("Recent", ago=3600)
    await configure(service, **twilio.settings)
    await health(service, "sms", "working")
    assert await texts(service) == ["Recent"]
    twilio.text("News")
    clock.advance(POLL_SECONDS)
    assert await arrivals() == ["“News” arrived from +15555550123"]


async def test_a_failure_between_pages_loses_nothing_and_a_late_text_is_found(service, twilio, clock):
    for number in range(130):
        twilio.text(f"{number:03}", ago=number * 100)
    twilio.faults["next page"].append(twilio_error(429, 20429, "Too Many Requests"))
    clock.advance(POLL_SECONDS)
    await health(service, "sms", "failing")
    assert await rows(service, "channel") == []
    clock.advance(5)
    await health(service, "sms", "working")
    assert await texts(service) == [f"{number:03}" for number in range(130)]
    twilio.text("Listed late", ago=600)
    clock.advance(POLL_SECONDS)
    assert "Listed late" in await texts(service, 131)


@pytest.mark.parametrize(("method", "skip"), [("receive", 1), ("move_to", 0)])
async def test_a_crash_while_receiving_leaves_each_text_once(service, twilio, clock, method, skip):
    with stalled(method, skip=skip) as reached:
        for text in "abc":
            twilio.text(text)
        clock.advance(POLL_SECONDS)
        await reached.wait()
        await service.stop()
    await service.start()
    await health(service, "sms", "working")
    assert await texts(service) == ["a", "b", "c"]


async def test_each_way_that_sending_can_end_is_told(service, twilio, clock):
    async def send(text, *faults):
        twilio.faults["send"] += faults
        return (await service.call("sms.send", to="+1 (555) 555-0123", text=text)).id

    refused = await send("Refused", twilio_error(400, 21610, "Attempt to send to unsubscribed recipient"))
    assert "21610" in (await message_where(service, refused, state="failed")).problem
    await message_where(
        service, await send("Fault", twilio_error(500, 20500, "Internal Server Error")), state="unknown"
    )
    limited = await message_where(service, await send("Limited", twilio_error(429, 20429, "Too Many")), attempts=1)
    clock.advance(5)
    await message_where(service, limited.id, state="sent")
    twilio.sent[0].update(status="undelivered", error_code=30003)
    clock.advance(POLL_SECONDS)
    assert "30003" in (await message_where(service, limited.id, state="failed")).problem
    cut_off = await send("Cut off", HANG)
    await twilio.until(lambda: len(twilio.sent) == 2)
    await service.restart()
    await message_where(service, cut_off, state="unknown")
    assert [each["body"] for each in twilio.sent] == ["Limited", "Cut off"]
    assert len(await rows(service, "channel")) == 4


async def test_a_queued_text_is_not_lost_silently_when_the_account_goes(service, twilio):
    twilio.faults["send"].append(twilio_error(429, 20429, "Too Many Requests"))
    queued = await service.call("sms.send", to="+15555550123", text="Hello")
    await message_where(service, queued.id, attempts=1)
    await configure(service, twilio_auth_token=None)
    assert "no longer set up" in (await message_where(service, queued.id, state="failed")).problem


async def test_wrong_settings_are_named(service, twilio):
    await configure(service, twilio_number="+15555550111")
    with fails("unavailable", "has no number"):
        await service.call("channel.test", channel="sms")
    await configure(service, twilio_auth_token="wrong-token")
    with fails("unavailable", "refused the account SID"):
        await service.call("channel.test", channel="sms")


async def test_polling_goes_on_after_the_clock_is_set_back(service, twilio, clock):
    now = clock.now()
    twilio.text("Before")
    clock.set(now + 400 * 86400)
    await texts(service, 1)
    clock.set(now)
    twilio.text("After")
    assert await texts(service, 2) == ["After", "Before"]


async def test_a_full_disk_is_named_and_the_text_comes_once_there_is_room(service, twilio, clock):
    await service.core.db.write("PRAGMA query_only = ON")
    twilio.text("Lunch?")
    clock.advance(POLL_SECONDS)
    assert "Check the disk" in (await health(service, "sms", "failing")).detail
    await service.core.db.write("PRAGMA query_only = OFF")
    clock.advance(POLL_SECONDS)
    assert await texts(service, 1) == ["Lunch?"]
