"""Asides, Plain Speak and MemPalace, by keyboard."""

from omniscio_tui.core.operations import Caller
from omniscio_tui.scripted.steps import Failure, Hold, say
from tests.support.helpers import ask
from tests.support.search import chat


async def test_an_aside_is_asked_put_away_found_again_and_promoted(camera, service, project, model, open_screen):
    model.script.extend([say("The beds run north to south."), say("So that each gets **even light**.")])
    parent = await service.converse(project, "Plan the garden")
    screen = await open_screen(parent.id)
    await screen.sees("north to south", "F5 Aside")
    screen.send("f5", *"Why that")
    await screen.until(lambda: "Why that" in screen.text and "Ask a side question" in screen.text)
    await screen.press("escape", "f5")
    await camera(screen, "aside-blank", of="#aside")
    await screen.submit(" way round?")
    await screen.sees("even light", "This aside: about $0.01")
    await screen.sees_no("to stop")
    await camera(screen, "aside", of="#aside")
    assert await service.texts(parent.id) == ["Plan the garden", "The beds run north to south."]

    await screen.press("f5")
    await screen.sees_no("even light")
    await screen.app.open_page("asides")
    await screen.sees("About “Plan the garden”")
    await camera(screen, "asides")
    await screen.press("delete")
    await screen.sees("Erase this aside?")
    await screen.press("n", "enter")
    await screen.sees("even light", "north to south")
    await screen.type("Unsent")
    await screen.press("alt+g")
    await screen.sees("Promoted to a session", "north to south", "even light", "Unsent")
    assert screen.app.frame.panels == {} and len(await service.call("session.list")) == 2


async def test_an_aside_is_started_again_and_dismissed(service, project, model, open_screen):
    model.script.extend([say("Planned."), say("First answer."), say("Second answer.")])
    screen = await open_screen((await service.converse(project, "Plan the garden")).id)
    await screen.sees("Planned.")
    await screen.press("f5")
    await screen.submit("One?")
    await screen.sees("First answer.")
    await screen.resize(50, 24)
    assert screen.app.frame.view.size.width == 50  # the panel floats, and does not squeeze the chat
    await screen.resize(120, 40)
    await screen.press("ctrl+n", "n")
    await screen.sees("First answer.")
    await screen.press("ctrl+n", "y")
    await screen.sees("Ask a side question")
    await screen.submit("Two?")
    await screen.sees("Second answer.")
    assert "First answer" not in model.requests[-1].text()
    await screen.click("Dismiss")
    await screen.sees("Erase this aside?")
    await screen.press("y")
    await screen.sees_no("Second answer.")
    assert await service.call("aside.list") == [] and screen.app.current_chat.composer.has_focus
    assert not screen.app.screen.query("Notice")


async def test_an_answer_flips_to_plain_words_and_back(camera, service, project, model, open_screen):
    id = await chat(service, project, "Why does it hang?", "The mutex deadlocks.", "Fix it", "Reordered the locks.")
    screen = await open_screen(id)
    await screen.sees("Reordered the locks.")
    model.script.extend([Failure(401, "no luck"), say("Two jobs waited for each other.", hold=(hold := Hold()))])
    await screen.press("alt+p")
    await screen.sees("could not answer", "Reordered the locks.")

    transcript = screen.app.current_chat.transcript
    transcript.focus()
    await screen.settle()
    transcript.go_to(1)
    screen.send("alt+p")
    while "Putting this in plain words…" not in screen.text:  # `sees` would wait for the call to be answered
        await screen.app.stirred.wait()
    hold.set()
    await screen.sees("Two jobs waited for each other.", "Reordered the locks.")
    await screen.app.screen.query("Notice").remove()
    await camera(screen, "plain-speak", of="#transcript")
    await screen.press("alt+p")
    await screen.sees("The mutex deadlocks.")
    await screen.click("⇄ Plain Speak")
    await screen.sees("Two jobs waited for each other.")
    assert len(model.requests) == 2


async def test_the_mark_beside_an_answer_flips_it_and_goes_with_the_feature(service, project, model, open_screen):
    screen = await open_screen(await chat(service, project, "Why?", "The mutex deadlocks.", "Fix it", "Reordered."))
    await screen.sees("⇄ The mutex deadlocks.", "⇄ Reordered.")
    model.script.append(say("It is stuck."))
    await screen.click("⇄ The mutex")
    await screen.sees("It is stuck.", "Reordered.")
    await screen.click("⇄")
    await screen.sees("The mutex deadlocks.")
    await service.call("settings.set", values={"plain_speak_enabled": False})
    await screen.sees_no("⇄")


async def test_a_tour_shows_both_on_an_example_when_no_session_is_open(camera, service, model, screen):
    await service.call("ui.highlight", steps=[{"target": id, "text": ""} for id in ("plain-speak-toggle", "aside")])
    await screen.sees("beside an answer flips it", "⇄ Both workers")
    await screen.press("right")
    await screen.sees("The panel in which you ask", "Ask a side question")
    await screen.click("Stay")
    await screen.until(lambda: screen.app.screen is screen.app.frame)
    await screen.click("⇄ Both")
    await screen.sees("Two jobs are each")
    await camera(screen, "example")
    assert not model.requests


async def test_a_helpers_chat_offers_neither(service, model, open_screen):
    model.script.append(say("It holds what needs you."))
    screen = await open_screen((await ask(service, "What is the inbox?")).id)
    await screen.sees("It holds what needs you.")
    assert not any(map(screen.app.keys.applies, ("aside.toggle", "plain_speak.toggle")))
    assert "⇄" not in screen.text


async def test_mempalace_is_turned_on_read_searched_edited_and_forgotten(camera, service, project, screen):
    await screen.app.open_page("mempalace")
    await screen.sees("Nothing is remembered yet.", "○ Off")
    await screen.press("t")
    await screen.sees("Turn MemPalace on or off in")
    await screen.submit("garden")
    await screen.sees("● On in garden")

    writer = Caller("session", "MemPalace", await chat(service, project, "Plan the garden", "The beds are planned."))
    await service.call("memory.add", text="Answer in British English")
    await service.call_as(writer, "memory.remember", text="Water the [b]beans[/b] at dawn:\u200b the tap is shared.")
    await screen.sees("“Plan the garden” remembered", "2 memories")
    await screen.press("slash")
    await screen.submit("watering")
    await screen.sees("1 found among 2 memories", "Searching by keyword only.", "dawn:\\u200b the tap")
    await screen.press("e")
    await screen.sees("Edit the memory")
    await screen.type("Mind: ")
    await screen.press("ctrl+s")
    await screen.sees("Edited by you")
    assert "Mind:" in await service.call_as(writer, "memory.recall", q="mind")
    await screen.press("escape")
    await screen.sees("British English")
    await screen.app.screen.query("Notice").remove()
    await camera(screen, "mempalace")

    await screen.press("o")
    await screen.sees("The beds are planned.")
    await screen.app.open_page("mempalace")
    await screen.sees("2 memories")
    await screen.press("space", "space", "delete")
    await screen.sees("these 2 memories")
    await screen.press("y")
    await screen.sees("Nothing is remembered yet.")
    await screen.press("n")
    await screen.type("Mine")
    await screen.press("ctrl+s")
    await screen.sees("1 memory", "Every project · You")
