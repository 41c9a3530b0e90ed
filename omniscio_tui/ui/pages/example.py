"""A made-up session, so that a tour can point at an answer's ⇄ and at an aside when no session is open."""

from textual.app import ComposeResult

from omniscio_tui.model.chat import Entry, EntryDetail
from omniscio_tui.ui.app import Omniscio
from omniscio_tui.ui.kit.page import Heading
from omniscio_tui.ui.kit.part import Part
from omniscio_tui.ui.panels.aside import AsidePanel
from omniscio_tui.ui.transcript import Transcript

_QUESTION = "Why does the export hang?"
_ANSWER = "Both workers take the two mutexes in opposite order, so they deadlock."
_PLAIN_WORDS = "Two jobs are each waiting for the other to finish, so neither ever does."
_ENTRIES = [Entry(id=0, seq=0, role="user", text=_QUESTION), Entry(id=1, seq=1, role="assistant", text=_ANSWER)]


async def _entries(start: int, stop: int) -> list[Entry]:
    return _ENTRIES[start:stop]


async def _detail(id: int) -> EntryDetail:
    return EntryDetail(_ENTRIES[id], [])


class ExamplePage(Part, can_focus=True):
    """It holds the focus itself, which would otherwise go to the sidebar and cover it in a narrow window."""

    DEFAULT_CSS = """
    ExamplePage { layout: horizontal; height: 1fr; }
    ExamplePage > Part { width: 1fr; min-width: 0; }
    ExamplePage > AsidePanel:disabled { opacity: 1; }
    """

    def __init__(self) -> None:
        super().__init__()
        self._transcript = Transcript(_entries, _detail, id="plain-speak-toggle")
        self._transcript.can_focus = False  # its cursor would crowd the ⇄

    def compose(self) -> ComposeResult:
        yield Part(Heading("Example session"), self._transcript)
        aside = AsidePanel("", _QUESTION)
        aside.disabled = True  # there is no session to ask
        yield aside

    def on_mount(self) -> None:
        self._transcript.show(len(_ENTRIES), _ENTRIES)
        self._transcript.offer_flip(self._flip if self.app.store.feature_on("plain_speak") else None)

    def _flip(self, answer: Entry) -> None:
        self._transcript.overlay(answer.seq, None if self._transcript.overlay_at(answer.seq) else _PLAIN_WORDS)


def build(app: Omniscio) -> ExamplePage:
    return ExamplePage()
