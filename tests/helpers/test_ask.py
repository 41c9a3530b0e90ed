"""Getting to Ask Omniscio, what it knows, and what it does."""

import asyncio
import shutil

import msgspec
import pytest

from omniscio_tui.core.operations import Caller
from omniscio_tui.features.helpers import workspace
from omniscio_tui.features.sessions import Sessions
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.home import shipped
from omniscio_tui.scripted.steps import Hold, call, say
from tests.support.helpers import ask, results, tool
from tests.support.jobs import PING
from tests.support.service import OUTSIDER


def test_the_command_prints_the_answer(omniscio, model):
    model.script.extend([call("Read", file_path="library/inbox.md"), say("Press `ctrl+t`.")])
    assert omniscio("ask", "Where", "is", "the inbox?") == "Press `ctrl+t`."
    assert "# The inbox" in results(model)[0]
    assert omniscio.json("inbox") == []
    assert [(row["text"], row["surface"]) for row in omniscio.json("questions")] == [("Where is the inbox?", "ask_amc")]

    model.script.append(call("WebSearch", query="leeks"))
    done = omniscio.run("ask", "-", input="where is the inbox")
    assert (done.returncode, "needs your answer first (Search the web)" in done.stderr) == (1, True)
    assert omniscio("questions").endswith("Asked most\nCOUNT  TEXT\n2      where is the inbox")


async def test_it_lands_on_the_chat_that_waits_and_blank_chats_do_not_pile_up(service, model, screen):
    await screen.press("f1")
    blank = await screen.until(lambda: screen.app.current_chat.session_id)
    assert screen.app.focused is screen.app.current_chat.composer
    await screen.press("ctrl+t", "f1")
    assert await screen.until(lambda: screen.app.current_chat.session_id) == blank

    model.script.append(call("WebSearch", query="leeks"))
    await screen.submit("Look it up")
    await screen.sees("Search the web")
    await screen.press("ctrl+n")
    await screen.until(lambda: screen.app.current_chat.session_id not in ("", blank))
    assert screen.app.current_chat.session.profile == "ask"
    await screen.press("f1")
    await screen.until(lambda: screen.app.current_chat.session_id == blank)


async def test_a_chat_waits_on_you_with_a_question_or_a_card_but_not_with_an_answer(service, model):
    model.script.extend([say("Is it there? Press F1."), say("**Which project?**\n")])
    await ask(service, "Where is help?")
    blank = await service.call("ask.open")
    asking = await ask(service, "Build a shed")
    assert (blank.title, (await service.call("ask.open")).id) == ("", asking.id)
    await service.call("chat.seen", id=asking.id)
    assert (await service.call("ask.open")).id == blank.id
    card = await service.call_as(Caller("ask", "Ask", asking.id), "settings.set", values={"theme": "light"})
    assert (await service.call("ask.open")).id == asking.id
    await service.call("inbox.snooze", ids=[card.id], when="in 1h")
    assert (await service.call("ask.open")).id == blank.id


async def test_turning_it_off_hides_it_and_keeps_its_chats_and_its_place(service):
    assert [(each.name, each.pinned) for each in await service.call("project.list")] == [
        ("Claude", True),
        ("Ask Omniscio", True),
    ]
    session = await ask(service, "Hello")
    await service.core.use(Sessions).store.update_project("ask", pinned=False, position=7)

    async def listed():
        overview = await service.call("overview")
        return [(each.pinned, each.position) for each in overview.projects if each.id == "ask"], overview.sessions

    async def hidden():
        return await listed() == ([], []) and not await service.call("inbox.list")

    await service.call("settings.set", values={"ask_omniscio_enabled": False})
    await service.until(hidden)
    with pytest.raises(OmniscioError, match="turned off"):
        await service.call("ask.new", text="Hello")
    await service.call("settings.set", values={"ask_omniscio_enabled": True})
    await service.restart()
    assert await listed() == ([(False, 7)], [session])


async def test_chats_run_side_by_side_and_share_nothing(service, model):
    model.script.append(say("x" * 64, hold=(hold := Hold())))
    first = await service.call("ask.new", text="My cat is called Biscuit")
    await service.until(lambda: model.requests)
    second = await ask(service, "What is my cat called?")
    hold.set()
    assert (second.reason, (await service.settled(first.id)).reason) == ("reply", "reply")
    assert "Biscuit" not in model.requests[1].text()
    assert "Not in library" in model.requests[1].text()


@pytest.fixture
def manual(tmp_path, monkeypatch):
    copy = shutil.copytree(shipped("library"), tmp_path / "library")
    monkeypatch.setattr(workspace, "shipped", lambda name: copy)
    return copy


async def test_each_start_refreshes_the_manual_beside_running_chats(manual, service, model):
    running, copy = await ask(service, "Hello"), service.home.workspaces / "ask/library"
    (manual / "projects.md").unlink()
    (manual / "inbox.md").write_text("# The inbox\r\n\r\nNow with cafés.\r\n", encoding="utf-8-sig")
    await asyncio.gather(*(ask(service, "Hello") for _ in range(3)))
    assert {page.name for page in copy.iterdir()} == {page.name for page in manual.glob("*.md")}
    model.script.append(call("Read", file_path="library/inbox.md"))
    await service.reply(running.id, "Read it")
    assert "Now with cafés." in results(model)[0]


