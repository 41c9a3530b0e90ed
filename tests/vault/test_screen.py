"""The Vault's page."""

import os

from textual import events

from tests.support.command import OMNISCIO
from tests.support.terminal import Terminal


async def test_notes_are_written_searched_trashed_and_restored(camera, service, screen):
    vault = service.home.path / "vault"
    await screen.command("vault")
    await screen.sees("No notes yet.")
    await screen.press("n")
    await screen.submit("Soup")
    await screen.submit("# Leek soup [/]")
    await screen.type("- two leeks")
    await camera(screen, "editor")
    await screen.press("ctrl+s")
    await screen.sees("two leeks", "Soup")
    assert (vault / "Soup.md").read_text() == "# Leek soup [/]\n- two leeks"

    (vault / "Garden.md").write_text("Prune the **roses** in March.")
    for age, path in enumerate(sorted(vault.iterdir())):
        os.utime(path, (0, service.clock.now() - age * 3600))
    screen.app.post_message(events.AppBlur())
    screen.app.post_message(events.AppFocus())
    await screen.sees("Garden", "09:30")
    await camera(screen, "notes")

    await screen.press("slash")
    await screen.submit("roses")
    await screen.sees_no("Soup")
    await screen.press("escape")
    await screen.sees("Soup")
    await screen.press("home", "delete")
    await screen.sees("is in the trash")
    await screen.press("2")
    await screen.sees("Prune the roses")
    await screen.press("r")
    await screen.sees("The trash is empty.")
    await screen.press("1", "delete", "2", "delete")
    await screen.sees("This is permanent")
    await screen.press("y")
    await screen.sees("The trash is empty.")
    assert [path.name for path in vault.rglob("*.md")] == ["Soup.md"]


async def test_both_texts_are_kept_when_another_editor_saves_first(service, open_screen):
    vault = service.home.path / "vault"
    await service.call("note.create", name="Plan", text="old")
    screen = await open_screen("vault")
    await screen.sees("old")
    await screen.press("e")
    await screen.type("mine, ")
    await screen.close()
    (vault / "Plan.md").write_text("theirs")
    screen = await open_screen("vault")
    await screen.sees("theirs")
    await screen.press("e")
    await screen.sees("mine, old", "what you were writing")
    await screen.press("escape", "n", "ctrl+s")
    await screen.sees("changed elsewhere")
    await screen.press("ctrl+s")
    await screen.sees_no("changed elsewhere")
    assert sorted(path.read_text() for path in vault.iterdir()) == ["mine, old", "theirs"]
    assert (vault / "Plan.md").read_text() == "theirs"


async def test_a_secret_is_added_masked_and_removed(camera, service, screen):
    await screen.command("vault")
    await screen.press("3", "n")
    await screen.submit("Router")
    await screen.type("correct-horse-battery-staple")
    assert "horse" not in screen.text
    await screen.press("enter")
    await screen.sees("…aple")
    await camera(screen, "secrets")
    assert "enter Open" not in screen.text
    await screen.press("delete", "y")
    await screen.sees("No secrets yet.")
    assert service.core.secrets.get("Router") == ""


def test_a_note_opens_in_the_users_own_editor(omniscio, environment):
    omniscio("call", "note.create", '{"name": "My soup", "text": "Kale"}')
    editor = 'sh -c \'printf " and leeks" >> "$0"\''
    with Terminal([*OMNISCIO, "open", "vault"], {**environment, "EDITOR": editor}) as terminal:
        terminal.wait_for("Kale")
        terminal.press("o")
        terminal.wait_for("Kale and leeks")
