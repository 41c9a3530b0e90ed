import asyncio
import logging
import sqlite3

import pytest

from omniscio_tui.features.channels.outbox import Outbox
from omniscio_tui.scripted.steps import call, say
from tests.support.channels import CHIEF, configure, health, message_where, rows, stalled
from tests.support.control import fails
from tests.support.service import OUTSIDER
from tests.support.web_services import BOT_TOKEN, DROP, HANG, OWNER_CHAT, buttons, telegram_error

STRANGER = 777


async def texts(service, count=None):
    return sorted(row.title for row in await rows(service, "telegram", count))


@pytest.fixture
async def forwarding(telegram, service):
    await configure(service, telegram_forward="always")
    return telegram


async def test_only_the_chat_with_the_code_is_listened_to_and_the_code_works_once(service, bot, clock):
    expired = (await service.call("telegram.pair")).code
    clock.advance(601)
    bot.write(expired, chat=STRANGER)
    await bot.confirmed()
    code = (await service.call("telegram.pair")).code
    for text, chat in (("Hello", OWNER_CHAT), ("WRONGWRONG", STRANGER), (code, -5), (f"/start {code}", OWNER_CHAT)):
        bot.write(text, chat)
    for text, chat in ((code, STRANGER), ("From a stranger", STRANGER), ("From me", OWNER_CHAT)):
        bot.write(text, chat)
    await bot.confirmed()
    await bot.sent_with("Paired")
    assert await texts(service) == ["From me"]
    assert [each["chat_id"] for each in bot.sent] == [OWNER_CHAT]
    assert "paired with Owner" in await service.call("channel.test", channel="telegram")
    await service.call("telegram.unpair")
    bot.write("After unpairing")
    await bot.confirmed()
    assert await texts(service) == ["From me"]


async def test_a_message_is_answered_and_a_limit_is_waited_out(service, telegram, clock):
    telegram.write("Ping")
    [row] = await rows(service, "telegram", 1)
    with fails("too_large", "4,096"):
        await service.call("message.reply", id=row.id, text="x" * 4097)
    telegram.faults["sendMessage"].append(telegram_error(429, "Too Many Requests: retry after 40", retry_after=40))
    reply = await service.call("message.reply", id=row.id, text="*Pong*")
    assert (await message_where(service, reply.id, attempts=1)).retry_at >= reply.at + 40
    clock.advance(40)
    await message_where(service, reply.id, state="sent")
    [sent] = telegram.sent
    assert sent["text"] == "*Pong*" and "parse_mode" not in sent and "reply_parameters" in sent
    assert await texts(service) == []


async def test_a_blocked_bot_is_one_notice_and_what_waits_goes_in_order_afterwards(service, telegram, clock):
    telegram.write("Ping")
    [row] = await rows(service, "telegram", 1)
    clock.set(clock.now())
    telegram.faults["sendMessage"].append(telegram_error(403, "Forbidden: bot was blocked by the user"))
    async with service.core.db.transaction():
        for text in ("First", "Second", "Third"):
            await service.call("message.reply", id=row.id, text=text)
    assert "unblock" in (await health(service, "telegram", "failing")).detail
    assert [row.title for row in await rows(service, "channel")] == ["Telegram is not working"]
    clock.advance(5)
    await telegram.sent_with("Third")
    assert [each["text"] for each in telegram.sent] == ["First", "Second", "Third"]
    await health(service, "telegram", "working")
    assert await rows(service, "channel") == []


async def test_more_updates_than_one_answer_holds_all_arrive(service, telegram):
    for number in range(120):
        telegram.write(f"{number:03}")
    await telegram.confirmed()
    assert await texts(service) == [f"{number:03}" for number in range(120)]


@pytest.mark.parametrize(("method", "after"), [("receive", False), ("receive", True), ("move_to", True)])
async def test_a_crash_while_storing_leaves_one_row_for_each_message(service, telegram, method, after):
    with stalled(method, after=after, skip=1) as reached:
        for text in "abc":
            telegram.write(text)
        await reached.wait()
        await service.stop()
    await service.start()
    await telegram.confirmed()
    assert await texts(service) == ["a", "b", "c"]


