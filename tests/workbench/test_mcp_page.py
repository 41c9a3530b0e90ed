import json

from omniscio_tui.scripted.steps import Hold, say


async def test_an_empty_page_loads_a_new_server_but_cuts_no_work_short(service, project, folder, model, open_screen):
    model.script.append(say("Let me see. " * 20, hold=(hold := Hold(after=2))))
    session = await service.call("session.new", project=project.id, prompt="Go")
    screen = await open_screen(session.id)
    await screen.sees("Let me")
    await screen.command("mcp servers")
    await screen.sees("no MCP servers", "l Load new servers")
    (folder / ".mcp.json").write_text(json.dumps({"mcpServers": {"weather": {"command": "false"}}}))
    await screen.press("l")
    await screen.sees("They will be loaded once")
    hold.set()
    await service.settled(session.id)
    await screen.press("l")
    await screen.sees("weather", "✗ Failed")


async def test_with_no_session_it_names_the_key_that_finds_one(open_screen):
    screen = await open_screen("mcp")
    await screen.sees("Open a session first.", "ctrl+s Search sessions")
    assert not screen.app.keys.applies("mcp.load")
