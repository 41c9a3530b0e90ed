"""Each trial runs one program once, and gives its samples by name."""

import random
import subprocess
import time
from contextlib import suppress

import psutil

from benchmarks import corpus
from benchmarks.programs import ClaudeUI, Omniscio, filled_home
from benchmarks.seed import write_transcripts

KEY = "Z"
_SETTLING_SECONDS = 1
_IDLE_SECONDS = 10
_REPEATS = 5


def cpu_seconds(processes):
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def _megabytes(processes):
    total = 0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            memory = process.memory_full_info()
            total += getattr(memory, "pss", memory.uss)  # macOS has no PSS
    return total / 1e6


def settled(program, **options):
    """The program on screen, with its work at launch behind it."""
    terminal = program.start(**options)
    time.sleep(_SETTLING_SECONDS)
    return terminal


def echo_times(terminal, count):
    """Typing does not wait for echoes, so a stall counts against every key typed during it."""
    already, sent, chance = terminal.text.count(KEY), [], random.Random(0)
    for _ in range(count):
        sent.append(terminal.send(KEY))
        time.sleep(chance.uniform(0.06, 0.12))
    return [
        1000 * (terminal.wait_for(lambda screen, n=n: screen.count(KEY) > already + n) - at)
        for n, at in enumerate(sent)
    ]


def type_line(terminal, prompt):
    terminal.send(prompt)
    terminal.wait_for(prompt)
    time.sleep(0.3)  # the Claude CLI takes an Enter that follows at once as part of a paste


def converse(terminal, prompt, until):
    type_line(terminal, prompt)
    terminal.press("enter")
    terminal.wait_for(until)


def _first_echo(terminal):
    """A key typed too early may be dropped, so one is typed every 10 ms until it shows."""
    for _ in range(6000):
        terminal.send(KEY)
        with suppress(TimeoutError):
            return terminal.wait_for(KEY, timeout=0.01)
    raise TimeoutError(f"No key was echoed:\n{terminal.text}")


def _launches(program, finish, before=lambda: None):
    """Milliseconds from starting the program until `finish`. The first launch fills caches, and is left out."""
    times = []
    for _ in range(_REPEATS + 1):
        before()
        with program.start() as terminal:
            times.append(1000 * (finish(terminal) - terminal.started))
            terminal.press("ctrl+u")
            terminal.wait_for(lambda screen: KEY not in screen)
            time.sleep(0.8)  # until the empty draft is saved
    return {"ms": times[1:]}


def timed(work, *arguments, **options):
    start = time.perf_counter()
    work(*arguments, **options)
    return (time.perf_counter() - start) * 1000


def _repeated(work):
    return {"ms": [timed(work) for _ in range(4 * _REPEATS)]}


def time_to_rest(program, terminal, act):
    """Milliseconds from an action until its last output, once neither screen nor service is working any more."""
    processes, start, before = program.own_processes(terminal), time.monotonic(), None
    act()
    while before != (before := (len(terminal.chunks), cpu_seconds(processes))):
        time.sleep(0.12)
    return 1000 * max(terminal.chunks[-1][0] - start, 0)


def launch(kind):
    with kind() as program:
        return _launches(program, _first_echo)


def launch_without_service():
    with Omniscio() as program:
        return _launches(program, _first_echo, lambda: program.run("stop"))


def launch_into_chat(messages):
    with Omniscio(messages=messages) as program:
        return _launches(program, lambda terminal: terminal.wait_for(corpus.history_end(0)))


def inbox_command():
    with Omniscio(sessions=50, messages=2) as program:
        return _repeated(lambda: program.run("inbox"))


def operation(name, sessions):
    with filled_home(sessions) as program, program.connect() as client:
        time.sleep(_SETTLING_SECONDS)
        return _repeated(lambda: client.call(name))


def _queries():
    """Words from the commonest to the rarest, pairs, unfinished words, and words that were never said."""
    chance, vocabulary = random.Random(1), corpus.WORDS
    queries = [vocabulary[round(len(vocabulary) ** (step / 40)) - 1] for step in range(40)]
    queries += [corpus.words(chance, 2) for _ in range(20)] + [corpus.words(chance, 1)[:5] for _ in range(10)]
    return queries + [f"absent{number}" for number in range(10)]


def keyword_search(sessions):
    with filled_home(sessions) as program, program.connect() as client:
        return {"ms": [timed(client.call, "sessions.search", q=query, by_meaning=False) for query in _queries()]}


def ripgrep(sessions):
    """Its cheapest way to answer: only the names of the files, leaving each at its first match."""
    with filled_home(sessions) as program:
        if not (folder := program.user / "transcripts").exists():
            write_transcripts(folder, program.user, sessions, 20)
        command = ["rg", "--files-with-matches", "--ignore-case", "--fixed-strings"]
        return {"ms": [timed(subprocess.run, [*command, q, folder], stdout=subprocess.PIPE) for q in _queries()]}


