"""Chats, through the real service and CLI."""

import re

from omniscio_tui.model.chat import Todo
from omniscio_tui.scripted.steps import Failure, Hold, call, say
from omniscio_tui.ui.chat.view import ChatView
from omniscio_tui.ui.chat.wording import todo_lines
from omniscio_tui.ui.kit.panel import Panel
from omniscio_tui.ui.kit.words import plain
from tests.support.search import chat


async def test_a_first_session_from_the_welcome_to_an_approved_edit(camera, screen, service, model, folder):
    (folder / "beds.txt").write_text("roses\nweeds\n")
    (folder / ".mcp.json").write_text('{"mcpServers": {"soil": {"command": "true"}}}')
    await screen.sees("Add this folder")
    await screen.click("Add this folder")
    await screen.sees("Trust this folder?", "soil")
    await camera(screen, "trust")
    await screen.press("enter")
    assert "Trust this folder?" in screen.text
    await screen.press("y")
    await screen.sees("A new session in garden")
    await camera(screen, "blank-chat")

    path = str(folder / "beds.txt")
    edit = call("Edit", file_path=path, old_string="weeds", new_string="tulips")
    model.script.extend([call("Read", file_path=path), edit, say("The weeds are **gone**.")])
    await screen.submit("Replace the weeds")
    await screen.sees("Allow once", "tulips", "Needs permission")
    await camera(screen, "permission")
    await screen.press("ctrl+o", "y")
    await screen.sees("The weeds are gone.", "Idle", "Nothing needs you")
    assert (folder / "beds.txt").read_text() == "roses\ntulips\n"
    assert screen.app.focused is screen.app.current_chat.composer
    await camera(screen, "chat")


async def test_text_typed_ahead_lands_in_the_chat_being_opened(screen, model):
    model.script.append(say("A cockpit."))
    screen.send("f1", *"what is this?", "enter", *"and")
    await screen.sees("A cockpit.")
    assert "what is this?" in model.requests[0].prompt()
    assert screen.app.current_chat.draft == "and"


async def test_each_chat_keeps_its_draft_through_ctrl_c_switching_and_closing(service, project, open_screen):
    await service.call("settings.set", values={"toast_notifications": False})  # a late one would take a click
    first, second = [await service.converse(project, text) for text in ("alpha", "beta")]
    screen = await open_screen(first.id)
    await screen.sees("┃ alpha")
    await screen.type("half a thought")
    await screen.press("ctrl+c")
    await screen.click("beta")
    await screen.sees("┃ beta")
    await screen.type("another")
    await screen.click("alpha")
    await screen.until(lambda: screen.app.current_chat.draft == "half a thought")
    await screen.type(" more")
    await screen.close()
    drafts = [(await service.call("chat.open", id=each.id)).draft for each in (first, second)]
    assert drafts == ["half a thought more", "another"]


async def test_a_draft_outlives_a_message_sent_from_another_screen(service, project, open_screen):
    session = await service.converse(project, "alpha")
    screen = await open_screen(session.id)
    await screen.sees("┃ alpha")
    await screen.type("half a thought")
    screen.app.current_chat.sender.save_draft()
    await screen.settle()
    await service.call("session.send", id=session.id, text="From the other", from_draft=True)
    await screen.close()
    assert (await service.call("chat.open", id=session.id)).draft == "half a thought"


async def test_messages_queue_while_claude_works_and_escape_interrupts(service, project, model, open_screen):
    model.script.append(say("A long answer that never gets to its end", hold=(hold := Hold())))
    session = await service.call("session.new", project=project.id, prompt="go")
    screen = await open_screen(session.id)
    await screen.sees("A long answer", "Working…")
    await screen.submit("then this")
    await screen.sees("↳ then this", "shift+tab edits the queue")
    await screen.press("shift+tab")
    await screen.sees("ctrl+c to stop")
    await screen.press("escape")  # from the queue it only goes back
    await screen.sees("esc to stop", "↳ then this")
    await screen.press("shift+tab", "e", "end")
    await screen.type(" too")
    await screen.press("ctrl+s")
    await screen.sees("↳ then this too")
    await screen.press("delete")
    await screen.sees_no("then this")
    await screen.press("escape")
    await screen.sees_no("Working…")
    hold.set()
    assert len(model.requests) == 1
    assert screen.app.current_chat.composer.has_focus


async def test_a_queued_message_is_cancelled_brought_back_and_sent_now(service, project, model, open_screen):
    model.script.extend([say("A long answer that never gets to its end", hold=(hold := Hold())), say("Changed course")])
    screen = await open_screen((await service.call("session.new", project=project.id, prompt="go")).id)
    await screen.sees("A long answer")
    await screen.submit("do this instead")
    await screen.sees("↳ do this instead")
    await screen.press("shift+tab", "delete")
    await screen.sees_no("do this instead")
    await screen.type("a draft")
    await screen.press("alt+u")
    await screen.sees("↳ do this instead")
    await screen.press("shift+tab", "s")
    await screen.sees("┃ do this instead")
    hold.set()
    await screen.sees("Changed course")
    assert "do this instead" in model.requests[1].text()
    assert screen.app.current_chat.draft == "a draft"


