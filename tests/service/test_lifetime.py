import json
import os
import signal
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

import psutil
import pytest
from click.testing import CliRunner
from msgspec.structs import asdict

from omniscio_tui.cli.commands import stop
from omniscio_tui.client import launcher
from omniscio_tui.client.blocking import Client
from omniscio_tui.model.home import Home
from omniscio_tui.scripted.steps import call
from tests.support.command import OMNISCIO
from tests.support.fake_claude import fake_claude
from tests.support.processes import is_alive, wait_until_gone


def test_racing_clients_get_one_private_service(omniscio, home):
    with ThreadPoolExecutor() as pool:
        pids = set(pool.map(lambda _: omniscio.json("status")["pid"], range(3)))
    assert pids == {omniscio.service_pid}
    assert os.getsid(omniscio.service_pid) == omniscio.service_pid
    assert home.path.stat().st_mode & 0o777 == 0o700
    second = omniscio.run("serve")
    assert (second.returncode, "already running" in second.stderr) == (1, True)


def test_a_home_may_have_a_long_path(omniscio, environment, tmp_path):
    environment["OMNISCIO_HOME"] = str(tmp_path / ("long" * 40) / "home")
    assert omniscio.json("inbox") == []
    omniscio("stop")
    Home.locate().sockets.rmdir()


def test_a_killed_service_leaves_only_what_the_next_one_ends(omniscio, folder, tmp_path):
    turn = f"""
        left = subprocess.Popen(["sleep", "600"], start_new_session=True, stdout=subprocess.DEVNULL)
        open({str(tmp_path / "pid")!r}, "w").write(str(left.pid))
        emit(type="system", subtype="task_started")
        emit(type="control_request", request_id="1", request=dict(subtype="can_use_tool", tool_name="Bash", input={{}}))
    """
    omniscio("call", "settings.set", json.dumps({"values": {"claude_path": fake_claude(tmp_path, turn)}}))
    omniscio("project", "add", folder)
    id = omniscio("session", "new", folder, "Go")
    omniscio("session", "wait", id)
    grandchild = psutil.Process(int((tmp_path / "pid").read_text()))
    child, service = grandchild.parent(), psutil.Process(omniscio.service_pid)
    with subprocess.Popen(["sleep", "600"]) as bystander:
        service.kill()
        wait_until_gone(service)
        if sys.platform == "linux":
            wait_until_gone(child)
        with sqlite3.connect(omniscio.home.database) as database:  # as if a pid had been reused
            database.execute("INSERT INTO processes VALUES (?, 1, 1)", [bystander.pid])
        assert omniscio.json("session", "show", id)["reason"] == "interrupted"
        assert not is_alive(grandchild)
        assert bystander.poll() is None
        bystander.kill()
    omniscio("call", "settings.set", '{"values": {"claude_path": null}}')
    omniscio("session", "resume", id)
    assert omniscio.json("session", "wait", id)["reason"] == "reply"


def test_stopping_leaves_no_child(omniscio, model, folder):
    model.script.append(call("Bash", command="touch made"))
    omniscio("project", "add", folder)
    omniscio("session", "wait", omniscio("session", "new", folder, "Go"))
    service = psutil.Process(omniscio.service_pid)
    [child] = service.children()
    omniscio("stop")
    assert not (is_alive(service) or is_alive(child) or omniscio.home.service_info.exists())


def test_a_stop_catches_a_service_that_has_only_just_been_asked_for(omniscio, home):
    with launcher._start(home) as service:
        service.send_signal(signal.SIGSTOP)  # as on a busy machine, long before it has the home's lock
        with patch("time.sleep", lambda _: service.send_signal(signal.SIGCONT)):  # it goes on once it is waited for
            said = CliRunner().invoke(stop.command).output
        was_stopped = service.poll() == 0
        service.kill()
    assert (said, was_stopped) == ("Stopped.\n", True)