async def test_a_crash_between_storing_and_acknowledging_repeats_nothing(service, telegram, clock):
    telegram.faults["getUpdates"].append(telegram_error(502, "Bad Gateway"))
    telegram.write("Once")
    await health(service, "telegram", "failing")
    assert telegram.unconfirmed
    await service.restart()
    await telegram.confirmed()
    assert await texts(service) == ["Once"]


async def test_another_bot_with_lower_ids_has_a_position_and_a_pairing_of_its_own(service, telegram):
    telegram.token, telegram.next_update = "2002:another-made-up-token", 3
    await configure(service, **telegram.settings)
    code = (await service.call("telegram.pair")).code
    for text in ("Before pairing", code, "Heard"):
        telegram.write(text)
    assert await texts(service, 1) == ["Heard"]


async def test_ids_that_start_lower_after_a_quiet_week_are_heard(service, telegram, clock):
    await service.stop()
    clock.advance(8 * 24 * 3600)
    telegram.next_update = 7
    telegram.write("After a week")
    await service.start()
    assert await texts(service, 1) == ["After a week"]


async def test_a_conflict_is_visible_posts_one_notice_and_ends_by_itself(service, telegram, clock):
    telegram.webhook = "https://example.org/hook"
    await service.restart()
    assert "Another program" in (await health(service, "telegram", "failing")).detail
    with fails("unavailable", "webhook"):
        await service.call("channel.test", channel="telegram")
    [notice] = await rows(service, "channel")
    assert notice.title == "Telegram is not working"
    state = await service.call_as(OUTSIDER, "state")
    assert {each["id"]: each["status"] for each in state.integrations}.items() >= {"telegram": "failing"}.items()
    telegram.webhook = ""
    clock.advance(5)
    await health(service, "telegram", "working")
    assert await rows(service, "channel") == []


async def test_the_token_stays_out_of_errors_and_logs(service, bot, caplog):
    caplog.set_level(logging.INFO, "omniscio_tui")
    bot.faults["getMe"] += [telegram_error(400, f"Bad Request: /bot{BOT_TOKEN}/getMe"), DROP, (200, "garbled")]
    for _ in range(3):
        with fails("unavailable") as raised:
            await service.call("channel.test", channel="telegram")
        assert "Telegram" in raised.value.message and BOT_TOKEN not in raised.value.message
    assert BOT_TOKEN not in caplog.text + repr(await service.call("state"))


async def test_an_untrusted_certificate_and_a_plain_address_are_refused(service, bot, environment):
    del environment["SSL_CERT_FILE"]
    await service.restart()
    assert "CERTIFICATE_VERIFY_FAILED" in (await health(service, "telegram", "failing")).detail
    with fails("invalid", "https"):
        service.core.settings.check({"telegram_base_url": "http://example.org"})


@pytest.mark.parametrize("fault", [HANG, DROP])
async def test_a_send_that_was_cut_off_is_unknown_and_not_repeated(service, telegram, fault):
    telegram.write("Ping")
    [row] = await rows(service, "telegram", 1)
    telegram.faults["sendMessage"].append(fault)
    reply = await service.call("message.reply", id=row.id, text="First")
    await telegram.sent_with("First")
    if fault == HANG:
        await service.restart()
    await message_where(service, reply.id, state="unknown")
    await service.call("message.reply", id=row.id, text="Second")
    await telegram.sent_with("Second")
    assert [each["text"] for each in telegram.sent] == ["First", "Second"]


