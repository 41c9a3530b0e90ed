"""Work that the disk refuses leaves nothing half done, and nothing that seems to go on for ever."""

import os
import resource
from contextlib import contextmanager
from pathlib import Path

import pytest

from omniscio_tui.features.channels import saving
from omniscio_tui.features.sessions.events import StorageFailed
from omniscio_tui.model.jobs import RunCommand
from tests.support.control import fails
from tests.support.jobs import Jobs
from tests.support.processes import shell_on_pipe


@contextmanager
def no_file_past(size):
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


async def test_a_note_that_does_not_fit_leaves_its_name_free(service):
    with no_file_past(500_000), fails("unavailable", "Cannot use the note"):
        await service.call("note.create", name="Seeds", text="x" * 900_000)
    assert await service.call("note.list") == []


async def test_attaching_a_file_again_never_spoils_the_copy_that_a_message_waits_for(service, folder):
    (paper := folder / "plan.pdf").write_bytes(b"%PDF-" + bytes(900_000))
    copy = Path((await service.call("attachment.add", path=str(paper))).path)
    with no_file_past(500_000), fails("unavailable", "Could not keep a copy"):
        await service.call("attachment.add", path=str(paper))
    assert (list(copy.parent.iterdir()), copy.stat().st_size) == ([copy], paper.stat().st_size)


def test_a_mails_attachment_that_does_not_fit_is_not_left_half_saved(folder):
    with no_file_past(500_000), fails("invalid", "Could not save"):
        saving.save(str(folder), "plan.pdf", bytes(900_000))
    assert not list(folder.iterdir())


@pytest.mark.parametrize("whose", ["job", "chat"])
async def test_a_command_that_ends_while_nothing_can_be_stored_is_stored_later(
    service, project, folder, monkeypatch, whose
):
    monkeypatch.setattr("omniscio_tui.features.sessions.parts._STORAGE_RETRY_SECONDS", 0.01)
    os.mkfifo(folder / "pipe")
    db, jobs = service.core.db, Jobs(service)
    if whose == "job":
        await service.call("job.run", id=(await jobs.cron(RunCommand("cat pipe", project.id), "0 0 29 2 *")).id)
    else:
        chat = await service.call("session.blank", project_id=project.id)
        await service.call("shell.run", id=chat.id, command="cat pipe")
    async with shell_on_pipe(folder / "pipe"):
        await db.write("PRAGMA query_only = ON")
    await jobs.heard(StorageFailed)
    await db.write("PRAGMA query_only = OFF")
    ended = "SELECT 1 FROM runs WHERE ended_at UNION SELECT 1 FROM entries WHERE state != 'open'"
    await service.until(lambda: db.value(ended))
