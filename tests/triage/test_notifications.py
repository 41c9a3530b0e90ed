import asyncio
import json
import shutil
import subprocess
import sys
import tempfile

import psutil
import pytest

from omniscio_tui.features.inbox import Notices
from omniscio_tui.features.notifications import Notifications, Presence, desktop
from omniscio_tui.model.events import Signal, Toast
from omniscio_tui.scripted.steps import call
from tests.support.command import OMNISCIO
from tests.support.service import OUTSIDER
from tests.support.terminal import Terminal


@pytest.fixture
async def desktop_calls(service, environment, tmp_path, monkeypatch):
    """The arguments that each run of a stand-in for notify-send was given."""
    (programs := tmp_path / "bin").mkdir()
    (record := tmp_path / "notified").touch()
    (programs / "notify-send").write_text(
        f"#!{sys.executable}\nimport json, sys\nprint(json.dumps(sys.argv[1:]), file=open({str(record)!r}, 'a'))\n"
    )
    (programs / "notify-send").chmod(0o700)
    environment.update(PATH=f"{programs}:{environment['PATH']}", DISPLAY=":made-up")
    environment.pop("OMNISCIO_DESKTOP_NOTIFICATIONS", None)
    await service.restart()
    tell = Notifications._tell_desktop

    async def tell_and_stir(self, rows):
        await tell(self, rows)
        self.core.bus.publish(Toast("told"))

    monkeypatch.setattr(Notifications, "_tell_desktop", tell_and_stir)
    return lambda: [json.loads(line) for line in record.read_text().splitlines()]


def announced(service):
    signals = (event for event in service.events if isinstance(event, Signal))
    return [signal.data["title"] for signal in signals if signal.name == "notifications.show"]


async def post(service, title, *arguments, **fields):
    await service.core.use(Notices).post(title, *arguments, **fields)
    await service.until(lambda: title in announced(service))


async def test_whatever_counts_notifies_once_and_nothing_else_does(service, project, add_session, model):
    beans = await add_session("Beans")
    await add_session("Hidden", visibility="hidden", unread=True)
    await service.core.use(Notices).post("Does not count", counts=False)
    await service.call("session.mark_unread", ids=[beans.id])
    await post(service, "A notice")
    await service.call_as(OUTSIDER, "session.pin", ids=[beans.id])
    await service.until(lambda: len(announced(service)) == 2)
    await service.restart()
    model.script.append(call("Bash", command="touch seeds"))
    await service.call("session.new", project=project.id, prompt="Sow")
    await service.until(lambda: "Sow" in announced(service))
    assert announced(service) == ["A notice", "Pin “Beans”", "Sow"]


async def test_the_desktop_gets_outside_text_as_plain_arguments(service, desktop_calls):
    assert service.core.use(Presence).is_away
    await post(service, "--help $(touch x) [/]", "<b>a\\n</b>\x1b]0;x\x07")
    [arguments] = await service.until(desktop_calls)
    assert arguments[1:] == ["--", "--help $(touch x) [/]", "Omniscio · &lt;b&gt;a\\\\n&lt;/b&gt;"]


def test_on_macos_the_text_is_no_part_of_the_script(tmp_path):
    (tmp_path / "osascript").touch(0o700)
    *script, title, body = desktop.command('" & quit', "-e", {"PATH": str(tmp_path)})
    assert (script[-1], title, body) == ("--", '" & quit', "-e")
    assert not any("quit" in part for part in script)


async def test_an_untouched_screen_is_not_presence(service, desktop_calls, open_screen, clock):
    screen = await open_screen()
    await post(service, "Seen at the screen")
    clock.advance(60)
    screen.app.last_input += 60
    screen.app.input_observers[0]()
    await screen.settle()
    await post(service, "Came as they left")
    assert not service.core.use(Presence).is_away and desktop_calls() == []
    clock.advance(121)
    assert [arguments[2] for arguments in await service.until(desktop_calls)] == ["Came as they left"]


@pytest.fixture
def tmux():
    """The start of a command for a server of this test's own. Its socket needs a short path."""
    if not shutil.which("tmux"):
        pytest.skip("tmux is not installed")
    with tempfile.TemporaryDirectory(dir="/tmp") as short:
        yield (command := ["tmux", "-S", f"{short}/socket", "-f", "/dev/null"])
        pids = subprocess.run([*command, "list-panes", "-aF", "#{pane_pid}"], capture_output=True, check=False).stdout
        for pid in pids.split():  # a screen that outlived the test's service would start another
            psutil.Process(int(pid)).kill()
        subprocess.run([*command, "kill-server"], capture_output=True, check=False)


async def test_a_screen_in_a_detached_tmux_is_not_presence(service, desktop_calls, environment, clock, tmux):
    def attach_and_detach():
        with Terminal([*tmux, "new-session", *OMNISCIO, "open", "inbox"], dict(environment)) as terminal:
            terminal.wait_for("API key")
            terminal.send("\x02d")
            terminal.wait_for_exit()

    await asyncio.to_thread(attach_and_detach)
    await post(service, "Just after they left")
    assert not service.core.use(Presence).is_away and desktop_calls() == []
    clock.advance(121)
    assert [arguments[2] for arguments in await service.until(desktop_calls)] == ["Just after they left"]
    assert service.core.screens.attached and service.core.use(Presence).is_away


async def test_a_screen_toasts_counts_and_rings_only_when_not_looked_at(service, add_session, open_screen):
    beans, peas = await add_session("Beans"), await add_session("Peas")
    screen = await open_screen(beans.id)
    sent = []
    screen.app._send = sent.append
    await service.reply(peas.id, "Go")
    await screen.sees("● Peas", "garden · ok")
    await screen.until(lambda: sent)
    assert sent == ["\x1b]2;(1) Omniscio\x07"]
    screen.app.last_input -= 3600
    screen.app.input_observers[0].__self__._reported -= 3600
    await service.reply(beans.id, "Go")
    await screen.until(lambda: "\x07" in sent)
    assert "\x1b]9;Beans: garden · ok\x07" in sent
    assert (await service.call("session.get", id=beans.id)).unread
    await screen.press("a")
    await service.session_where(beans.id, unread=False)
