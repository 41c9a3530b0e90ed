"""What a session has changed, file by file, to commit, merge or discard."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from textual.widget import Widget

from omniscio_tui.model.events import SessionChanged
from omniscio_tui.model.numbers import counted
from omniscio_tui.model.sessions import WORKING
from omniscio_tui.model.text import visible
from omniscio_tui.model.workbench import FileChange, Review
from omniscio_tui.ui.kit.article import Article
from omniscio_tui.ui.kit.dialogs import confirm
from omniscio_tui.ui.kit.form import Field, form
from omniscio_tui.ui.kit.page import Reading
from omniscio_tui.ui.kit.rows import Row
from omniscio_tui.ui.kit.words import AMBER, BAD, GOOD, MUTED, Words, joined
from omniscio_tui.ui.session_page import SessionPage

if TYPE_CHECKING:
    from omniscio_tui.ui.app import Omniscio

_PLUMBING = re.compile(r"^(?:diff --git|index|similarity index) .*\n", re.MULTILINE)
_COLOURS = {"A": GOOD, "D": BAD}


class ChangesPage(SessionPage[FileChange]):
    scope = "changes"
    title, topics, nothing, filterable = "Changes", ("worktrees",), "Nothing has changed.", True
    empty_action = "changes.refresh"
    review: Review | None = None
    _was_working = False

    def on_mount(self) -> None:
        session = self.app.store.sessions.get(self.session_id)
        self._was_working = session is not None and session.status in WORKING
        self.app.store.listen(self, SessionChanged, self._follow_session)

    def _follow_session(self, event: SessionChanged) -> None:
        if event.session.id == self.session_id:
            was_working, self._was_working = self._was_working, event.session.status in WORKING
            if was_working and not self._was_working:
                self.reload()

    async def look(self) -> list[FileChange]:
        self.review = review = await self.app.link.fetch(Review, "changes.review", id=self.subject)
        place = f"⎇ {review.branch or 'no branch'}" + (f" → {review.worktree.base}" if review.worktree else "")
        about: list[Words] = [(place, MUTED), *((each, AMBER) for each in review.at_stake)]
        self.heading.set(self.title, joined(about, (" · ", MUTED)))
        self.refresh_bindings()
        return review.files

    def row(self, item: FileChange) -> Row[FileChange]:
        folder, _, file = visible(item.path).rpartition("/")  # the file first, since the end is what gets cut
        name: Words = [(f"{item.status} ", _COLOURS.get(item.status, AMBER)), file, (folder and f"  {folder}", MUTED)]
        counts = joined(
            [(f"+{item.added}" * bool(item.added), GOOD), (f"−{item.removed}" * bool(item.removed), BAD)], " "
        )
        return Row(item.path, [name, counts], item)

    def detail(self, item: FileChange) -> Widget:
        if not item.diff:
            return Reading(("This diff is too large to show here. Use git diff.", MUTED))
        document = Article()
        document.show_diff(_PLUMBING.sub("", item.diff))
        return document

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        review = self.review or Review(state="", branch="")
        return {
            "commit": review.uncommitted,
            "merge": bool(review.worktree and (review.uncommitted or review.unmerged)),
            "discard": bool(review.worktree or review.uncommitted),
        }.get(action, super().check_action(action, parameters))

    def go_back(self) -> bool:
        if not super().go_back():
            self.app.attempt(self.app.open_page, "worktrees", select=self.subject)
        return True

    def action_refresh(self) -> None:
        self.reload()

    async def _act(self, verb: str, review: Review, **arguments: Any) -> Review:
        return await self.app.link.fetch(Review, f"changes.{verb}", id=self.subject, state=review.state, **arguments)

    async def action_commit(self, title: str = "Commit all changes") -> Review | None:
        """Gives how things stand after the commit."""
        review = self.review
        assert review
        after: list[Review] = []

        async def commit(values: dict[str, Any]) -> None:
            message = f"{values['subject']}\n\n{values['body']}"
            after.append(await self._act("commit", review, message=message))

        session = self.app.store.sessions.get(self.session_id)
        fields = [
            Field("subject", "Summary", value=session.title if session else "", required=True),
            Field("body", "Details", "lines", help="Optional"),
        ]
        return after[0] if await form(self.app, title, fields, commit, accept="Commit") else None

    async def action_merge(self) -> None:
        review = self.review
        if review and review.uncommitted:
            review = await self.action_commit("Commit before merging")
        if not (review and review.worktree):
            return
        base = review.worktree.base
        text = f"{counted(review.unmerged, 'commit')} from {review.branch}. If there is a conflict, nothing changes."
        if await confirm(self.app, f"Merge into {base}?", text, yes="Merge", no="Cancel"):
            self.app.toast(f"Merging into {base}…")
            review = await self._act("merge", review)
            await self._remove(review, f"Merged into {base}. Remove the worktree?")

    async def action_discard(self) -> None:
        review = self.review
        assert review
        if review.worktree:
            await self._remove(review, "Remove this worktree?")
            return
        text = "Every uncommitted change in the repository goes, your own too. “git stash pop” brings them back."
        if await confirm(self.app, "Discard these changes?", text, yes="Discard", no="Keep them"):
            await self.app.link.call("changes.discard", id=self.subject, state=review.state, lose_work=True)

    async def _remove(self, review: Review, title: str) -> None:
        assert review.worktree
        lost = " and ".join(review.at_stake)
        lines: list[Words] = [
            (f"You lose its {lost} for good.", BAD) if lost else f"All of its work is in {review.worktree.base}.",
            f"The branch {review.worktree.branch} and its folder are deleted, with any files that git ignores there.",
        ]
        if await confirm(self.app, title, joined(lines, "\n\n"), yes="Remove it", no="Keep it"):
            await self.app.link.call("changes.discard", id=self.subject, state=review.state, lose_work=bool(lost))
            await (self.app.open_session(self.session_id) if self.session_id else self.app.open_page("worktrees"))


def build(app: Omniscio, session_id: str = "", worktree_id: str = "") -> ChangesPage:
    return ChangesPage("changes", session_id, worktree_id)
