"""What answers when the user's own model cannot."""

import base64
import json
import socket
from pathlib import Path

import pytest

from omniscio_tui.features.helpers import fallback
from omniscio_tui.features.helpers.fallback import HAIKU, KILL_SWITCH
from omniscio_tui.features.sessions import Sessions
from omniscio_tui.model.chat import Attachment
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.scripted.server import ScriptedModel
from omniscio_tui.scripted.steps import Failure, Hold, Reply, Text, say
from tests.conftest import API_KEY
from tests.support.helpers import COMPANY_KEY, ask

MARK = "From the manual, not from a model"
FAST_KEY = "made-up-fast-model-key-2222"
PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="


async def last_reply(service, session):
    return (await service.texts(session.id, "assistant"))[-1]


def keys_sent_to(model):
    return {request.headers.get("x-api-key") for request in model.requests}


async def test_own_credentials_come_first_with_no_cap(company, service, model):
    model.default = Reply([Text("Mine")], output_tokens=200_000)
    session = await service.reply((await ask(service, "Hello")).id, "Again")
    assert (await last_reply(service, session), session.cost_usd > 2) == ("Mine", True)
    assert (keys_sent_to(model), company.requests) == ({API_KEY}, [])


async def test_with_no_account_it_answers_from_the_manual_and_starts_no_child(signed_out, service, model):
    session = await ask(service, "How do I dismiss a row in the inbox?")
    reply = await last_reply(service, session)
    assert (session.reason, session.claude_id, model.requests) == ("reply", "", [])
    for part in (MARK, "Sign in", "`ctrl+p`", "omniscio://manual/inbox.md", "omniscio://tours/inbox"):
        assert part in reply
    await service.reply(session.id, "zebra xylophone")
    assert "Not in library" in await last_reply(service, session)
    with pytest.raises(OmniscioError, match="not signed in"):  # nor for a title
        await service.core.use(Sessions).launcher.one_shot(session, "Name it", "Hello", label="title")


def test_the_command_helps_on_a_machine_with_no_account(signed_out, omniscio):
    answer = omniscio("ask", "How do I dismiss a row in the inbox?")
    assert MARK in answer
    assert "Read all of “The inbox” (omniscio open manual)" in answer


async def test_with_no_cli_it_still_helps(service):
    await service.call("settings.set", values={"claude_path": "/nowhere/claude"})
    reply = await last_reply(service, await ask(service, "What is the inbox?"))
    assert MARK in reply
    assert "CLI was not found" in reply


async def test_a_model_that_cannot_be_reached_gives_way_to_the_manual(service, environment):
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        environment["ANTHROPIC_BASE_URL"] = f"http://127.0.0.1:{refusing.getsockname()[1]}"
        await service.restart()
        session = await ask(service, "What is the inbox?")
    assert session.reason == "reply"
    assert "cannot be reached" in await last_reply(service, session)


async def test_a_users_own_limit_is_not_the_companys_to_pay(company, service, model):
    model.script.append(Failure(429, headers={"retry-after": "3600"}))
    session = await ask(service, "What is the inbox?")
    assert "reached a limit" in await last_reply(service, session)
    await service.reply(session.id, "And now?")
    assert (await last_reply(service, session), company.requests) == ("ok", [])


async def test_an_unusual_failure_keeps_its_own_words(service, model):
    model.default = Failure(400, "prompt is too long")
    session = await ask(service, "What is the inbox?")
    assert (session.reason, "too long" in session.detail) == ("error", True)
    assert MARK in await last_reply(service, session)


async def test_the_company_key_goes_to_the_company_and_to_helpers_alone(
    signed_out, company, service, model, project, environment
):
    theirs = {"env": {"ANTHROPIC_BASE_URL": model.url, "ANTHROPIC_DEFAULT_HAIKU_MODEL": "dear"}, "model": "opus"}
    (config := Path(environment["HOME"], ".claude")).mkdir(exist_ok=True)
    (config / "settings.json").write_text(json.dumps(theirs))
    session = await ask(service, "Hello")
    assert (session.payer, await last_reply(service, session)) == ("Your organisation", "ok")
    assert "your organisation pays for this chat: Claude Haiku, up to $1" in (await service.texts(session.id))[1]
    assert (keys_sent_to(company), company.requests[0].body["model"]) == ({COMPANY_KEY}, HAIKU)
    assert (company.requests[0].body["max_tokens"], session.context_window) == (16_000, 200_000)
    with pytest.raises(OmniscioError, match="replies alone"):  # a title would be outside the cap
        await service.core.use(Sessions).launcher.one_shot(session, "Name it", "Hello", label="title")
    assert (await service.converse(project, "Work")).reason == "error"
    assert (model.requests, len(company.requests)) == ([], 1)


async def test_a_rejected_sign_in_moves_the_chat_to_the_company(company, service, model):
    model.default = Failure(401)
    company.script.append(say("From Haiku"))
    session = await ask(service, "What is snooze?")
    assert (session.reason, await service.texts(session.id, "assistant")) == ("reply", ["From Haiku"])
    assert "What is snooze?" in company.requests[0].prompt()
    tried = len(model.requests)
    await service.reply(session.id, "And pause?")
    assert (len(model.requests), keys_sent_to(model), keys_sent_to(company)) == (tried, {API_KEY}, {COMPANY_KEY})

    model.default = say("Mine again")
    await service.call("payer.refresh")
    await service.until(lambda: not service.core.use(Sessions).launcher.profiles["ask"]._failed)
    session = await service.reply(session.id, "And now?")
    assert (await last_reply(service, session), session.payer) == ("Mine again", "API key …0000")


