"""Content that is hard to draw: `python -m benchmarks.awkward`."""

import time

from benchmarks import corpus
from benchmarks.programs import Omniscio, prepare
from benchmarks.rows import p99
from benchmarks.trials import converse, cpu_seconds, echo_times, settled, time_to_rest


def stream(program, terminal, number):
    """Types all through a reply. Gives the CPU time of screen and service, and the echo times."""
    processes = program.own_processes(terminal)
    before = cpu_seconds(processes)
    converse(terminal, f"{corpus.AWKWARD_PROMPT} {number}", lambda screen: corpus.REPLY_END not in screen)
    echoes = echo_times(terminal, 44)
    terminal.wait_for(corpus.REPLY_END)
    time_to_rest(program, terminal, lambda: terminal.press("ctrl+u"))
    return cpu_seconds(processes) - before, echoes


def streams():
    print(f"{'Streamed in 4 s while keys are typed':38}{'KB':>6}{'CPU s':>8}{'echo p99 ms':>13}")
    with Omniscio() as program:
        terminal = settled(program)
        converse(terminal, corpus.SHORT_PROMPT, corpus.SHORT_REPLY)
        for number, (name, text) in enumerate(corpus.awkward_replies().items()):
            cpu, echoes = stream(program, terminal, number)
            print(f"{name:38}{len(text.encode()) / 1000:6.0f}{cpu:8.2f}{p99(echoes):13.1f}", flush=True)


def stored():
    print(f"\n{'In a chat of 20,000 messages':38}{'ms':>6}")
    with Omniscio(messages=20_000, extras=["tools"]) as program:
        terminal = settled(program)

        def report(name, act):
            print(f"{name:38}{time_to_rest(program, terminal, act):6.0f}", flush=True)

        def click(text):
            y, line = next((y, line) for y, line in enumerate(terminal.emulator.lines) if text in line)
            terminal.click(line.index(text), y)

        for name, text in (("a 2 MB tool result", "the output"), ("a 5,000-line diff", "the_diff.py")):
            terminal.wait_for(text)
            report(f"Opening {name}", lambda text=text: click(text))
            report("  a page down", lambda: terminal.press("pagedown"))
            report("  narrowing the window", lambda: terminal.resize(100, 40))
            for act in (lambda: terminal.resize(120, 40), lambda: terminal.press("pageup")):
                time_to_rest(program, terminal, act)
            terminal.wait_for(lambda screen, text=text: text in terminal.text)
            time.sleep(0.5)  # else the next click would be the second of a double one
            time_to_rest(program, terminal, lambda text=text: click(text))
        report("A page up", lambda: terminal.press("pageup"))
        report("Narrowing the window", lambda: terminal.resize(100, 40))


if __name__ == "__main__":
    prepare()
    streams()
    stored()
