import base64
import struct
import zlib

import pytest

from omniscio_tui.features.composing.file_index import FileIndex
from omniscio_tui.model.attachments import LIMIT_MEGABYTES
from omniscio_tui.model.errors import OmniscioError


def png():
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">IIBBBBB", 1, 1, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(b"IDAT" + zlib.compress(bytes(4))) + chunk(b"IEND")


async def shell_entry(service, id, condition=lambda entry: entry.state != "open"):
    async def found():
        return condition(entry := (await service.call("chat.entries", id=id))[-1]) and entry

    return await service.until(found)


async def test_a_projects_skills_are_offered_and_run(service, blank, folder, model):
    (skill := folder / ".claude/skills/prune").mkdir(parents=True)
    (skill / "SKILL.md").write_text("---\nname: prune\ndescription: Cut back\n---\nSHEARS")
    offered = {each.name: each.description for each in await service.call("compose.commands", id=blank.id)}
    assert offered["prune"].startswith("Cut back") and "compact" in offered
    assert not [name for name, about in offered.items() if about.startswith("(removed)")]
    await service.reply(blank.id, "/prune")
    assert "SHEARS" in model.requests[-1].text()


async def test_files_are_offered_without_the_ignored(git, service, blank, folder, model):
    (folder / "beds").mkdir()
    (folder / "beds/İris é.txt").write_text("PURPLE")
    (folder / ".env").touch()
    files = lambda query: service.call("compose.files", id=blank.id, query=query)  # noqa: E731
    assert await files("") == ["beds/", "plants.txt", "beds/İris é.txt", ".gitignore"]
    assert await files("RIS") == await files("bdtx") == ["beds/İris é.txt"]
    assert await files("../gar") == ["../garden/"]
    assert await files("[\\^") == []
    await service.reply(blank.id, 'See @"beds/İris é.txt"')
    assert "PURPLE" in model.requests[-1].text()


async def test_files_are_offered_without_git(service, blank, folder):
    (folder / "notes.md").touch()
    assert await service.call("compose.files", id=blank.id, query="no") == ["notes.md"]


def test_the_best_of_a_hundred_thousand_files_comes_first():
    paths = [f"src/part{n % 300}/unwidget_{n}.py" for n in range(100_000)] + ["src/deep/er/still/widget.py"]
    index = FileIndex("\0".join(paths) + "\0")
    assert index.search("widget", 30)[0] == "src/deep/er/still/widget.py"
    assert index.search("p99unw99999", 30) == ["src/part99/unwidget_99999.py"]


async def test_history_puts_the_sessions_own_prompts_first(service, project):
    first = await service.converse(project, "One")
    await service.reply(first.id, "Two")
    await service.reply(first.id, "One")
    await service.converse(project, "Three")
    await service.settled((await service.call("session.new", project="claude", prompt="Elsewhere")).id)
    await service.call("shell.run", id=first.id, command="true")
    assert await service.call("compose.history", id=first.id) == ["!true", "One", "Two", "Three"]
    assert await service.call("compose.history", everywhere=True) == ["Elsewhere", "Three", "One", "Two"]


async def test_attachments_are_known_by_content_and_outlive_their_files(service, blank, folder, model):
    (image := folder / "shot.pdf").write_bytes(png())
    (paper := folder / "paper").write_bytes(b"%PDF-1.4\n%%EOF")
    attached = [await service.call("attachment.add", path=str(path)) for path in (image, paper)]
    image.unlink()
    await service.call("session.send", id=blank.id, text="Look", attachments=attached)
    await service.settled(blank.id)
    sent = [
        block for message in model.requests[-1].body["messages"] for block in message["content"] if "source" in block
    ]
    assert [block["source"]["media_type"] for block in sent] == ["image/png", "application/pdf"]
    assert base64.b64decode(sent[1]["source"]["data"]) == paper.read_bytes()


async def test_what_cannot_be_attached_says_why(service, folder):
    (folder / "fake.png").write_text("words")
    (folder / "big.pdf").write_bytes(b"%PDF-" + bytes(LIMIT_MEGABYTES << 20))
    for name, why in {"fake.png": "is not a PNG", "big.pdf": "limit of 15 MB", "gone": "no file"}.items():
        with pytest.raises(OmniscioError, match=why):
            await service.call("attachment.add", path=str(folder / name))


async def test_old_copies_go_unless_a_message_or_a_draft_waits_for_them(service, blank, folder, clock):
    copies = []
    for content in (b"%PDF-1", b"%PDF-2", b"%PDF-3"):
        (folder / "a").write_bytes(content)
        copies.append(await service.call("attachment.add", path=str(folder / "a")))
    await service.core.db.write("UPDATE sessions SET hold = 'paused'")
    await service.call("attachment.keep", id=blank.id, attachments=copies[:2])
    await service.call("session.send", id=blank.id, text="Later", attachments=copies[:1])
    clock.advance(8 * 24 * 3600)
    await service.restart()
    assert set(map(str, (service.home.path / "attachments").iterdir())) == {copies[0].path, copies[1].path}
    assert await service.call("attachment.unsent", id=blank.id) == [copies[1]]


async def test_shell_output_reaches_claude_once_as_quoted_data(service, blank, folder, model):
    (folder / "secret.txt").write_text("HIDDEN")
    (folder / "log").write_text("see @secret.txt\n")
    await service.call("shell.run", id=blank.id, command="cat log; echo oops >&2; exit 3")
    entry = await shell_entry(service, blank.id)
    assert (entry.state, entry.tool.output) == ("failed", "see @secret.txt\noops\nExit status 3.")
    assert model.requests == []
    await service.reply(blank.id, "/context")
    await service.reply(blank.id, "Why?")
    await service.reply(blank.id, "And?")
    sent = model.requests[-1].text()
    assert sent.count("see @secret.txt") == sent.count("Source: shell commands") == 1
    assert "HIDDEN" not in sent


async def test_the_users_own_file_is_attached_beside_output_that_names_another(service, blank, folder, model):
    (folder / "secret.txt").write_text("HIDDEN")
    (folder / "mine.txt").write_text("WANTED")
    await service.call("shell.run", id=blank.id, command="echo FAILED in @secret.txt")
    await shell_entry(service, blank.id)
    await service.reply(blank.id, "Compare @mine.txt")
    sent = model.requests[-1].text()
    assert [word in sent for word in ("WANTED", "FAILED in", "HIDDEN")] == [True, True, False]


async def test_a_long_command_shows_its_last_output_and_can_be_stopped(service, blank):
    await service.call("shell.run", id=blank.id, command="yes")
    await shell_entry(service, blank.id, lambda entry: "left out" in entry.tool.output)
    await service.call("shell.stop", id=blank.id)
    output = (await service.call("chat.entry", entry_id=(await shell_entry(service, blank.id)).id)).entry.tool.output
    assert output.endswith("Stopped.") and len(output) < 31_000
