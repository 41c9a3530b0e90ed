"""The text that every program is shown. It is the same on each run, and never holds the key that is timed."""

import random
from itertools import accumulate, product
from textwrap import indent

LONG_PROMPT, SHORT_PROMPT, AWKWARD_PROMPT = "benchlong", "benchshort", "benchawkward"
REPLY_START, REPLY_END, SHORT_REPLY = "REPLYSTART", "REPLYEND", "SHORTREPLY"
_REPLY_BYTES = 20_000
_SENTENCE = (
    "the session buffer renders each line when a worker sends new text and keeps its cache warm "
    "so that layout stays cheap while input events arrive from a remote terminal over slow links"
)
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtv" for vowel in "aio"]
# Commonest first. As in real text, a word's frequency falls with its rank.
WORDS = [
    *dict.fromkeys(_SENTENCE.split()),
    *random.Random(0).sample(["".join(parts) for parts in product(_SYLLABLES, repeat=3)], 30_000),
]
_WEIGHTS = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))


def words(chance, count):
    return " ".join(chance.choices(WORDS, cum_weights=_WEIGHTS, k=count))


def _paragraph(chance, number):
    opening = words(chance, 20).capitalize()
    return f"{opening} **{words(chance, 2)}** {words(chance, 12)} `item_{number}` {words(chance, 14)}."


def _bullets(chance, count):
    return "\n".join(f"- {words(chance, 9)}" for _ in range(count))


def _code(chance, number):
    body = "\n".join(f'    value_{n} = fetch("{words(chance, 1)}", {n})  # {words(chance, 2)}' for n in range(6))
    return f"```python\ndef step_{number}(fetch):\n{body}\n    return value_0\n```"


def long_reply():
    """20 KB of Markdown: headings, prose, lists and code."""
    chance, text, number = random.Random(1), f"{REPLY_START}\n\n", 0
    while len(text) < _REPLY_BYTES - 1200:
        number += 1
        heading, prose = f"## Step {number} {words(chance, 3)}", [_paragraph(chance, number) for _ in range(2)]
        text += "\n\n".join([heading, *prose, _bullets(chance, 4), _code(chance, number), ""])
    end = f"\n\n{REPLY_END}\n"
    return (text + words(chance, 400))[: _REPLY_BYTES - len(end)] + end


def _table(chance, columns, rows):
    lines = ["|".join(words(chance, 1) for _ in range(columns)) for _ in range(rows)]
    return "\n".join(f"|{line}|" for line in [lines[0], "|".join(["---"] * columns), *lines[1:]])


def awkward_replies():
    """By name. Each is one block of Markdown, or one line, but for the first, which is there to compare with."""
    chance = random.Random(2)
    code = "\n".join(f'value_{n} = fetch("{words(chance, 1)}", {n})' for n in range(5000))
    bodies = {
        "ordinary": "\n\n".join(_paragraph(chance, number) for number in range(300)),
        "5,000-line fence": f"```python\n{code}\n```",
        "2,000-item list": _bullets(chance, 2000),
        "1,000-row table": _table(chance, 6, 1000),
        "40-column table": _table(chance, 40, 100),
        "100 KB line": " ".join(_paragraph(chance, number) for number in range(300)),
        "CJK": "\n\n".join("".join(chr(chance.randrange(0x4E00, 0x5A00)) for _ in range(100)) for _ in range(300)),
        "2,000 nested items": "1. All of these\n" + indent(_bullets(chance, 2000), "   "),
        "100 KB quotation": indent("\n\n".join(_paragraph(chance, number) for number in range(300)), "> ", bool),
    }
    return {name: f"{REPLY_START}\n\n{body}\n\n{REPLY_END}\n" for name, body in bodies.items()}


def session_title(number):
    return f"Topic {number:05}"


def session_id(number):
    return f"bench{number:05}"


def history_end(number):
    return f"LASTOF{number:05}"


def history(number, count):
    """The roles and texts of one session's messages. The last ends in `history_end(number)`."""
    chance = random.Random(number)
    for turn in range(count // 2):
        blocks = [_paragraph(chance, turn)]
        if turn % 2 == 0:
            blocks.append(_bullets(chance, 3))
        if turn % 3 == 0:
            blocks.append(_code(chance, turn))
        if turn == count // 2 - 1:
            blocks.append(history_end(number))
        yield "user", f"Question {turn} {words(chance, 12)}"
        yield "assistant", "\n\n".join(blocks)
