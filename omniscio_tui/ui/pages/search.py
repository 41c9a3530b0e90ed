"""Search across all sessions, as you type."""

import re
from datetime import date, datetime, timedelta
from weakref import WeakKeyDictionary

from msgspec import Struct
from msgspec.structs import asdict, replace
from textual.app import ComposeResult

from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.search import QUERY_LIMIT, SearchResult, SearchStatus
from omniscio_tui.ui.app import Omniscio
from omniscio_tui.ui.kit import times
from omniscio_tui.ui.kit.cells import Column
from omniscio_tui.ui.kit.form import Field, Values, form
from omniscio_tui.ui.kit.inputs import TextBox
from omniscio_tui.ui.kit.page import Heading
from omniscio_tui.ui.kit.part import Label, Part, Selected
from omniscio_tui.ui.kit.picker import choose
from omniscio_tui.ui.kit.prose import prose
from omniscio_tui.ui.kit.rows import Row, RowList
from omniscio_tui.ui.kit.words import KEY, MUTED, Span, Words, joined

_RESULTS = 30
_DAYS_BACK = {"Today": 0, "Past week": 7, "Past month": 31, "Past year": 366}
_ANY_TIME, _BETWEEN, _ALL = "Any time", "Between two days…", "All projects"
_SPEAKERS = {"user": "You: ", "assistant": "Claude: ", "tool": "Tool: "}


class Query(Struct, frozen=True):
    q: str = ""
    project: str = ""
    since: date | None = None
    until: date | None = None


# So that coming back from a result shows the others again.
_last_queries: WeakKeyDictionary[Omniscio, Query] = WeakKeyDictionary()


class SearchPage(Part):
    DEFAULT_CSS = """
    SearchPage { height: 1fr; }
    SearchPage > TextBox { margin: 0 1; }
    SearchPage > Label { padding: 0 2; }
    SearchPage > Heading { padding: 0 1; }
    SearchPage > RowList { margin-top: 1; }
    """
    scope = "search"

    def __init__(self, query: Query) -> None:
        super().__init__(id="search-page")
        self._query = query
        self._shown: tuple[Query, bool] | None = None  # what the list answers, and whether by meaning too
        columns = (Column(), Column(width=14, from_width=64), Column(width=11, right=True))
        self._list = RowList[SearchResult](columns=columns, notes=True, menu=False, id="search-list")
        self._list.can_focus, self._list.lit = False, True
        self.focus_target = TextBox(
            query.q, "Words that were said, or what it was about", steers=self._list, id="search-box"
        )
        self.focus_target.select_on_focus = True
        self._filters, self._note = Label(id="search-filters", classes="line"), Label()

    def compose(self) -> ComposeResult:
        yield from (Heading("Search", "All that was said in your sessions"), self.focus_target)
        yield from (self._filters, self._list, self._note)

    def on_mount(self) -> None:
        # Apart, so that keywords keep up with typing however long the model takes.
        follow = self.app.store.follow
        self._loads = [follow(self, self._load_keywords), follow(self, self._load_meaning, "search")]
        self._change()
        self.app.attempt(self.app.link.call, "history.refresh")

    def selected_items(self) -> Selected:
        return Selected([found.id], found.project_id) if (found := self._list.value) else Selected()

    def on_input_changed(self) -> None:
        self._change()

    def on_input_submitted(self) -> None:
        self.app.attempt(self._open_current)

    def on_row_list_chosen(self) -> None:
        self.app.attempt(self._open_current)

    async def action_project(self) -> None:
        names = {_ALL: _ALL} | {each.id: each.name for each in self.app.store.projects.values()}
        if chosen := await choose(self.app, "Search in…", names, current=self._query.project):
            self._change(project="" if chosen == _ALL else chosen)

    async def action_dates(self) -> None:
        chosen = await choose(self.app, "Said when?", {each: each for each in (_ANY_TIME, *_DAYS_BACK, _BETWEEN)})
        today = datetime.fromtimestamp(times.now(), times.zone(self.app.store.time_zone)).date()
        if chosen == _BETWEEN:
            days = (("since", "First day", self._query.since), ("until", "Last day", self._query.until))
            fields = [Field(name, label, value=str(day or ""), placeholder=str(today)) for name, label, day in days]
            await form(self.app, "Between two days", fields, self._set_days)
        elif chosen:
            self._change(since=today - timedelta(_DAYS_BACK[chosen]) if chosen in _DAYS_BACK else None, until=None)

    async def _set_days(self, typed: Values) -> None:
        try:
            since, until = (date.fromisoformat(day.strip()) if day.strip() else None for day in typed.values())
        except ValueError:
            raise OmniscioError("Write a day as year-month-day, or leave it empty.") from None
        if since and until and since > until:
            raise OmniscioError("The first day is after the last.")
        self._change(since=since, until=until)

    def _change(self, **filters: object) -> None:
        query = replace(self._query, q=self.focus_target.value[:QUERY_LIMIT], **filters)
        project = self.app.store.projects.get(query.project)
        self._query = _last_queries[self.app] = query = query if project else replace(query, project="")
        days = " ".join(f"{word} {day}" for word, day in (("From", query.since), ("until", query.until)) if day)
        hint = self.app.keys.hint
        where = hint("search.project", project.name if project else _ALL)
        self._filters.show(joined([where, hint("search.dates", days.capitalize() or _ANY_TIME)], "   "))
        for load in self._loads:
            load()

    async def _load_keywords(self) -> None:
        if not (self._shown and self._shown[0] == self._query):
            await self._load(by_meaning=False)

    async def _load_meaning(self) -> None:
        await self._load(by_meaning=True)
        status = await self.app.link.fetch(SearchStatus, "search.status")
        self._note.show((status.note, MUTED) if self._query.q.strip() else "")

    async def _load(self, *, by_meaning: bool) -> None:
        query, link = self._query, self.app.link
        found = await link.fetch(
            list[SearchResult], "sessions.search", **asdict(query), limit=_RESULTS, by_meaning=by_meaning
        )
        if query == self._query and (by_meaning or self._shown != (query, True)):
            is_new, self._shown = not self._shown or self._shown[0] != query, (query, by_meaning)
            nothing = "Nothing matches." if by_meaning else "Searching…"
            self._list.empty = nothing if query.q.strip() else 'Type to search. Put "a phrase" in quotes.'
            self._list.show([self._row(result) for result in found], from_top=is_new)

    def _row(self, result: SearchResult) -> Row[SearchResult]:
        when = times.short_time(result.at, self.app.store.time_zone)
        cells: list[Words] = [(result.title, "bold"), (result.project, MUTED), (when, MUTED)]
        lead = ("≈ " if result.matched_by == "meaning" else "  ") + _SPEAKERS.get(result.role, "")
        snippet = prose(result.snippet) if result.role == "assistant" else result.snippet
        return Row(result.id, cells, result, [(lead, MUTED), *_marked(snippet, result.words)])

    async def _open_current(self) -> None:
        self._change()
        await self._load_keywords()  # Enter may come before the answer to the last letter
        if result := self._list.value:
            await self.app.open_session(result.id, result.seq, " ".join(result.words))


def _marked(text: str, words: list[str]) -> list[Span]:
    pattern = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    pieces = re.split(f"({pattern})", text, flags=re.IGNORECASE) if pattern else [text]
    return [(piece, KEY if number % 2 else MUTED) for number, piece in enumerate(pieces)]


def build(app: Omniscio) -> SearchPage:
    return SearchPage(_last_queries.get(app, Query()))
