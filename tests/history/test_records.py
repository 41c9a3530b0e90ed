"""Whatever a transcript holds, and wherever it is cut, reading it loses nothing and never fails."""

import json
import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from omniscio_tui.features.history.entries import Translation
from omniscio_tui.features.history.records import read_stretch

KEYS = "type text content message input id tool_use_id attachment prompt uuid structuredPatch agentId".split()
WORDS = st.sampled_from(
    ["user", "assistant", "tool_use", "tool_result", "queued_command", "call", "\ud83d", "<command-"]
)
VALUES = st.recursive(
    st.none() | st.integers() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=4),
    max_leaves=8,
)


def line(kind, content, **fields):
    return json.dumps({"type": kind, "message": {"content": content}, **fields}).encode()


CALL = line("assistant", [{"type": "tool_use", "id": "call", "name": "Edit", "input": {}}])
RESULTS = st.builds(
    lambda content, outcome: line(
        "user", [{"type": "tool_result", "tool_use_id": "call", "content": content}], toolUseResult=outcome
    ),
    VALUES,
    VALUES,
)
NOISE = st.binary(max_size=20) | st.builds(line, WORDS, VALUES) | RESULTS.map(lambda result: CALL + b"\n" + result)


def read_as_it_grows(*parts):
    translation, offset, damaged = Translation("/", 0, {}, 0), 0, 0
    with tempfile.NamedTemporaryFile(buffering=0) as file:
        for part in parts:
            file.write(part)
            stretch = read_stretch(Path(file.name), offset)
            offset, damaged = stretch.offset, damaged + stretch.damaged
            for record in stretch.records:
                translation.take(record)
    return translation.entries, damaged


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(st.lists(st.tuples(NOISE, st.text(max_size=20)), max_size=5), st.sampled_from([b"\n", b"\r\n"]), st.floats(0, 1))
def test_every_prompt_survives_noise_and_any_cut(pairs, newline, share):
    lines = [each for noise, text in pairs for each in (noise, line("user", f"Say {text}", uuid="kept"))]
    data = b"\xef\xbb\xbf" + b"".join(each + newline for each in lines)
    cut = int(len(data) * share)
    entries, _ = read_as_it_grows(data[:cut], data[cut:])
    assert entries == read_as_it_grows(data)[0]
    assert [entry.text for entry in entries if entry.uuid == "kept"] == [f"Say {text}" for _, text in pairs]
    assert [entry.seq for entry in entries] == list(range(len(entries)))


def test_a_call_that_was_refused_comes_in_as_denied():
    result = [{"type": "tool_result", "tool_use_id": "call", "content": "No", "is_error": True}]
    (entry,), _ = read_as_it_grows(CALL + b"\n" + line("user", result, toolDenialKind="permission-rule") + b"\n")
    assert (entry.state, entry.tool.halt) == ("failed", "denied")
