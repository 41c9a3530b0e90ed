"""A filled home with every feature on, and loopback servers for its channels."""

import asyncio
import json
import logging
import ssl
import subprocess
import sys
import threading
import time
from collections import deque
from contextlib import ExitStack
from itertools import count

import httpx2
import trustme

from benchmarks.programs import ROOT, Omniscio
from omniscio_tui.client.launcher import try_connect
from omniscio_tui.core.clock import Clock
from omniscio_tui.model.catalog import FEATURES
from omniscio_tui.scripted.steps import call
from tests.support.mail_servers import MailServers, mail
from tests.support.web_services import TelegramServer, TwilioServer

CUE = "benchcue"
_PATIENCE = 60


def until(find):
    """What `find` gives, once it gives something."""
    deadline = time.monotonic() + _PATIENCE
    while not (found := find()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Nothing came of {find.__qualname__}.")
        time.sleep(0.02)
    return found


class World(Omniscio):
    """`call` runs an operation as the owner, untimed."""

    def __init__(self, sessions):
        self._cued, self._numbers = deque(), count()
        super().__init__(sessions, 20, ["features"], responder=self._respond)
        with ExitStack() as on_failure:
            on_failure.push(self)
            self._start()
            on_failure.pop_all()

    def _start(self):
        self.run("stop")
        channels = self._serve_channels()
        command = [sys.executable, "-m", "benchmarks.wide.service"]
        service = self.enter_context(subprocess.Popen(command, env=self.env, cwd=ROOT))
        self.callback(service.terminate)
        until(lambda: try_connect(self.home)).close()
        self.call = self.enter_context(self.connect()).call
        address = f"http://127.0.0.1:{json.loads(self.home.service_info.read_text())['port']}"
        self._api = self.enter_context(httpx2.Client(base_url=address, trust_env=False, timeout=_PATIENCE))
        toggles = [each.setting for each in FEATURES.values() if each.setting]
        switched_on = dict.fromkeys([*toggles, "mempalace_enabled", "ask_page_consent_given"], True)
        self.call("settings.set", values=switched_on | channels)
        until(lambda: all(each["status"] == "working" for each in self.call("channel.list")))

    def _serve_channels(self):
        authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert("127.0.0.1").configure_cert(tls)
        authority.cert_pem.write_to_path(trusted := self.user / "authority.pem")
        self.env |= {"SSL_CERT_FILE": str(trusted), "FQDN": "localhost"}
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        logging.getLogger("mail.log").setLevel(logging.ERROR)  # aiosmtpd warns of its own deprecations
        self._mail = MailServers(tls, security="none")
        settings = {}
        for server in (self._mail, TelegramServer(Clock(), tls), TwilioServer(Clock(), tls)):
            self._await(server.start())
            self.callback(lambda server=server: self._await(server.stop()))
            settings |= server.settings
        return settings

    def _await(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    def _respond(self, request):
        return self._cued.popleft() if self._cued and not request.is_one_shot and CUE in request.prompt() else None

    def cue(self, session, tool, arguments):
        """Has a session's Claude call a tool, and waits until the session stops. Gives the model's requests."""
        self.model.requests.clear()
        self._cued.append(call(tool, **arguments))
        self.call("session.send", id=session, text=CUE)
        self.call("session.wait", id=session)
        return [each for each in self.model.requests if not each.is_one_shot and CUE in each.text()]

    def request(self, method, path, arguments):
        """Calls the control API."""
        token = {"Authorization": f"Bearer {self.home.token.read_text()}"}
        answer = self._api.request(method, path, headers=token, **{"params" if method == "GET" else "json": arguments})
        if answer.is_error:
            raise RuntimeError(f"{method} {path}: {answer.text}")
        return answer

    def draft(self):
        """The id of an outside agent's change that waits for approval."""
        return self.request("POST", "/task/create", {"text": "Wait"}).json()["id"]

    def name(self):
        return f"errand{next(self._numbers)}"

    def new_file(self, suffix, content):
        (path := self.user / f"{self.name()}.{suffix}").write_bytes(content)
        return str(path)

    def new_folder(self):
        (path := self.user / self.name()).mkdir()
        return str(path)

    def new_repository(self):
        """A project that is a git repository with one commit."""
        path = self.new_folder()
        for words in ("init", "config user.name Owner", "config user.email owner@example.com"):
            subprocess.run(["git", *words.split()], cwd=path, env=self.env, check=True, capture_output=True)
        subprocess.run(["git", "commit", "-qm", "Start", "--allow-empty"], cwd=path, env=self.env, check=True)
        return self.call("project.add", path=path, trust=True)["id"]

    def new_session(self, project="bench0"):
        """One that has had a turn."""
        return self.call("session.wait", id=self.call("session.new", project=project, prompt="Hello")["id"])["id"]

    def new_request(self, session):
        """The id of a request to write a file, for which the session then waits."""
        self.cue(session, "Write", {"file_path": str(self.folder / self.name()), "content": "Text"})
        return self.call("chat.open", id=session)["state"]["requests"][0]["id"]

    def new_mail(self):
        """The id of a mail with an attachment, once the service has fetched it."""
        message = mail(subject := self.name())
        message.add_attachment(b"Text", "application", "octet-stream", filename="file.bin")
        self._await(self._mail.deliver(message))
        return until(lambda: [m for m in self.call("message.list", limit=5) if m["subject"] == subject])[0]["id"]