def test_newer_code_replaces_the_service_once_nothing_runs(omniscio, model, folder, home):
    model.script.append(call("Bash", command="touch made"))
    omniscio("project", "add", folder)
    omniscio("session", "wait", omniscio("session", "new", folder, "Go"))
    client = Client(launcher.connect(home))
    newer = asdict(launcher.hello(screen=False)) | {"build": 2.0**40}
    assert not client.call("hello", **newer)["replacing"]
    omniscio("approve", omniscio.json("inbox")[0]["id"])
    watcher = Client(launcher.connect(home))
    client.close()
    watcher.wait_closed()
    assert omniscio.json("session", "list")[0]["reason"] == "reply"
    assert home.log.read_text().count("Serving") == 2


def test_newer_code_waits_for_a_command_that_is_under_way(omniscio, home):
    command, newer = Client.connect(home), Client(launcher.connect(home))
    assert not newer.call("hello", **asdict(launcher.hello(screen=False)) | {"build": 2.0**40})["replacing"]
    assert command.call("session.list") == []
    for client in (command, newer):
        client.close()


def test_stop_says_when_a_screen_will_undo_it(omniscio, home):
    screen = Client(launcher.connect(home))
    screen.call("hello", **asdict(launcher.hello(screen=True)))
    assert "An open screen will start it again" in omniscio.run("stop").stderr
    screen.close()
    omniscio("status")
    assert omniscio.run("stop").stderr == ""


def test_a_command_during_a_slow_stop_gets_the_next_service(omniscio, home, folder):
    omniscio("project", "add", folder)
    omniscio("session", "wait", id := omniscio("session", "new", folder, "Go"))
    first = psutil.Process(omniscio.service_pid)
    [child] = first.children()
    child.suspend()  # it outlasts its polite stop
    client = Client.connect(home)
    client.call("service.restart")
    assert omniscio.json("session", "show", id)["reason"] == "reply"
    client.close()
    assert omniscio.service_pid != first.pid
    assert not is_alive(child)


def test_a_shell_that_would_pay_differently_is_told(omniscio):
    assert omniscio.json("status")["payer"] == "API key …0000"
    told = omniscio.run("status", env={"ANTHROPIC_API_KEY": None}).stderr
    assert "The service pays with API key …0000; this shell would use your Claude sign-in" in told


def test_each_attach_refreshes_the_ssh_agent_of_running_children(omniscio, folder, tmp_path):
    omniscio("project", "add", folder, env={"SSH_AUTH_SOCK": str(tmp_path / "first")})
    omniscio("session", "wait", omniscio("session", "new", folder, "Go"))
    link = psutil.Process(omniscio.service_pid).children()[0].environ()["SSH_AUTH_SOCK"]
    assert Path(link).readlink() == tmp_path / "first"
    omniscio("status", env={"SSH_AUTH_SOCK": str(tmp_path / "second")})
    assert Path(link).readlink() == tmp_path / "second"


def test_a_sessions_shell_is_not_the_owner(omniscio, model, folder):
    model.script.append(call("Bash", command=f"{' '.join(OMNISCIO)} project add / --trust"))
    omniscio("project", "add", folder)
    id = omniscio("session", "new", folder, "Go")
    omniscio("session", "wait", id)
    omniscio("approve", omniscio.json("inbox")[0]["id"])
    omniscio("session", "wait", id)
    assert "not open to this agent" in model.requests[1].tool_results()[0]["content"]


@pytest.mark.skipif(sys.platform != "linux", reason="counts Linux's context switches")
def test_a_service_with_fifty_idle_sessions_never_wakes(omniscio, home):
    with closing(Client.connect(home)) as client:
        for number in range(50):
            client.call("session.rename", id=client.call("session.blank", project_id="claude")["id"], title=f"{number}")
        assert len(client.call("session.list")) == 50
    service = psutil.Process(omniscio.service_pid)

    def quiet_for_a_second():
        before = service.num_ctx_switches(), service.cpu_times()
        time.sleep(1.1)
        return before == (service.num_ctx_switches(), service.cpu_times())

    assert any(quiet_for_a_second() for _ in range(20))
