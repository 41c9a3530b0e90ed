from omniscio_tui.features.channels import MessageStore
from omniscio_tui.model.channels import Contact, Message
from tests.support.channels import configure, health, message_where, rows
from tests.support.mail_servers import ADDRESS, mail


async def store(service, minutes_ago, files=(), **fields):
    message = Message(at=service.clock.now() - minutes_ago * 60, **fields)
    return await service.core.use(MessageStore).receive(message, files, news=False)


async def samples(service):
    by_mail = {"channel": "email", "to": (Contact(ADDRESS),)}
    text = "The quote for the fence is attached.\n\nCan you confirm by Friday? We could start on the 18th."
    sam = {"name": "Sam", "address": "sam@example.org"}
    await store(service, 5, [("quote.pdf", b"x" * 48_000)], subject="Fence quote", text=text, **sam, **by_mail)
    await store(service, 20, channel="sms", address="+15555550123", text="Running ten minutes late")
    await store(service, 40, channel="telegram", name="Owner", address="4242", text="Look into the slow build")
    news = {"name": "Seed catalogue", "address": "news@example.net", "bulk": True}
    await store(service, 90, subject="Spring offers", text="Twenty new varieties.", **news, **by_mail)


async def test_messages_in_the_inbox_and_on_their_page(camera, service, screen, tmp_path):
    await screen.app.open_page("messages")
    await screen.sees("are not set up")
    await samples(service)
    await screen.sees("quote.pdf (48 kB)")
    await camera(screen, "messages")
    await screen.press("w")
    await screen.sees("Saved as")
    assert (tmp_path / "user" / "quote.pdf").stat().st_size == 48_000
    await screen.press("slash")
    await screen.type("varieties")
    await screen.sees_no("Fence quote")
    await screen.sees("Spring offers")
    await screen.press("escape")
    await screen.sees("Fence quote")


async def test_mail_is_read_answered_and_archived_from_the_inbox(camera, service, mailbox, open_screen):
    await samples(service)
    screen = await open_screen("inbox")
    await screen.sees("confirm by Friday")
    await camera(screen, "inbox-email")
    await screen.press("r")
    await screen.sees("To Sam <sam@example.org>")
    await screen.type("Friday is fine.")
    await camera(screen, "reply")
    await screen.press("ctrl+s")
    await screen.sees("It is in the outbox")
    [sent] = [each for each in await service.call("message.list") if each.subject == "Re: Fence quote"]
    await message_where(service, sent.id, state="sent")
    assert mailbox.sent[0][1].get_content() == "Friday is fine."
    await screen.sees("From +15555550123")
    await screen.press("e")
    await rows(service, "sms", 0)


async def test_a_name_is_shown_resolved_before_sending_and_a_failure_can_be_retried(service, mailbox, screen):
    await mailbox.deliver(mail())
    await rows(service, "email", 1)
    mailbox.refuse["sam@example.org"] = "550 Mailbox full"
    await screen.app.open_page("messages")
    await screen.sees("Email working")
    await screen.press("n")
    await screen.sees("New email")
    for typed in ("sam", "", "Lunch"):
        await screen.submit(typed)
    await screen.type("Noon?")
    await screen.press("ctrl+s")
    await screen.sees("Send it to these people?", "Sam <sam@example.org>")
    await mailbox.deliver(mail(sender="Sam <namesake@example.net>"))  # what was confirmed still stands
    await rows(service, "email", 2)
    await screen.press("y")
    await screen.sees("Not sent · Sam")
    await screen.press("home")
    await screen.sees("Mailbox full", "t Send again   del Discard")
    assert not screen.app.keys.applies("triage.snooze")
    mailbox.refuse.clear()
    await screen.press("t")
    await screen.sees_no("Mailbox full")
    await message_where(service, (await service.call("message.search", q="Lunch"))[0].id, state="sent")


async def test_escape_asks_before_it_drops_anything_typed(service, mailbox, open_screen):
    await samples(service)
    screen = await open_screen("messages")
    await screen.sees("confirm by Friday")
    for key, title, typed in (("r", "Reply: Fence quote", "Half a thought"), ("n", "New email", "only@example.org")):
        await screen.press(key)
        await screen.sees(title)
        await screen.type(typed)
        for answer in "ny":
            await screen.sees(typed)
            await screen.press("escape")
            await screen.sees("Discard it?")
            await screen.press(answer)
            await screen.sees_no("Discard it?")
        await screen.sees_no(title)


async def test_a_crowd_of_recipients_and_files_leaves_room_for_the_mail(service, open_screen):
    crowd = tuple(Contact(f"member{n}@example.org") for n in range(100))
    files = [(f"photo{n}.jpg", b"x") for n in range(60)]
    await store(service, 1, files, channel="email", subject="Club news", text="See you there.", to=crowd)
    screen = await open_screen("inbox")
    await screen.sees("96 more", "56 more", "Save", "See you there.")
    await screen.resize(80, 17)
    await screen.sees("Save", "See you there.")


async def test_brackets_and_control_codes_in_messages_stay_text(service, open_screen):
    codes = "\x1b[2J\x1b]0;title\x07\x1b]52;c;aGk=\x07"
    await store(service, 1, channel="sms", address="[/]", text=f"z [b + x {codes}after")
    await store(service, 2, channel="email", name="[/]", subject=f"[URL=http://h:80 FOO{codes}", text="[/]")
    screen = await open_screen("inbox")
    for page in ("inbox", "messages"):
        await screen.app.open_page(page)
        await screen.sees("z [b + x after", "From [/]", "[URL=http://h:80 FOO")
        await screen.press("down")
        await screen.sees("Email ·")
        assert "\x1b" not in screen.text and "aGk=" not in screen.text


async def test_setting_up_in_settings(camera, service, bot, screen):
    await health(service, "telegram", "working")
    await screen.app.open_page("settings", select="Integrations")
    await screen.sees("Email address")
    await camera(screen, "integrations", of="#settings-list")
    await screen.command("test email connection")
    await screen.sees("Email does not work", "Email app password")
    await screen.press("escape")
    await screen.command("pair a telegram chat")
    await screen.sees("@my_bot")
    bot.write(next(word for word in screen.text_of("#dialog").split() if len(word) == 10 and word == word.upper()))
    await screen.sees("Telegram is paired with Owner.")
    await screen.press("escape")
    await screen.sees("not set up ›", "working ›")


async def test_the_digest(camera, service, screen):
    await configure(service, time_zone="UTC")
    await samples(service)
    await service.call("task.create", text="Call the [vet](x)", due="today")
    await service.call("task.create", text="Buy seeds", due="today")
    await screen.command("make a digest now")
    await screen.sees("Due today", "Call the [vet](x)")
    await camera(screen, "digest", of="#inbox-detail")
