"""Tab completion, by the protocol that the scripts speak and in each real shell that is installed."""

import shutil
import sys
from pathlib import Path

import pytest

from tests.support.terminal import Terminal

# Each shell without the user's start-up files, and the line that the manual gives for it.
SHELLS = {
    "bash": ("--norc", 'eval "$(omniscio completion bash)"'),
    "zsh": ("-f", 'autoload -U compinit && compinit -u; eval "$(omniscio completion zsh)"'),
    "fish": ("--no-config", "omniscio completion fish | source"),
}
INSTALLED = {name: shutil.which(name) for name in SHELLS}


def offered(omniscio, line):
    asking = {"_OMNISCIO_COMPLETE": "bash_complete", "COMP_WORDS": f"omniscio {line}"}
    answer = omniscio(env=asking | {"COMP_CWORD": str(line.count(" ") + 1)})
    return [each.removeprefix("plain,") for each in answer.splitlines()]


def test_commands_and_pages_complete_and_no_service_is_started(omniscio, home):
    assert {"search", "session", "settings"} <= set(offered(omniscio, "se"))
    assert offered(omniscio, "session un") == ["unpin", "unread", "unsnooze"]
    assert offered(omniscio, "open inb") == ["inbox"]
    assert offered(omniscio, "project add ./ga") == ["dir,./ga"]
    assert offered(omniscio, "settings get the") == offered(omniscio, "session show ") == []
    assert offered(omniscio, "recipe import rel") == ["file,rel"]
    assert not home.path.exists()


def test_a_running_service_supplies_settings_sessions_and_inbox_rows(omniscio, folder):
    omniscio("project", "add", folder)
    omniscio("session", "wait", id := omniscio("session", "new", folder, "Plant rhubarb"))
    assert offered(omniscio, "settings set max_running_s") == ["max_running_sessions"]
    for line in ("session show ", "session archive ", f"open {id[:-1]}", "reject "):
        assert offered(omniscio, line) == [id]
    job = omniscio("cron", "add", "Ping", "@yearly", "--inbox", "Hello")
    task = omniscio.json("task", "add", "Buy twine")["id"]
    assert [offered(omniscio, line) for line in ("cron run ", "cron add ", "task done ")] == [[job], [], [task]]


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes_in_a_real_shell(omniscio, environment, shell):
    if not INSTALLED[shell]:
        pytest.skip(f"{shell} is not installed")
    option, line = SHELLS[shell]
    omniscio("status")
    path = f"{Path(sys.executable).parent}:{environment['PATH']}"
    with Terminal([INSTALLED[shell], option, "-i"], {**environment, "PATH": path}, size=(200, 30)) as terminal:
        terminal.send(f"{line}; printf 'load%s\\n' ed\r")
        terminal.wait_for("loaded")
        terminal.send("omniscio sett\tget max_running_s\t")
        terminal.wait_for("omniscio settings get max_running_sessions")
