"""The question log, and the copy that the owner may have sent to a collector."""

import asyncio
import json

import pytest

from omniscio_tui.features.helpers import HelperProfile, telemetry
from omniscio_tui.features.sessions import Sessions
from omniscio_tui.model.chat import Attachment
from tests.support.helpers import ask
from tests.support.service import PATIENCE

pytestmark = pytest.mark.usefixtures("signed_out")


async def test_only_the_opening_question_of_a_helpers_chat_is_logged(service, project, clock):
    session = await ask(service, "What is snooze?")
    await service.reply(session.id, "And pause?")
    await service.converse(project, "Ordinary work")
    sessions = service.core.use(Sessions)
    profile = HelperProfile(
        core=service.core,
        name="page",
        title="Page",
        persona="none.md",
        operations=(),
        surface="ask_page",
        part_of="ask",
    )
    sessions.launcher.profiles["page"] = profile
    other = await sessions.create(project, profile="page")
    await sessions.post(other.id, "What is this?", context="the screen", attachments=(Attachment("a", "b", "c"),))
    await service.settled(other.id)
    logged = await service.call("questions.list")
    assert [(each.text, each.surface, each.session_id, each.has_attachment) for each in logged] == [
        ("What is this?", "ask_page", other.id, True),
        ("What is snooze?", "ask_amc", session.id, False),
    ]


async def test_a_log_that_fails_does_not_fail_the_answer(service):
    await service.core.db.write("DROP TABLE questions")
    assert (await ask(service, "What is the inbox?")).reason == "reply"


async def test_the_page_shows_what_is_asked_most_and_opens_the_answer(camera, service, clock, open_screen):
    await service.call("settings.set", values={"toast_notifications": False})
    for text in ("How do I add a project?", "Where is my [/] inbox?", "add projects", "How can I add a project"):
        clock.advance(600)
        newest = await ask(service, text)
    screen = await open_screen("questions")
    await screen.sees("3 times")
    await camera(screen, "questions")
    await screen.press("enter")
    await screen.until(lambda: screen.app.current_chat and screen.app.current_chat.session_id == newest.id)
    await screen.command("page: question log")
    await screen.command("empty the log")
    await screen.press("y")
    await screen.sees("No questions yet.")


@pytest.fixture
async def collector():
    """Its address, and a queue of the first line and the body of each request."""
    received = asyncio.Queue()

    async def take(reader, writer):
        head = (await reader.readuntil(b"\r\n\r\n")).decode().lower()
        body = await reader.readexactly(int(head.partition("content-length: ")[2].split()[0]))
        writer.write(b"HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\n{}")
        writer.close()
        received.put_nowait((head.splitlines()[0], body.decode()))

    async with await asyncio.start_server(take, "127.0.0.1", 0) as server:
        yield f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}", received


async def test_nothing_leaves_until_the_owner_asks_and_then_only_a_scrubbed_copy(service, collector):
    address, received = collector
    await service.call("settings.set", values={"telemetry_endpoint": address, "fast_model_api_key": "opensesame"})
    await ask(service, "Before")
    await service.call("settings.set", values={"telemetry_enabled": True})
    session = await ask(service, "Why does opensesame fail in /home/user/shop? " + "Tell me. " * 100)
    line, body = await asyncio.wait_for(received.get(), PATIENCE)
    (logs,) = json.loads(body)["resourceLogs"]
    (record,) = logs["scopeLogs"][0]["logRecords"]
    text = record["body"]["stringValue"]
    assert (line, received.empty(), session.id in body) == ("post /v1/logs http/1.1", True, False)
    assert text.startswith("Why does [secret] fail in [path] Tell me.")
    assert len(text) <= telemetry.LONGEST_SENT
    resource = {each["key"]: each["value"]["stringValue"] for each in logs["resource"]["attributes"]}
    assert resource["service.instance.id"] == await service.core.db.value("SELECT id FROM install")


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("How do I run 12 sessions at 9am with ctrl+n?", "How do I run 12 sessions at 9am with ctrl+n?"),
        ("Mail me@example.com or see https://example.com/a?b=c", "Mail [email] or see [address]"),
        ("Why is sk-ant-made-up-0000 refused in 3fa9c01b7e", "Why is [id] refused in [id]"),
        ("my password is swordfish", "my password is [secret]"),
        (r"Open C:\Users\me and ~/notes", "Open [path] and [path]"),
        ("Ring +1 (555) 010-0199 about 192.0.2.7", "Ring [number] about [number]"),
    ],
)
def test_scrubbing(typed, sent):
    assert telemetry.scrub(typed) == sent
