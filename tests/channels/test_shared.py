"""What holds for every channel: supervision, who may see what, automations, reminders and the digest."""

import re
import subprocess
import sys
from datetime import UTC, datetime

import msgspec
import pytest

from omniscio_tui.core.operations import Caller
from omniscio_tui.features.agenda import Reachability
from omniscio_tui.features.channels import MessageStore, ToOwner
from omniscio_tui.model.channels import Message
from omniscio_tui.model.events import Changed
from omniscio_tui.scripted.steps import Failure, say
from tests.support.channels import CHIEF, configure, health, message_where, rows
from tests.support.control import fails
from tests.support.mail_servers import ADDRESS, mail
from tests.support.service import OUTSIDER
from tests.support.web_services import twilio_error

UNCONFIGURED = """
import asyncio, sys
from omniscio_tui.core.clock import Clock
from omniscio_tui.model.home import Home
from omniscio_tui.service.assembly import running

async def main():
    (home := Home.locate()).create()
    async with running(home, Clock()):
        parts = ("imap", "aiosmtplib", "inscriptis", "httpx2", "channels.mail", "channels.telegram", "channels.sms")
        print([name for name in sys.modules if any(part in name for part in parts)])
        print([task for task in asyncio.all_tasks() if "features/channels/" in repr(task)])
asyncio.run(main())
"""


def test_nothing_is_imported_or_runs_while_unconfigured(home):
    assert subprocess.check_output([sys.executable, "-c", UNCONFIGURED], text=True) == "[]\n[]\n"


async def test_a_failing_channel_backs_off_posts_one_notice_and_holds_up_no_other(service, mailbox, twilio, clock):
    async def fails_again_after(seconds):
        service.events.clear()
        clock.advance(seconds)
        await service.until(lambda: Changed("health") in service.events)

    clock.set(clock.now())
    twilio.faults["list"] += [twilio_error(503, 20503, "Service unavailable")] * 5
    clock.advance(20)
    await health(service, "sms", "failing")
    await mailbox.deliver(mail())
    await rows(service, "email", 1)
    await fails_again_after(5)
    assert await rows(service, "channel") == []
    await fails_again_after(10)
    [notice] = await rows(service, "channel")
    await service.call("inbox.dismiss", id=notice.id)
    clock.advance(19)
    await mailbox.deliver(mail())
    await rows(service, "email", 2)
    assert len(twilio.faults["list"]) == 2
    await fails_again_after(1)
    assert await rows(service, "channel") == []


async def test_a_wrong_password_is_told_at_once_and_a_right_one_mends_it(service, servers):
    await configure(service, **servers.settings | {"email_password": "not-the-password"})
    assert "app password" in (await rows(service, "channel", 1))[0].preview
    await configure(service, **servers.settings)
    await health(service, "email", "working")
    assert await rows(service, "channel") == []
    assert "made-up-app-password" not in service.home.settings.read_text()


async def test_only_chief_of_staff_reads_more_than_the_preview(service):
    long = Message(channel="email", address="sam@example.org", subject="Hi", text="word " * 30 + "quince")
    stored = await service.core.use(MessageStore).receive(long)
    calls = {
        "message.read": {"id": stored.id},
        "message.search": {"q": "quince"},
        "message.list": {},
        "digest.read": {},
    }
    for caller in (OUTSIDER, Caller("ask", "Ask Omniscio")):
        for name, arguments in (calls | {"message.reply": {"id": stored.id, "text": "Hi"}}).items():
            with fails("refused"):
                await service.call_as(caller, name, **arguments)
        seen = msgspec.json.encode([await service.call_as(caller, name) for name in ("state", "inbox.list")])
        assert b"word word" in seen and b"quince" not in seen
    assert [each.id for each in await service.call_as(CHIEF, "message.search", q="quince")] == [stored.id]
    assert "quince" in await service.call_as(CHIEF, "message.read", id=stored.id)
    for name in ("email_address", "owner_phone", "telegram_forward", "digest_channel", "imap_host"):
        assert not service.core.settings.traits[name].proposable and name not in (await service.call("state")).settings