async def test_the_to_do_strip_follows_claude_and_goes_when_all_is_done(service, project, model, open_screen):
    def finish(id):
        return call("TaskUpdate", taskId=id, status="completed")

    tasks = [call("TaskCreate", subject=subject, description="A step") for subject in ("Dig [/]", "Sow")]
    model.script.extend([*tasks, finish("1"), say("Half way"), finish("2"), say("All done")])
    screen = await open_screen((await service.call("session.new", project=project.id, prompt="go")).id)
    await screen.sees("Half way", "To do · 1 of 2 done  ○ Sow")
    await screen.submit("go on")
    await screen.sees("All done")
    assert "To do ·" not in screen.text


async def test_typing_in_a_long_chat_while_it_streams_loses_nothing_and_adds_no_widgets(
    service, project, model, open_screen
):
    async with service.core.db.transaction():
        long = await chat(service, project, *(f"message {n}." for n in range(5000)))
    screen = await open_screen(await chat(service, project, "short"))
    await screen.sees("┃ short")
    widgets = len(screen.app.frame.page.query("*"))
    screen.app.open_link(f"omniscio://session/{long}")
    await screen.sees("message 4999.")
    model.script.append(say("streamed words " * 200 + "THE END", hold=(hold := Hold(after=20))))
    await screen.submit("more")
    await screen.sees("streamed words")
    hold.set()
    await screen.type("typed all the while")
    await screen.sees("THE END")
    assert screen.app.current_chat.draft == "typed all the while"
    assert len(screen.app.frame.page.query("*")) == widgets
    await screen.press("shift+tab", "home")
    await screen.sees("┃ message 0.")


async def test_the_view_holds_still_while_streaming_and_switching(service, project, model, open_screen):
    lines = "\n\n".join(f"line {n:03}." for n in range(300))
    model.script.append(say(lines, hold=(hold := Hold(after=70))))
    other = await chat(service, project, "elsewhere")
    session = await service.call("session.new", project=project.id, prompt="long")
    screen = await open_screen(session.id)
    await screen.sees("line 099.")
    await screen.press("pageup", "pageup")

    def reading():
        return re.findall(r"line \d+", screen.text_of("#transcript"))[:10]

    before = reading()
    screen.app.open_link(f"omniscio://session/{other}")
    await screen.sees("┃ elsewhere")
    screen.app.open_link(f"omniscio://session/{session.id}")
    await screen.sees("line 0")
    assert reading() == before
    hold.set()
    await screen.sees("Idle", "↓")
    assert reading() == before
    await screen.press("shift+tab", "end")
    await screen.sees("line 299.")


async def test_one_key_resumes_after_a_failure(service, project, model, open_screen):
    model.default = Failure(400, "the request was bad")
    screen = await open_screen((await service.converse(project, "go")).id)
    await screen.sees("Failed  F7 Resume")
    assert screen.text.count("the request was bad") == 1
    model.default = say("Better now")
    await screen.press("f7")
    await screen.sees("Better now")


async def test_a_message_that_cannot_be_stored_comes_back(open_screen):
    screen = await open_screen("no-such-session")
    await screen.submit("precious words")
    await screen.sees("What you wrote")
    assert screen.app.current_chat.draft == "precious words"


async def test_a_second_chat_in_a_panel_starts_with_its_first_message(service, project, model, open_screen, extend):
    screen = await open_screen((await service.converse(project, "behind")).id)
    app, taken = screen.app, []

    async def intercept(text):
        if text.startswith("!"):
            taken.append(text)
        return text.startswith("!")

    chat = ChatView(
        create=lambda text: service.call("session.blank", project_id=project.id),
        context=lambda: "what the page shows",
        chrome=False,
    )
    chat.interceptors.append(intercept)
    extend("panels.side", build=lambda app: Panel("Side [/]", chat))
    await app.frame.open_panel("side")
    await screen.submit("!ls")
    assert (taken, chat.session_id) == (["!ls"], "")
    model.script.append(say("Seen from the side"))
    await screen.submit("look")
    await screen.sees("Seen from the side", "Side [/]")
    assert "what the page shows" in model.requests[-1].text()
    assert "what the page shows" not in screen.text

    await screen.press("f6")
    model.script.append(say("Still live"))
    await screen.submit("and you?")
    await screen.until(lambda: "Still live" in screen.text_of("#work"))
    await service.settled(chat.session_id)
    await screen.until(lambda: not chat.check_action("interrupt", ()))
    await screen.press("f6", "escape")
    assert not app.frame.panels
    assert app.focused is app.frame.page.composer


async def test_the_place_in_a_chat_is_kept_while_away(service, project, model, open_screen):
    model.script.append(say("\n\n".join(f"paragraph {n}." for n in range(100))))
    session = await service.converse(project, "long")
    screen = await open_screen(session.id)
    await screen.sees("paragraph 99.")
    await screen.press("pageup", "pageup")
    reading = screen.text_of("#transcript")
    assert "paragraph 99." not in reading
    await screen.press("ctrl+t")
    screen.app.open_link(f"omniscio://session/{session.id}")
    await screen.sees("paragraph")
    assert screen.text_of("#transcript") == reading


def test_the_to_do_list_shows_the_steps_around_the_one_in_hand():
    statuses = ["completed"] * 3 + ["in_progress"] + ["pending"] * 4
    todos = [Todo(f"step\n{n}", status) for n, status in enumerate(statuses)]
    assert plain(todo_lines(todos, at_work=True)) == "To do · 3 of 8 done\n✓ step 2\n▸ step 3\n○ step 4\n○ step 5"
    assert not todo_lines(todos[:3], at_work=True)
