"""What sessions have remembered, to read, edit and forget."""

from collections.abc import Awaitable, Callable
from functools import partial

from textual.app import ComposeResult
from textual.widget import Widget

from omniscio_tui.model.mempalace import Memory, MemoryList
from omniscio_tui.model.numbers import counted
from omniscio_tui.model.search import QUERY_LIMIT
from omniscio_tui.model.text import one_line, visible
from omniscio_tui.ui.app import Omniscio
from omniscio_tui.ui.commands import mempalace
from omniscio_tui.ui.kit.dialogs import confirm
from omniscio_tui.ui.kit.page import ListPage, Reading, facts
from omniscio_tui.ui.kit.part import Label
from omniscio_tui.ui.kit.rows import Row
from omniscio_tui.ui.kit.times import full_time, short_time
from omniscio_tui.ui.kit.words import ACCENT, GOOD, MUTED, Words, joined

_GLOBAL = "Every project"


def _writer(memory: Memory) -> str:
    return (memory.session_title or "A deleted session") if memory.session_id else "You"


class MemoriesPage(ListPage[Memory]):
    DEFAULT_CSS = """
    MemoriesPage > #mempalace-switch { padding: 0 1; margin-bottom: 1; }
    MemoriesPage > .note { padding: 0 1; }
    """
    scope = "memories"
    title, topics = "MemPalace", ("memories", "search", "overview", "shelves")
    empty, empty_action = "Nothing is remembered yet.", "memories.new"
    row_actions = ("edit", "forget", "open")
    search_hint = "Search by words or meaning"
    marks = notes_if_beside = True

    def __init__(self) -> None:
        super().__init__("mempalace")
        self._where, self._note = Label(" ", id="mempalace-switch", classes="note"), Label(classes="note")

    def compose(self) -> ComposeResult:
        yield from (self.heading, self._where, self.split, self._note)

    def on_mount(self) -> None:
        self.app.store.watch(self, lambda: self.reload(), "settings")

    async def fetch(self) -> list[Memory]:
        query = self.sought[:QUERY_LIMIT]
        found = await self.app.link.fetch(MemoryList, "memory.list", q=query)
        about, shown = f"{found.total:,} {'memory' if found.total == 1 else 'memories'}", len(found.memories)
        if query or shown < found.total:
            about = (
                f"{shown} found among {about}" if query else f"The latest {shown} of {about}. Search finds the rest."
            )
        self.heading.set(self.title, about)
        self._note.show((found.note, MUTED))
        self._where.show(joined([await self._where_it_is_on(), self.app.keys.hint("memories.switch", "Change")], "  "))
        return found.memories

    async def _where_it_is_on(self) -> Words:
        everywhere, each = await mempalace.standing(self.app)
        others = [self.app.store.projects[id].name for id, on in each.items() if on != everywhere]
        names = ", ".join(others) if len(others) < 3 else counted(len(others), "project")
        if everywhere:
            return f"● On in every project{f' but {names}' * bool(others)}", GOOD
        return (f"● On in {names}", GOOD) if others else ("○ Off: no session remembers or recalls", MUTED)

    def row(self, item: Memory) -> Row[Memory]:
        when = short_time(item.created_at, self.app.store.time_zone)
        note = f"{item.project or _GLOBAL} · {_writer(item)}"
        return Row(str(item.id), [one_line(item.text), (when, MUTED)], item, (note, MUTED))

    def detail(self, item: Memory) -> Widget:
        zone = self.app.store.time_zone
        writer = (item.session_title, f"underline {ACCENT}", "memories.open") if item.session_title else _writer(item)
        about: dict[str, Words] = {
            "Written by": [writer, (f"  {full_time(item.created_at, zone)}", MUTED)],
            "Recalled in": item.project or _GLOBAL,
            "Edited by you": full_time(item.edited_at, zone) if item.edited_at else "",
        }
        return Reading(joined([visible(item.text), facts(about)], "\n\n"))  # a model reads what a terminal would hide

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        has_no_session = action == "open" and not (self.current and self.current.session_title)
        return not has_no_session and super().check_action(action, parameters)

    async def action_switch(self) -> None:
        await mempalace.switch(self.app)

    async def action_open(self) -> None:
        if self.current:
            await self.app.open_session(self.current.session_id)

    async def action_new(self) -> None:
        await self._ask("New memory", partial(self.app.link.call, "memory.add"), None)

    async def action_edit(self) -> None:
        if memory := self.current:
            await self._ask("Edit the memory", partial(self.app.link.call, "memory.edit", id=memory.id), memory)

    async def action_forget(self) -> None:
        if not (memories := self.list.targets):
            return
        what = f"“{one_line(memories[0].text, 80)}”" if len(memories) == 1 else f"these {len(memories):,} memories"
        if await confirm(
            self.app, "Forget for good?", f"No session will recall {what} again.", yes="Forget", no="Keep"
        ):
            await self.app.link.call("memory.forget", ids=[memory.id for memory in memories])

    async def _ask(self, title: str, save: Callable[..., Awaitable[object]], memory: Memory | None) -> None:
        from omniscio_tui.ui.kit.form import Field, form

        text, project = (memory.text, memory.project_id) if memory else ("", "")
        places = {"": _GLOBAL} | {each.id: each.name for each in mempalace.projects(self.app)}
        if memory and project:
            places[project] = memory.project
        fields = [
            Field("text", "Memory", "lines", text, required=True),
            Field("project", "Recalled in", "choice", project, choices=places),
        ]
        await form(self.app, title, fields, lambda values: save(**values))


def build(app: Omniscio) -> MemoriesPage:
    return MemoriesPage()
