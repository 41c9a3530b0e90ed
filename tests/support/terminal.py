"""A program running in a pseudo-terminal, and an emulator that shows what a user would see.

    with Terminal(["omniscio"], env) as terminal:
        terminal.wait_for("Inbox")
        terminal.submit("hello")

Every call blocks. A test whose service runs on its own event loop wraps them in `asyncio.to_thread`.
"""

import codecs
import fcntl
import os
import re
import select
import signal
import subprocess
import termios
import threading
import time
from contextlib import suppress

import psutil
import pyte

KEYS = {
    "enter": "\r",
    "tab": "\t",
    "escape": "\x1b[27u",
    "backspace": "\x7f",
    "shift+enter": "\x1b[13;2u",
    "shift+tab": "\x1b[Z",
    "up": "\x1b[A",
    "down": "\x1b[B",
    "right": "\x1b[C",
    "left": "\x1b[D",
    "home": "\x1b[H",
    "end": "\x1b[F",
    "pageup": "\x1b[5~",
    "pagedown": "\x1b[6~",
    **{f"f{n}": f"\x1bO{letter}" for n, letter in enumerate("PQRS", 1)},
    **{f"f{n}": f"\x1b[{code}~" for n, code in enumerate((15, 17, 18, 19, 20, 21, 23, 24), 5)},
    **{f"ctrl+{chr(96 + n)}": chr(n) for n in range(1, 27)},
}
# What a current terminal answers when asked about itself.
_ANSWERS = {
    b"\x1b[?2026$p": b"\x1b[?2026;2$y",
    b"\x1b]10;?": b"\x1b]10;rgb:ffff/ffff/ffff\x1b\\",
    b"\x1b]11;?": b"\x1b]11;rgb:0000/0000/0000\x1b\\",
    b"\x1b[6n": b"\x1b[1;1R",
    b"\x1b[c": b"\x1b[?62;22c",
    b"\x1b[0c": b"\x1b[?62;22c",
}
_QUESTION = re.compile(b"|".join(map(re.escape, _ANSWERS)))
# Sequences that draw nothing and that pyte would misread.
_MISREAD = re.compile(
    r"\x1b\[[<>=][\d;]*[a-zA-Z]|\x1b\[\?[\d;]*(?:\$p|[unm])|\x1b\[\d* q"
    r"|\x1b\](?![02];).*?(?:\x07|\x1b\\)|\x1b[P_].*?\x1b\\",
    re.DOTALL,
)
_UNFINISHED = re.compile(r"\x1b(?:\[[0-?]*[ -/]*|\][^\x07\x1b]*\x1b?|[P_](?:[^\x1b]|\x1b(?!\\))*)?\Z")
_TIMEOUT = 60


class _Screen(pyte.Screen):
    """Adds the two scrolling sequences that pyte lacks."""

    def scroll_up(self, count=1, **_):
        self._scroll(count, self.index, (self.margins or (0, self.lines - 1))[1])

    def scroll_down(self, count=1, **_):
        self._scroll(count, self.reverse_index, (self.margins or (0,))[0])

    def _scroll(self, count, step, edge):
        y, self.cursor.y = self.cursor.y, edge
        for _ in range(count or 1):
            step()
        self.cursor.y = y


class _Stream(pyte.Stream):
    csi = {**pyte.Stream.csi, "S": "scroll_up", "T": "scroll_down"}
    events = pyte.Stream.events | {"scroll_up", "scroll_down"}


class Emulator:
    def __init__(self, columns, rows):
        self.screen = _Screen(columns, rows)
        self._stream = _Stream(self.screen)
        self._held = ""
        self._lines = {}

    def feed(self, output):
        output, self._held = self._held + output, ""
        if unfinished := _UNFINISHED.search(output):
            output, self._held = output[: unfinished.start()], unfinished.group()
        self._stream.feed(_MISREAD.sub("", output))

    @property
    def lines(self):
        screen = self.screen
        for y in screen.dirty:
            row = screen.buffer[y]
            self._lines[y] = "".join([row[x].data for x in range(screen.columns)])
        screen.dirty.clear()
        return [self._lines[y] for y in range(screen.lines)]

    @property
    def cells(self):
        """Each cell as it looks: a plain space has no colour of text, and is neither bold nor italic."""
        rows = [[self.screen.buffer[y][x] for x in range(self.screen.columns)] for y in range(self.screen.lines)]
        return [[_as_seen(cell) for cell in row] for row in rows]


def _as_seen(cell):
    plain_space = cell.data == " " and not (cell.reverse or cell.underscore or cell.strikethrough)
    return pyte.screens.Char(" ", bg=cell.bg) if plain_space else cell


def _as_from_a_shell(hangs_up):
    for number in (signal.SIGINT, signal.SIGHUP):  # a test run in the background ignores them, and passes that on
        signal.signal(number, signal.SIG_DFL)
    if hangs_up:
        fcntl.ioctl(0, termios.TIOCSCTTY, 0)


