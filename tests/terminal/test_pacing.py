"""A frame waits for the work that is under way, and only so long."""

import asyncio

import pytest
from textual.drivers.headless_driver import HeadlessDriver
from textual.widgets import Static

from omniscio_tui.ui.terminal import pacing
from omniscio_tui.ui.terminal.app import TerminalApp
from tests.support.terminal import Emulator


class Recording(HeadlessDriver):
    is_headless = False

    def write(self, data):
        self._app.emulator.feed(data)
        self._app.frames.put_nowait(self._app.emulator.lines[0].strip())


class Asking(TerminalApp):
    def __init__(self):
        super().__init__()
        self.driver_class, self.emulator, self.frames = Recording, Emulator(40, 5), asyncio.Queue()
        self.words, self.answer = Static("start"), asyncio.Future()

    def compose(self):
        yield self.words

    def answers_due(self):
        return [self.answer] if self.words.content != "start" else []

    async def frames_until(self, text):
        async with asyncio.timeout(30):
            seen = [await self.frames.get()]
            while seen[-1] != text:
                seen.append(await self.frames.get())
        return seen


@pytest.fixture
async def app():
    async with (asking := Asking()).run_test(headless=False, size=(40, 5)):
        await asking.frames_until("start")
        yield asking


async def test_what_is_shown_only_until_an_answer_arrives_is_never_drawn(app, monkeypatch):
    monkeypatch.setattr(pacing, "LONGEST_WAIT", 30)
    done, wait = [], asyncio.wait

    def answer_when_waited_for(*arguments, **options):
        app.words.update("loaded")
        app.answer.set_result(None)
        return wait(*arguments, **options)

    def chore():
        done.append("chore")

    monkeypatch.setattr(asyncio, "wait", answer_when_waited_for)
    app.words.update("loading")
    app.before_frame(chore)
    app.before_frame(chore)
    shown = asyncio.Future()
    app.words.call_after_refresh(lambda: shown.set_result(app.emulator.lines[0].strip()))
    assert "loading" not in await app.frames_until("loaded")
    assert await shown == "loaded"
    assert done == ["chore"]


async def test_an_answer_that_never_comes_holds_up_one_frame(app, monkeypatch):
    app.words.update("loading")
    await app.frames_until("loading")
    monkeypatch.setattr(pacing, "LONGEST_WAIT", 3600)
    app.words.update("still loading")
    assert await app.frames_until("still loading")