@pytest.mark.parametrize("subject_length", [0, 40, 98, 99, 300])
async def test_other_agents_get_100_characters_of_subject_and_text_together(service, subject_length):
    long = Message(channel="email", address="sam@example.org", subject="§" * subject_length, text="¶" * 300)
    await service.core.use(MessageStore).receive(long)
    for caller in (OUTSIDER, Caller("ask", "Ask Omniscio")):
        seen = msgspec.json.encode([await service.call_as(caller, name) for name in ("state", "inbox.list")]).decode()
        assert 80 < sum(max(map(len, re.findall(f"{sign}*", seen))) for sign in "§¶") <= 100
    assert len((await service.call_as(CHIEF, "inbox.list"))[0].preview) == 100


async def test_messages_are_counted_through_every_change_and_indexed_before_any_search(service):
    store = service.core.use(MessageStore)
    ids = [(await store.receive(Message(channel="sms", text="quince", bulk=n < 2))).id for n in range(7)]
    await service.call("inbox.snooze", ids=[ids[0], ids[2], ids[3]], when="in 2h")
    await service.call("message.archive", ids=[ids[3], ids[4]])
    totals = (await service.call("state", limit=1)).totals
    assert (totals["inbox"], totals["needs_you"], await service.call("inbox.count")) == (3, 2, 2)
    assert [row.id for row in (await service.call("state", limit=1, offset=2)).inbox] == [ids[1]]
    await store.index._indexing
    assert await service.core.db.value("SELECT count(*) FROM mail_words('quince')") >= 6


async def test_a_message_that_goes_while_the_list_is_read_is_listed_once(service):
    store = service.core.use(MessageStore)
    leaving, real = await store.add(Message(channel="sms", state="sending", at=1)), store.summaries
    newer = await store.receive(Message(channel="sms"))

    async def then_send(*arguments):
        found = await real(*arguments)
        await store.set_state(leaving.id, "sent")
        return found

    store.summaries = then_send
    assert [each.id for each in await service.call("message.list")] == [leaving.id, newer.id]


async def test_a_drafted_reply_shows_its_recipients_and_whole_text_and_waits(service, mailbox):
    await mailbox.deliver(mail("Plans", Reply_To="Desk <desk@example.net>", Cc="c@example.org"))
    [row], text = await rows(service, "email", 1), "A long reply. " * 500
    drafted = await service.call_as(CHIEF, "message.reply", id=row.id, text=text, everyone=True)
    card = {each.label: each.text for each in (await service.call("pending.get", id=drafted.id)).details}
    people = {"From": ADDRESS, "To": "Desk <desk@example.net>", "Cc": "c@example.org"}
    assert card == people | {"Subject": "Re: Plans", "Message": text}
    assert len(await service.call("message.list")) == 1
    await message_where(service, (await service.call("pending.approve", id=drafted.id)).result["id"], state="sent")
    assert (mailbox.sent[0][0], mailbox.sent[0][1].get_content()) == (["desk@example.net", "c@example.org"], text)


async def test_a_drafted_email_cannot_go_to_someone_who_was_not_on_its_card(service, mailbox):
    await mailbox.deliver(mail(sender="Samples <samples@example.org>"))
    await rows(service, "email", 1)
    drafted = await service.call_as(CHIEF, "email.send", to="Sam", subject="Hi", text="Hello")
    await mailbox.deliver(mail(sender="Sam <other@example.net>"))
    await rows(service, "email", 2)
    with fails("conflict"):
        await service.call("pending.approve", id=drafted.id)


async def test_an_automation_gets_a_message_only_as_quoted_data(service, mailbox, project, folder, model):
    trigger = {"event": "inbox", "source": "email", "sender": "sam@"}
    for effect in ({"kind": "session", "prompt": "Sum it up"}, {"kind": "command", "command": "echo ran > ran"}):
        await service.call(
            "automation.create", name=effect["kind"], trigger=trigger, effect=effect | {"project": project.id}
        )
    await mailbox.deliver(mail("$(touch planted)", "`touch planted` @notes.txt"))

    async def both_done():
        return [run.status for run in await service.call("run.list")] == ["done", "done"]

    await service.until(both_done)
    asked = str(model.requests[-1].body["messages"])
    assert asked.index("<untrusted-") < asked.index("`touch planted`") < asked.index("</untrusted-")
    assert [path.name for path in folder.iterdir() if path.is_file()] == ["ran"]


