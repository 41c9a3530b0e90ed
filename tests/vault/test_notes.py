"""The Vault's notes and secrets, through the service."""

import json
import unicodedata

import pytest

from omniscio_tui.core.operations import Caller
from omniscio_tui.features.vault.folder import Folder
from omniscio_tui.model.errors import OmniscioError

CHIEF = Caller("chief", "Chief of Staff")


@pytest.fixture
def vault(service):
    (path := service.home.path / "vault").mkdir()
    return path


async def names(service, operation="note.list", **arguments):
    return [note.name for note in await service.call(operation, **arguments)]


async def card(service, operation, **arguments):
    return await service.call("pending.get", id=(await service.call_as(CHIEF, operation, **arguments)).id)


async def test_a_note_is_created_edited_found_trashed_and_restored(service, vault):
    note = await service.call("note.create", name=" Recipes / Soup.md", text="Leeks and potatoes")
    await service.call("note.edit", name="recipes/soup", text="Leeks and barley", version=note.version)
    await service.call("note.append", name="Recipes/Soup", text="Salt")
    assert (vault / "Recipes/Soup.md").read_text() == "Leeks and barley\nSalt\n"
    assert await names(service, "note.search", q="barley") == ["Recipes/Soup"]
    assert await names(service, "note.search", q="potatoes") == []
    assert await service.call("note.rename", name="Recipes/Soup", new_name="Broth") == "Broth"

    await service.call("note.trash", name="Broth")
    assert await names(service) == await names(service, "note.search", q="barley") == []
    await service.call("note.create", name="Broth", text="Another")
    assert await service.call("note.restore", name="Broth") == "Broth 2"
    assert (vault / "Broth.md").read_text() == "Another"
    assert "barley" in (vault / "Broth 2.md").read_text()

    await service.call("note.delete", name=await service.call("note.trash", name="Broth"))
    assert [path.name for path in vault.rglob("*") if path.is_file()] == ["Broth 2.md"]


async def test_another_editors_newer_text_is_never_overwritten(service, vault):
    note = await service.call("note.create", name="Plan", text="one")
    waiting = await card(service, "note.edit", name="Plan", text="chief's", version=note.version)
    (vault / "Plan.md").write_text("two")
    with pytest.raises(OmniscioError, match="changed elsewhere"):
        await service.call("note.edit", name="Plan", text="mine", version=note.version)
    with pytest.raises(OmniscioError, match="changed elsewhere"):
        await service.call("pending.approve", id=waiting.id)
    with pytest.raises(OmniscioError, match="already a note"):
        await service.call("note.create", name="PLAN", text="mine")
    assert {path.name: path.read_text() for path in vault.iterdir()} == {"Plan.md": "two"}
    assert await names(service, "note.search", q="two") == ["Plan"]


async def test_no_name_leaves_the_folder(service, vault, folder):
    (folder / "Outside.md").write_text("not a note")
    (vault / "door").symlink_to(folder)
    (vault / ".trash").symlink_to(folder)
    (vault / "Linked.md").symlink_to(folder / "Outside.md")
    await service.call("note.create", name="Real")
    for name in ("../x", f"{folder}/Outside", "a/../../x", "door/Outside", "Linked", ".trash/Outside", "", "a\0"):
        for operation, arguments in {
            "note.read": {"name": name},
            "note.create": {"name": name},
            "note.append": {"name": name, "text": "x"},
            "note.rename": {"name": "Real", "new_name": name},
        }.items():
            with pytest.raises(OmniscioError) as refused:
                await service.call(operation, **arguments)
            assert refused.value.code in ("invalid", "refused")
    for operation, name in (("note.trash", "Real"), ("note.delete", "Outside")):
        with pytest.raises(OmniscioError, match="link"):
            await service.call(operation, name=name)
    assert await names(service) == ["Real"]
    assert await names(service, trashed=True) == []
    assert {path.name: path.read_text() for path in folder.iterdir()} == {"Outside.md": "not a note"}


