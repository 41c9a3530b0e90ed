"""The popover's keys in a real terminal, where ctrl+j and a line feed are one byte."""

import sys

import pytest

from omniscio_tui.scripted.steps import Hold, say
from tests.support.command import OMNISCIO
from tests.support.terminal import Terminal

NOTICE, CHIP = "Before your first question", "Context from this page"


def test_a_line_feed_opens_it_only_from_an_empty_composer(omniscio, environment, model):
    environment["AMC_SHOW_ASK_ABOUT_THIS_PAGE"] = "1"
    with Terminal([*OMNISCIO, "open", "ask"], environment) as terminal:
        terminal.wait_for("✦ Ask about this page")
        terminal.send("\n")
        terminal.wait_for(NOTICE)
        terminal.send("\n")
        terminal.wait_for(lambda screen: NOTICE not in screen)
        terminal.send("first")
        terminal.wait_for("first")
        terminal.send("\n")
        terminal.wait_for(lambda screen: "│ first" in screen.splitlines()[-4])
        terminal.send("second")
        terminal.wait_for("second")
        assert NOTICE not in terminal.text
        assert "│ second" in terminal.text
        terminal.press("f2")
        terminal.wait_for(NOTICE)
    assert model.requests == []


@pytest.mark.skipif(sys.platform != "linux", reason="counts Linux's context switches")
def test_a_closed_popover_writes_nothing_and_never_wakes_while_its_chat_works(omniscio, environment, model):
    for setting in ("ask_about_this_page_enabled", "ask_page_consent_given"):
        omniscio("settings", "set", setting, "true")
    model.script.append(say("Let me see. " * 20, hold=(hold := Hold(after=2))))
    with Terminal([*OMNISCIO, "open", "inbox"], environment) as terminal:
        terminal.wait_for("✦ Ask about this page")
        terminal.press("f2")
        terminal.wait_for(CHIP)
        terminal.submit("What is this?")
        terminal.wait_for("Let me see.")
        terminal.press("f2")
        terminal.wait_for(lambda screen: CHIP not in screen)
        assert any(terminal.is_quiet_for_a_second() for _ in range(20))
        hold.set()