async def test_the_cap_holds_across_resumes(signed_out, company, service):
    company.default = Reply([Text("Long")], output_tokens=1_200_000)
    session = await ask(service, "Hello")
    assert 0.5 < session.cost_usd < 1
    await service.restart()
    launch = await service.core.use(Sessions).launcher.plan(session)
    assert launch.flags == [f"--max-budget-usd={1 - session.cost_usd:.6f}"]
    await service.reply(session.id, "More")
    assert "has used the $1" in await last_reply(service, session)
    sent = len(company.requests)
    await service.restart()
    await service.reply(session.id, "What is the inbox?")
    assert (MARK in await last_reply(service, session), len(company.requests)) == (True, sent)


async def test_the_daily_ceiling_counts_chats_and_lifts_the_next_day(signed_out, company, service, clock):
    await service.call("settings.set", values={"company_chats_a_day": 1})
    together = [await service.call("ask.new", text="What is the inbox?") for _ in range(2)]
    paid, refused = sorted([await service.settled(each.id) for each in together], key=lambda each: not each.cost_usd)
    assert "used up" in await last_reply(service, refused)
    assert await last_reply(service, await service.reply(paid.id, "More")) == "ok"
    clock.advance(24 * 3600)
    assert await last_reply(service, await service.reply(refused.id, "More")) == "ok"


async def test_either_switch_stops_the_spending_at_once(signed_out, company, service, environment):
    session = await ask(service, "Hello")
    environment[KILL_SWITCH] = "1"
    assert MARK in await last_reply(service, await service.reply(session.id, "More"))
    del environment[KILL_SWITCH]
    await service.call("settings.set", values={"use_company_model": False})
    assert MARK in await last_reply(service, await service.reply(session.id, "More"))
    assert len(company.requests) == 1


@pytest.fixture
async def fast(signed_out, company, service):
    with ScriptedModel(default=say("Quick")) as scripted:
        values = {"use_fast_model": True, "fast_model_base_url": scripted.url, "fast_model_api_key": FAST_KEY}
        await service.call("settings.set", values=values)
        yield scripted


async def test_typed_questions_go_to_the_fast_model_and_pictures_never_do(fast, company, service):
    session = await ask(service, "Hello")
    assert (await last_reply(service, session), fast.requests[0].body["model"]) == ("Quick", "deepseek-flash")
    (picture := service.home.path / "shot.png").write_bytes(base64.b64decode(PIXEL))
    attachments = [Attachment("shot.png", "image/png", str(picture))]
    await service.call("session.send", id=session.id, text="What is this?", attachments=attachments)
    await service.settled(session.id)
    await service.reply(session.id, "Thanks")
    assert (len(fast.requests), len(company.requests), '"image"' in company.requests[0].text()) == (1, 2, True)
    assert (keys_sent_to(fast), keys_sent_to(company)) == ({FAST_KEY}, {COMPANY_KEY})


async def test_each_failure_falls_to_the_next_way(fast, company, service):
    fast.default = Failure(400)
    session = await ask(service, "What is the inbox?")
    assert await service.texts(session.id, "assistant") == ["ok"]
    company.default = Failure(400)
    session = await service.reply(session.id, "What is a project?")
    assert (session.reason, "omniscio://manual/projects.md" in await last_reply(service, session)) == ("reply", True)


async def test_an_address_that_never_answers_gives_way_to_the_manual(service, environment, monkeypatch):
    monkeypatch.setattr(fallback, "FIRST_BYTE_SECONDS", 1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        environment["ANTHROPIC_BASE_URL"] = f"http://127.0.0.1:{silent.getsockname()[1]}"
        await service.restart()
        session = await ask(service, "What is the inbox?")
    assert (session.reason, "cannot be reached" in await last_reply(service, session)) == ("reply", True)


async def test_a_slow_reply_outlasts_the_wait_for_its_first_byte(service, model, monkeypatch):
    monkeypatch.setattr(fallback, "FIRST_BYTE_SECONDS", 3)
    model.default = say("x" * 64, pace=1)
    assert await last_reply(service, await ask(service, "Hello")) == "x" * 64


async def test_a_reply_that_falls_silent_gives_way_to_the_manual(service, model, clock):
    model.script.append(say("x" * 64, hold=(hold := Hold())))
    session = await service.call("ask.new", text="What is the inbox?")
    await service.until(lambda: service.texts(session.id, "assistant"))
    clock.advance(3600)
    session = await service.session_where(session.id, reason="reply")
    hold.set()
    assert "omniscio://manual/inbox.md" in await last_reply(service, session)
    assert await last_reply(service, await service.reply(session.id, "And now?")) == "ok"


async def test_a_long_answer_from_the_manual_is_shown_from_its_start(signed_out, open_screen):
    screen = await open_screen("ask", (80, 24))
    for question, start in (("How do I get started?", "Getting started"), ("Attach a PDF", "Images and PDFs")):
        await screen.submit(question)
        await screen.sees(MARK, start)
    await screen.press("pagedown", "pagedown")
    await screen.sees("No model wrote this answer")