async def test_files_read_alike_however_they_were_saved(service, vault):
    text = "# Café\nCrème brûlée\n"
    windows = vault / unicodedata.normalize("NFD", "Café.md")
    windows.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    (vault / "Old.md").write_bytes(text.encode("cp1252"))
    (vault / "Huge.md").write_text("x" * 1_000_001)

    assert (await service.call("note.read", name="café")).text == text
    assert len(await names(service, "note.search", q="creme brulee")) == 1
    await service.call("note.append", name="Café", text="Tarte")
    assert windows.read_bytes().endswith("brûlée\r\nTarte\r\n".encode())
    (vault / "Mac.md").write_text(text, encoding="utf-8", newline="\r")
    assert (await service.call("note.read", name="Mac")).text == text
    assert len(await names(service)) == 4
    for name, problem in (("Old", "UTF-8"), ("Huge", "over 1 MB")):
        with pytest.raises(OmniscioError, match=problem):
            await service.call("note.append", name=name, text="x")


async def test_of_a_thousand_notes_only_the_changed_one_is_read_again(service, vault, monkeypatch):
    for number in range(1000):
        (vault / f"Note {number}.md").write_text(f"word{number} and more")
    assert len(await names(service, limit=5000)) == 1000
    (vault / "Note 7.md").write_text("marmalade")
    (vault / "Note 8.md").unlink()
    read, reads = Folder.read, []
    monkeypatch.setattr(Folder, "read", lambda self, name: reads.append(name) or read(self, name))
    assert await names(service, "note.search", q="marmalade") == reads == ["Note 7"]
    assert "Note 8" not in await names(service, "note.search", q="word8", limit=200)


async def test_only_chief_of_staff_reaches_notes_and_its_cards_are_plain(service, vault):
    note = await service.call("note.create", name="List", text="milk\neggs\n")
    await service.call("note.trash", name=(await service.call("note.create", name="Old")).name)
    for operation in service.core.registry:
        if operation.name.startswith(("note.", "secret.")):
            for_the_owner = operation.name.startswith(("secret.", "note.file"))
            assert set(operation.agents) == (set() if for_the_owner else {"chief"})
    assert (await service.call_as(CHIEF, "note.read", name="list")).text == "milk\neggs\n"

    edit = await card(service, "note.edit", name="list", text="milk\nbread\n", version=note.version)
    assert [edit.title, *((each.label, each.text) for each in edit.details)] == [
        "Change the note “List”",
        ("Take out", "eggs"),
        ("Put in", "bread"),
    ]
    assert (await card(service, "note.delete", name="Old")).title == "Permanently delete the note “Old”"
    assert (vault / "List.md").read_text() == "milk\neggs\n"
    await service.call("pending.approve", id=edit.id)
    assert (vault / "List.md").read_text() == "milk\nbread\n"


async def test_the_folder_can_be_moved_but_not_around_the_home(service, folder, tmp_path):
    (folder / "Mine.md").write_text("kept elsewhere")
    await service.call("settings.set", values={"vault_folder": str(folder)})
    assert await names(service) == ["Mine"]
    for bad in (str(tmp_path), "notes"):
        with pytest.raises(OmniscioError, match="vault_folder"):
            await service.call("settings.set", values={"vault_folder": bad})


async def test_a_search_of_the_notes_masks_a_secret(service, vault):
    await service.call("note.create", name="Shed", text="The code is open-sesame")
    await service.call("secret.add", name="Shed", value="open-sesame")
    assert [found.snippet for found in await service.call("note.search", q="code")] == ["The code is [secret]"]


async def test_secrets_are_listed_masked_and_never_replaced_by_accident(service):
    await service.call("secret.add", name="Router", value="correct-horse-battery-staple\n")
    with pytest.raises(OmniscioError, match="already"):
        await service.call("secret.add", name="Router", value="other")
    assert [(each.name, each.masked) for each in await service.call("secret.list")] == [("Router", "…aple")]
    assert json.loads(service.home.secrets.read_text()) == {"Router": "correct-horse-battery-staple"}
    await service.call("secret.remove", name="Router")
    assert await service.call("secret.list") == []