async def test_a_button_answers_its_own_request_alone_and_a_reply_goes_to_the_session(
    service, forwarding, project, folder, model
):
    model.script.extend([call("Bash", command="touch one"), call("Bash", command="touch two"), say("All done.")])
    session = await service.converse(project, "Work")
    first = await forwarding.sent_with("touch one")
    assert first["link_preview_options"] == {"is_disabled": True}
    forwarding.press(first, "Allow", user=STRANGER)
    await forwarding.confirmed()
    assert not (folder / "one").exists() and forwarding.toasts == []
    forwarding.press(first, "Allow")
    second = await forwarding.sent_with("touch two")
    forwarding.press(first, "Allow")
    forwarding.write("yes", reply_to=second)
    done = await forwarding.sent_with("All done.")
    assert forwarding.toasts == ["Allowed.", "That request is no longer open."]
    assert first["message_id"] in forwarding.cleared
    assert (folder / "one").exists() and not (folder / "two").exists()

    await service.until(lambda: _all_sent(service))
    forwarding.write("/clear", reply_to=done)
    await forwarding.sent_with("Sent to the session.")
    await service.settled(session.id)
    assert await service.texts(session.id, "user") == ["Work", "/clear"]
    assert (await service.texts(session.id, "assistant"))[-1] == "ok"
    assert await texts(service) == []


async def _all_sent(service):
    return not await service.call("message.list")


async def test_a_question_is_answered_by_number(service, forwarding, project, model):
    options = [{"label": label, "description": ""} for label in ("Roses", "Tulips")]
    question = {"question": "Which flower?", "header": "Flower", "options": options, "multiSelect": False}
    model.script.extend([call("AskUserQuestion", questions=[question]), say("Planted.")])
    await service.converse(project, "Plant")
    asked = await forwarding.sent_with("2. Tulips")
    await service.until(lambda: _all_sent(service))
    forwarding.write("2", reply_to=asked)
    await forwarding.sent_with("Planted.")
    assert "Tulips" in str(model.requests[-1].tool_results())


async def test_a_request_too_long_to_show_cannot_be_allowed_there(service, forwarding, project):
    drafted = await service.call_as(OUTSIDER, "session.new", project=project.id, prompt="word " * 1000)
    shown = await forwarding.sent_with("cannot be shown whole")
    assert list(buttons(shown)) == ["Deny"]
    forwarding.press(shown, data=buttons(shown)["Deny"].replace("deny", "allow"))
    await forwarding.confirmed()
    assert (await service.call("pending.get", id=drafted.id)).status == "pending"
    forwarding.press(shown, "Deny")
    await forwarding.confirmed()
    assert (await service.call("pending.get", id=drafted.id)).status == "rejected"


async def test_nothing_is_forwarded_unasked_and_nothing_private_ever(service, telegram, project):
    await service.call_as(CHIEF, "session.new", project=project.id, prompt="A secret from a note")
    await service.call_as(OUTSIDER, "session.new", project=project.id, prompt="Ordinary work")
    await service.restart()
    await health(service, "telegram", "working")
    assert telegram.sent == [] and await _all_sent(service)
    await configure(service, telegram_forward="when away")
    await telegram.sent_with("Ordinary work")
    assert telegram.sent[0]["text"] == "Something private waits for you. Open Omniscio to see it."
    assert len(telegram.sent) == 2 and not buttons(telegram.sent[0])


async def test_forwarding_waits_until_the_owner_is_away(service, telegram, project, screen, clock):
    await configure(service, telegram_forward="when away")
    await screen.press("down")
    await service.call_as(OUTSIDER, "session.new", project=project.id, prompt="Ordinary work")
    await screen.sees("Start a session")
    assert telegram.sent == [] and await _all_sent(service)
    clock.advance(180)
    assert list(buttons(await telegram.sent_with("Ordinary work"))) == ["Allow", "Deny"]


async def test_forwarding_goes_on_after_the_disk_was_full(service, forwarding, project, monkeypatch):
    refused = asyncio.Event()

    async def refuse(*_):
        refused.set()
        raise sqlite3.OperationalError("database or disk is full")

    await service.call("channel.test", channel="telegram")  # the channel has been made again for its new settings
    with monkeypatch.context() as full:
        full.setattr(Outbox, "queue", refuse)
        await service.call_as(OUTSIDER, "session.new", project=project.id, prompt="First work")
        await refused.wait()
    await service.call_as(OUTSIDER, "session.new", project=project.id, prompt="Second work")
    await forwarding.sent_with("Second work")
    assert "First work" in forwarding.sent[0]["text"]