def service_start():
    with Omniscio() as program:
        times = []
        for _ in range(_REPEATS):
            program.run("stop")
            times.append(timed(program.run, "inbox"))
        return {"ms": times}


def echo(kind):
    with kind() as program:
        return {"ms": echo_times(settled(program), 50)}


def echo_during_reply(kind, unseen=0, **link):
    with Omniscio(sessions=1 + unseen) if unseen else kind() as program:
        terminal = settled(program, **link)
        converse(terminal, corpus.SHORT_PROMPT, corpus.SHORT_REPLY)
        for number in range(1, unseen + 1):
            program.send(number, corpus.LONG_PROMPT)
        converse(terminal, corpus.LONG_PROMPT, corpus.REPLY_START)
        return {"ms": echo_times(terminal, 70)}


def reply(kind):
    with kind() as program:
        terminal = settled(program)
        converse(terminal, corpus.SHORT_PROMPT, corpus.SHORT_REPLY)
        type_line(terminal, corpus.LONG_PROMPT)
        own, everyone = program.own_processes(terminal), program.all_processes(terminal)

        def spent():
            return {"cpu": cpu_seconds(own), "all cpu": cpu_seconds(everyone), "KB": len(terminal.raw) / 1000}

        before = spent()
        terminal.press("enter")
        time.sleep(10)  # emulating meanwhile would compete for the cores
        terminal.wait_for(corpus.REPLY_END)
        time.sleep(1)  # for the work that trails the last word
        return {name: [after - before[name]] for name, after in spent().items()}


def idle(kind, **home):
    with kind(**home) as program:
        terminal = settled(program)
        time.sleep(_SETTLING_SECONDS)
        processes = program.own_processes(terminal)
        cpu, written = cpu_seconds(processes), len(terminal.raw)
        time.sleep(_IDLE_SECONDS)
        return {
            "cpu": [100 * (cpu_seconds(processes) - cpu) / _IDLE_SECONDS],
            "bytes": [(len(terminal.raw) - written) / _IDLE_SECONDS],
        }


def memory_of_omniscio(sessions, working):
    with Omniscio(sessions=sessions) as program:
        terminal = program.start()
        for number in range(sessions):
            program.send(number, corpus.SHORT_PROMPT)
            program.run("session", "wait", corpus.session_id(number))
        for number in reversed(range(working)):
            program.send(number, corpus.LONG_PROMPT)
        terminal.wait_for(corpus.REPLY_START)
        time.sleep(_SETTLING_SECONDS)
        return {"MB": [_megabytes(program.all_processes(terminal))]}


def memory_of_claude(sessions, working):
    with ClaudeUI() as program:
        terminals = []
        for _ in range(sessions):
            terminals.append(program.start())
            time.sleep(0.5)
            converse(terminals[-1], corpus.SHORT_PROMPT, corpus.SHORT_REPLY)
        for terminal in terminals[:working]:
            converse(terminal, corpus.LONG_PROMPT, corpus.REPLY_START)
        time.sleep(_SETTLING_SECONDS)
        return {"MB": [_megabytes(process for each in terminals for process in program.all_processes(each))]}


def popover(messages):
    """Opens "Ask about this page" over a chat. The first time loads its code, and is kept apart."""
    with Omniscio(messages=messages) as program:
        for setting in ("ask_about_this_page_enabled", "ask_page_consent_given"):
            program.run("settings", "set", setting, "true")
        terminal, chip, times = settled(program), "Context from this page", []
        for _ in range(2 * _REPEATS + 1):
            pressed = terminal.press("f2")
            times.append(1000 * (terminal.wait_for(chip) - pressed))
            time.sleep(0.3)
            terminal.press("f2")
            terminal.wait_for(lambda screen: chip not in screen)
            time.sleep(0.3)
        return {"first": times[:1], "ms": times[1:]}


def large_home(sessions):
    """Goes from chat to inbox and, through the palette, on to another chat."""
    with filled_home(sessions) as program, settled(program) as terminal:
        times = {"switch": [], "inbox": []}

        def step(name, key, until):
            time.sleep(0.3)
            terminal.wait_for(lambda _: not until(terminal.text))
            pressed = terminal.press(key)
            times[name].append(1000 * (terminal.wait_for(until) - pressed))

        for number in range(1, _REPEATS + 1):
            step("inbox", "ctrl+t", lambda screen: corpus.history_end(9) in screen)
            terminal.press("ctrl+p")
            type_line(terminal, corpus.session_title(number).lower())
            step("switch", "enter", lambda screen, number=number: corpus.history_end(number) in screen)
        return times
