import os

from omniscio_tui.scripted.steps import call, say
from tests.support.command import OMNISCIO
from tests.support.terminal import Terminal


def test_in_a_real_terminal_an_aside_asks_before_reading_outside_and_an_answer_flips(omniscio, folder, model, tmp_path):
    (outside := tmp_path / "almanac.txt").write_text("sow in May")
    model.script.extend([say("Stratify the achenes."), call("Read", file_path=str(outside)), say("In May.")])
    model.script.append(say("Chill the seeds."))
    omniscio("project", "add", folder, "--trust")
    omniscio("session", "wait", id := omniscio("session", "new", folder, "Grow strawberries"))
    with Terminal([*OMNISCIO, "open", id], dict(os.environ), size=(80, 24)) as terminal:
        terminal.wait_for("Stratify the achenes.")
        terminal.send("\x1b[15~When?\r")  # F5, with the question typed ahead of the panel
        terminal.wait_for("Deny")
        terminal.press("ctrl+o")
        terminal.send("y")
        terminal.wait_for("In May.")
        assert "sow in May" in model.requests[-1].text()
        terminal.send("\x1bd")
        terminal.wait_for("Erase this aside?")
        terminal.send("y")
        terminal.wait_for(lambda screen: "Aside ·" not in screen)
        terminal.send("\x1bp")
        terminal.wait_for("Chill the seeds.")
        lines = terminal.text.splitlines()
        y = next(y for y, line in enumerate(lines) if "⇄ shown in place" in line)
        terminal.click(lines[y].index("⇄"), y)
        terminal.wait_for("Stratify the achenes.")
    said = [message["text"] for message in omniscio.json("session", "show", id)["messages"]]
    assert said == ["Grow strawberries", "Stratify the achenes."]