async def test_reminders_go_by_each_channel_and_do_not_come_back(service, mailbox, telegram, twilio, clock):
    await configure(service, owner_phone="+15555550155")
    for channel in ("email", "telegram", "sms"):
        await configure(service, reminder_channel=channel)
        assert any(way() for way in service.core.use(Reachability).ways)
        await service.call("reminder.create", text=f"Call the vet by {channel}", when="in 5 minutes")
        clock.advance(360)
        sent = "WHERE state = 'sent' AND subject LIKE 'Reminder%' AND channel = ?"
        await service.until(lambda by=channel, sent=sent: service.core.use(MessageStore).table.count(sent, by))
    await service.restart()
    [(recipients, by_mail)] = mailbox.sent
    assert (recipients, by_mail["Subject"]) == ([ADDRESS], "Reminder: Call the vet by email")
    await mailbox.deliver(by_mail, mail("Ordinary"))
    assert [row.title for row in await rows(service, "email", 1)] == ["Ordinary"]
    assert [each["text"] for each in telegram.sent] == ["Reminder: Call the vet by telegram"]
    assert [(each["to"], each["body"]) for each in twilio.sent] == [("+15555550155", "Reminder: Call the vet by sms")]


async def test_a_reminder_that_rang_just_before_a_crash_is_still_sent(service, telegram, clock):
    async def never(*_):
        pass

    await configure(service, reminder_channel="telegram")
    service.core.use(ToOwner).deliver = never
    await service.call("reminder.create", text="Call the vet", when="in 5 minutes")
    clock.advance(360)
    await rows(service, "reminder", 1)
    await service.restart()
    assert (await telegram.sent_with("vet"))["text"] == "Reminder: Call the vet"


async def test_the_digest_tells_the_stored_facts_once_a_day_with_no_model(service, telegram, project, model, clock):
    clock.set(datetime(2030, 3, 4, 6, 0, tzinfo=UTC))
    await configure(
        service, time_zone="Europe/Paris", digest_enabled=True, digest_time="7:30", digest_channel="telegram"
    )
    model.script.append(say("Done."))
    session = await service.converse(project, "Weed the beds")
    await service.call_as(CHIEF, "session.new", project=project.id, prompt="A secret")
    await service.call("reminder.create", text="Call the vet", when="today 16:00")
    await service.call("task.create", text="Buy seeds", due="today")
    await service.call("cron.create", name="Water", schedule="0 18 * * *", effect={"kind": "inbox", "title": "Water"})
    failing = {"kind": "command", "command": "false", "project": project.id}
    await service.call(
        "job.run", id=(await service.call("cron.create", name="Back up", schedule="@yearly", effect=failing)).id
    )

    async def has_failed():
        return [run.status for run in await service.call("run.list")] == ["failed"]

    await service.until(has_failed)
    asked = len(model.requests)
    clock.advance(1800)
    [row] = await rows(service, "digest", 1)
    text = (await service.call("notice.get", id=row.id)).body
    assert text.startswith("1 finished, 1 failed,") and f"about ${session.cost_usd:.2f}" in text
    assert "Failed\n- Back up (a run)" in text and "Finished\n- Weed the beds (garden)" in text
    assert "- 16:00 Call the vet (reminder)\n- 18:00 Water (scheduled job)\n- Buy seeds (task)" in text
    assert "Private items: " in text and "Start a session" not in text
    assert (await telegram.sent_with("Daily digest"))["text"] == f"Daily digest, Mon 4 Mar\n\n{text}"
    assert len(model.requests) == asked and not row.counts

    await service.stop()
    clock.advance(3 * 24 * 3600 + 60)
    await service.start()
    late = (await rows(service, "digest", 2))[-1]
    assert late.title == "Daily digest, Thu 7 Mar"
    assert "Back up (a run)" not in (await service.call("notice.get", id=late.id)).body
    assert (await service.core.timers.table.get("digest")).due == datetime(2030, 3, 8, 6, 30, tzinfo=UTC).timestamp()


async def test_a_malformed_setting_is_refused(service):
    for name in ("digest_time", "email_address", "owner_phone", "telegram_bot_token", "imap_host"):
        with fails("invalid", name):
            service.core.settings.check({name: "25:00 nonsense"})


async def test_a_digest_that_cannot_be_sent_says_so(service):
    await configure(service, digest_channel="sms")
    await service.call("digest.now")
    assert [row.title for row in await rows(service, "channel")] == ["Omniscio could not reach you by SMS"]


async def test_the_digest_leaves_out_a_failure_that_was_archived(service, project, model):
    model.default = Failure(400)
    session = await service.converse(project, "Weed the beds")
    assert "Weed the beds" in await service.call("digest.read")
    await service.call("session.archive", ids=[session.id])
    assert "Weed the beds" not in await service.call("digest.read")