async def test_it_never_starts_without_its_manual(manual, service, model):
    (manual / "INDEX.md").rename(manual / "away")
    session = await ask(service, "Hello")
    assert (session.reason, "did not start" in session.detail, model.requests) == ("error", True, [])
    (manual / "away").rename(manual / "INDEX.md")
    await service.call("session.resume", id=session.id)
    assert (await service.settled(session.id)).reason == "reply"


async def test_one_look_up_gives_the_passage_and_another_the_live_state(service, project, model):
    model.script.extend([tool("library_search", q="dismiss a row in the inbox"), tool("state")])
    await ask(service, "How do I dismiss?")
    passage, state = results(model)
    assert "Dismisses a row" in passage
    assert project.name in state
    assert ("<untrusted-" in passage, "<untrusted-" in state) == (False, True)


async def test_a_past_session_is_found_and_its_link_opens_it(service, project, model, open_screen):
    past = await service.converse(project, "Plan the rotation of the leek beds")
    link = f"omniscio://session/{past.id}"
    model.script.extend([tool("sessions_search", q="leek rotation"), say(f"It was [that one]({link}).")])
    screen = await open_screen("ask")
    await screen.submit("Which session was about leek rotation?")
    await screen.sees("It was that one")
    assert link in results(model)[0]
    assert screen.app.current_chat.session_id not in results(model)[0]
    await screen.click("that one")
    await screen.until(lambda: screen.app.current_chat.session_id == past.id)


async def test_a_setting_is_drafted_and_a_key_changes_at_once(service, model):
    model.script.extend(
        [
            tool("call", operation="settings.set", arguments={"values": {"theme": "light"}}),
            tool("call", operation="keys.set", arguments={"action": "go.inbox", "keys": ["f12"]}),
        ]
    )
    session = await ask(service, "Make it light, and the inbox F12")
    settings = service.core.settings.values()
    assert (settings["theme"], settings["keybindings"]) == ("dark", {"go.inbox": ["f12"]})
    (draft,) = await service.call("pending.list", session_id=session.id)
    assert draft.id in results(model)[0]
    await service.call("inbox.answer", id=draft.id, allow=True)
    assert service.core.settings.values()["theme"] == "light"


async def test_building_is_handed_off_through_approval_unless_that_is_off(service, project, model):
    hand_off = tool("session_new", project="garden", prompt="Build a shed")
    model.script.append(hand_off)
    session = await ask(service, "Build me a shed")
    assert await service.call("session.list", project_id=project.id) == []
    (draft,) = await service.call("pending.list", session_id=session.id)
    await service.call("pending.approve", id=draft.id)
    (builder,) = await service.call("session.list", project_id=project.id)
    await service.settled(builder.id)
    assert (builder.profile, "Write" in model.requests[-1].tool_names()) == ("project", True)
    assert "Build me a shed" not in model.requests[-1].text()

    await service.call("settings.set", values={"require_approval_for_ai_session_spawn": False})
    model.script.append(hand_off)
    await service.reply(session.id, "Another")
    assert len(await service.call("session.list", project_id=project.id)) == 2


async def test_jobs_are_found_by_capability_and_only_drafted(service, model):
    effect = msgspec.to_builtins(PING)
    drafts = {
        "cron.create": {"name": "Monday", "schedule": "0 9 * * 1", "effect": effect},
        "recipe.create": {"name": "Tidy", "steps": [{"prompt": "Tidy up"}]},
        "automation.create": {"name": "Rule", "trigger": {"event": "failed"}, "effect": effect},
    }
    model.script.append(tool("capabilities_search", q="schedule a cron job"))
    model.script.extend(tool("call", operation=name, arguments=given) for name, given in drafts.items())
    session = await ask(service, "Set these up")
    assert "cron.create" in results(model)[0]
    assert {each.operation for each in await service.call("pending.list", session_id=session.id)} == drafts.keys()
    assert (await service.call("job.list"), await service.call("recipe.list")) == ([], [])


async def test_a_chat_that_is_open_sends_nothing_once_it_is_turned_off(service, model, clock, screen):
    session = await ask(service, "Hello")
    await service.call("session.send_later", id=session.id, text="Written earlier", when="in 1h")
    its_own = await service.call_as(Caller("ask", "Ask", session.id), "settings.set", values={"theme": "light"})
    waiting = await service.call_as(OUTSIDER, "settings.set", values={"theme": "nord"})
    await screen.app.open_session(session.id)
    await screen.sees("Hello")
    await service.call("settings.set", values={"ask_omniscio_enabled": False})
    await screen.sees_no("Hello")
    await screen.press("y")
    assert (await service.call("pending.get", id=waiting.id)).status == "pending"
    for operation, more in (("session.send", {}), ("session.send_later", {"when": "in 2h"})):
        with pytest.raises(OmniscioError, match="turned off"):
            await service.call(operation, id=session.id, text="Still there?", **more)
    await service.call("pending.reject", id=its_own.id, reason="Not now")
    clock.advance(2 * 3600)
    assert "turned off" in (await service.session_where(session.id, reason="error")).detail
    assert (await service.texts(session.id, "user"), len(model.requests)) == (["Hello", "Written earlier"], 1)
