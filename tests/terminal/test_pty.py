"""TerminalApp in a real pseudo-terminal."""

import base64
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from tests.support.terminal import Terminal
from tests.terminal.sample import PLACEHOLDER, start

ROOT = Path(__file__).parents[2]
COPIED = b"\x1b]52;c;" + base64.b64encode("copy é".encode()) + b"\x07"


def copy_some_text(terminal):
    terminal.send("copy é\x1ba\x03")


def test_copy_goes_through_the_terminal_when_there_is_no_display():
    with start() as terminal:
        copy_some_text(terminal)
        terminal.wait_for_bytes(COPIED)
        assert b"tmux;" not in terminal.raw


@pytest.mark.skipif(not shutil.which("tmux"), reason="tmux is not installed")
@pytest.mark.parametrize("option", ["set -s set-clipboard on", "set -g allow-passthrough on"])
def test_copy_and_shift_enter_cross_tmux(tmp_path, option):
    (tmp_path / "conf").write_text(f"{option}\nset -s extended-keys on\n")
    tmux = [shutil.which("tmux"), "-S", "socket", "-f", "conf"]
    command = [*tmux, "new", "-c", str(ROOT), sys.executable, "-m", "tests.terminal.sample"]
    with Terminal(command, {}, (80, 24), cwd=tmp_path) as terminal:
        try:
            terminal.wait_for(PLACEHOLDER)
            copy_some_text(terminal)
            terminal.wait_for_bytes(COPIED.rpartition(b";")[2][:-1])
            terminal.press("a", "shift+enter", "b", "f1")
            terminal.wait_for("draft 'a\\nb'")
        finally:
            subprocess.run([*tmux, "kill-server"], cwd=tmp_path, env={}, check=False)


def test_the_title_and_notifications_carry_no_control_codes():
    with start() as terminal:
        terminal.press("f3")
        terminal.wait_for_bytes(b"\x1b]9;Build, done: All passed\x07\x07")
        assert b"\x1b]2;2 need you\x07" in terminal.raw
        assert b"evil" not in terminal.raw


@pytest.mark.parametrize("hangs_up", [True, False])
def test_the_screen_exits_when_its_terminal_dies(hangs_up):
    with start(hangs_up=hangs_up) as terminal:
        terminal.close()
        assert terminal.wait_for_exit() == 0


def test_leaving_gives_the_terminal_back_as_it_was():
    with start() as terminal:
        assert terminal.is_raw
        terminal.process.terminate()
        assert terminal.wait_for_exit() == 0
        assert not terminal.is_raw
        for off in (b"[?1049l", b"[?25h", b"[?7h", b"[?2004l", b"[?1003l", b"[<u", b"[>4m"):
            assert off in terminal.raw[-200:]


@pytest.mark.parametrize("answer", ["a name\r", "\x03"])
def test_the_whole_screen_returns_after_another_program_ended_or_was_interrupted(answer):
    with start() as terminal:
        terminal.send("kept")
        terminal.wait_for("kept")
        before = terminal.text
        terminal.press("f2")
        terminal.wait_for("Name:")
        assert not terminal.is_raw
        terminal.send(answer)
        terminal.wait_for(lambda screen: screen == before)
        terminal.submit(" on")
        terminal.wait_for("sent 'kept on'")


def test_stopping_and_continuing_the_process_keeps_it_usable():
    with start() as terminal:
        terminal.process.send_signal(signal.SIGTSTP)
        terminal.wait_for_bytes(b"\x1b[?1049l")
        os.waitpid(terminal.process.pid, os.WUNTRACED)
        assert not terminal.is_raw
        terminal.emulator.screen.reset()
        terminal.process.send_signal(signal.SIGCONT)
        terminal.wait_for(PLACEHOLDER)
        terminal.submit("back")
        terminal.wait_for("sent 'back'")


def test_a_resize_redraws_at_the_new_size():
    with start() as terminal:
        for columns in (50, 100):
            terminal.resize(columns, 20)
            terminal.wait_for("╭" + "─" * (columns - 2) + "╮")


def test_a_key_costs_a_few_bytes():
    with start({"COLORTERM": "truecolor"}) as terminal:
        terminal.send("a")
        terminal.wait_for("│ a ")
        before = len(terminal.raw)
        terminal.send("b")
        terminal.wait_for("│ ab ")
        assert len(terminal.raw) - before < 30
        assert (terminal.emulator.screen.cursor.x, terminal.emulator.screen.cursor.y) == (4, 1)


@pytest.mark.skipif(sys.platform != "linux", reason="counts Linux's context switches")
def test_an_idle_screen_writes_nothing_and_never_wakes():
    with start() as terminal:
        assert any(terminal.is_quiet_for_a_second() for _ in range(20))
        assert psutil.Process(terminal.process.pid).num_threads() == 1


def test_without_a_terminal_the_screen_says_so():
    command = [sys.executable, "-m", "tests.terminal.sample"]
    result = subprocess.run(command, cwd=ROOT, env={}, input="", capture_output=True, text=True, check=False)
    assert "The screen needs a terminal" in result.stderr
    assert result.stdout == ""