class Terminal:
    """`env` is the program's whole environment.

    With `hangs_up=False` this is not its controlling terminal, so closing it sends no signal.
    `bits_per_second` limits the link that the program's output crosses.
    """

    def __init__(self, command, env, size=(120, 40), *, cwd=None, hangs_up=True, bits_per_second=None):
        self.emulator = Emulator(*size)
        self.chunks = []  # each piece of output, with the time at which it arrived
        self._shown = 0
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self._arrived = threading.Condition()
        self._ended = False
        self._bits_per_second = bits_per_second
        self._fd, inner = os.openpty()
        termios.tcsetwinsize(self._fd, size[::-1])
        self.started = self.shown_at = time.monotonic()
        self.process = subprocess.Popen(
            command,
            env={"TERM": "xterm-256color", "LANG": "C.UTF-8", **env},
            cwd=cwd,
            stdin=inner,
            stdout=inner,
            stderr=inner,
            start_new_session=True,
            preexec_fn=lambda: _as_from_a_shell(hangs_up),
        )
        os.close(inner)
        self._stop_signal, self._stop = os.pipe()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.close()
        self.process.wait()

    @property
    def raw(self):
        """Every byte that the program has written."""
        return b"".join(data for _, data in self.chunks)

    @property
    def text(self):
        """The screen, with everything that has arrived."""
        for _ in range(len(self.chunks) - self._shown):
            self._show_next()
        return "\n".join(self.emulator.lines)

    @property
    def is_raw(self):
        return not termios.tcgetattr(self._fd)[3] & termios.ICANON

    def send(self, text):
        """Returns the time at which it was sent."""
        at, unsent = time.monotonic(), text.encode() if isinstance(text, str) else text
        while unsent:
            unsent = unsent[os.write(self._fd, unsent) :]
        return at

    def press(self, *keys):
        return self.send("".join(key if len(key) == 1 else KEYS[key] for key in keys))

    def paste(self, text):
        return self.send(f"\x1b[200~{text}\x1b[201~")

    def submit(self, text):
        """Type one line, see it, and press Enter."""
        self.send(text)
        self.wait_for(text)
        return self.press("enter")

    def click(self, x, y):
        self.send(f"\x1b[<0;{x + 1};{y + 1}M\x1b[<0;{x + 1};{y + 1}m")

    def resize(self, columns, rows):
        self.wait_for(lambda _: self._shown == len(self.chunks))
        self.emulator.screen.resize(rows, columns)
        termios.tcsetwinsize(self._fd, (rows, columns))
        self.process.send_signal(signal.SIGWINCH)

    def is_quiet_for_a_second(self):
        """Whether the program neither wrote nor woke."""
        process = psutil.Process(self.process.pid)
        before = process.num_ctx_switches(), len(self.chunks)
        time.sleep(1.1)
        return before == (process.num_ctx_switches(), len(self.chunks))

    def wait_for(self, wanted, timeout=_TIMEOUT):
        """Wait until the screen holds some text, or passes a test. Returns when the output that did it arrived."""
        passes = wanted if callable(wanted) else lambda screen: wanted in screen
        deadline = time.monotonic() + timeout
        while not passes(screen := "\n".join(self.emulator.lines)):
            with self._arrived:
                self._arrived.wait_for(
                    lambda: self._shown < len(self.chunks) or self._ended, deadline - time.monotonic()
                )
            if self._shown == len(self.chunks) or self.chunks[self._shown][0] > deadline:
                problem = EOFError if self._ended else TimeoutError
                raise problem(f"The screen never showed {wanted!r}:\n{screen}")
            self._show_next()
        return self.shown_at

    def wait_for_bytes(self, wanted, timeout=_TIMEOUT):
        with self._arrived:
            self._arrived.wait_for(lambda: wanted in self.raw or self._ended, timeout)
        if wanted not in self.raw:
            raise TimeoutError(f"The program never wrote {wanted!r}:\n{self.text}")

    def wait_for_exit(self, timeout=_TIMEOUT):
        code = self.process.wait(timeout)
        self._reader.join(timeout)
        return code

    def close(self):
        """Drop the terminal, as a lost connection does."""
        if self._fd is not None:
            os.write(self._stop, b".")
            self._reader.join()
            for fd in (self._fd, self._stop, self._stop_signal):
                os.close(fd)
            self._fd = None

    def _show_next(self):
        self.shown_at, data = self.chunks[self._shown]
        self._shown += 1
        self.emulator.feed(self._decode(data))

    def _read(self):
        """Only stamps and stores: emulating waits until someone looks, so that it adds nothing to the times."""
        with suppress(OSError):
            while self._stop_signal not in select.select([self._fd, self._stop_signal], [], [])[0]:
                if not (data := os.read(self._fd, 512 if self._bits_per_second else 1 << 16)):
                    break
                if self._bits_per_second:
                    time.sleep(len(data) * 8 / self._bits_per_second)
                with self._arrived:
                    self.chunks.append((time.monotonic(), data))
                    self._arrived.notify_all()
                for question in _QUESTION.findall(data):
                    os.write(self._fd, _ANSWERS[question])
        with self._arrived:
            self._ended = True
            self._arrived.notify_all()
