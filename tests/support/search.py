"""Stored chats to search, and the embedding model."""

import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from itertools import cycle

import pytest
from filelock import FileLock

from omniscio_tui.features.search import Index
from omniscio_tui.features.search.embedder import FILES, REPOSITORY, REVISION
from omniscio_tui.features.sessions import Sessions
from omniscio_tui.model.home import PACKAGE
from tests.support.service import PATIENCE

# Taken as tests are collected, before any of them clears it: the download needs this machine's proxy and certificates.
_SHELL_ENVIRONMENT = dict(os.environ)
_FETCH = (
    "import sys; from omniscio_tui.features.search.worker import Worker; Worker().fetch(*sys.argv[1:4], sys.argv[4:])"
)


def fetched_model():
    """The model's folder. It is downloaded once for a checkout."""
    folder = PACKAGE.parent / ".model_cache"
    folder.mkdir(exist_ok=True)
    with FileLock(folder / "lock"):
        if not all((folder / file).is_file() for file in FILES):
            command = [sys.executable, "-c", _FETCH, folder, REPOSITORY, REVISION, *FILES]
            subprocess.run(command, env=_SHELL_ENVIRONMENT, check=True)
    return folder


@pytest.fixture
def meaning(environment, monkeypatch):
    """Turns search by meaning on, offline. Ask for it before `service`."""
    if not find_spec("fastembed"):
        pytest.skip("fastembed does not install on this Python")
    monkeypatch.setattr(Index, "patience", PATIENCE)  # the worker gives way to every other test
    environment.update(
        OMNISCIO_SEARCH_BY_MEANING="1", OMNISCIO_SEARCH_MODEL_FOLDER=str(fetched_model()), HF_HUB_OFFLINE="1"
    )


class _HubHandler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        hub, name = self.server, self.path.partition(f"/{REVISION}/")[2]
        hub.paths.append(self.path)
        hub.answering.wait()
        data = (hub.folder / name).read_bytes() if name in FILES and not hub.refusing else b""
        self.send_response(200 if data else 403)
        for header, value in {"Content-Length": len(data), "ETag": len(data), "X-Repo-Commit": REVISION}.items():
            self.send_header(header, value)
        self.end_headers()
        return data

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@pytest.fixture
def model_hub(meaning, environment):
    """A home with no model yet, and a loopback hub that serves it once `answering` is set."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _HubHandler) as hub:
        hub.folder, hub.paths, hub.refusing, hub.answering = fetched_model(), [], False, threading.Event()
        threading.Thread(target=hub.serve_forever, args=(0.02,), daemon=True).start()
        del environment["OMNISCIO_SEARCH_MODEL_FOLDER"], environment["HF_HUB_OFFLINE"]
        environment["HF_ENDPOINT"] = f"http://127.0.0.1:{hub.server_port}"
        yield hub
        hub.answering.set()
        hub.shutdown()


async def until_meaning(service, state):
    async def reached():
        return (status := await service.call("search.status")).meaning == state and status

    return await service.until(reached)


async def chat(service, project, *texts, **fields):
    """Store a session in which the user and Claude take turns to say these. Gives its id."""
    sessions = service.core.use(Sessions)
    session = await sessions.create(project, **{"title": texts[0][:60], **fields})
    for role, text in zip(cycle(("user", "assistant")), texts):
        await sessions.transcripts.append(session.id, role, text)
    return session.id


async def found(service, query, **filters):
    return [result.id for result in await service.call("sessions.search", q=query, **filters)]
