"""Reviewing changes, and then committing, merging or discarding exactly what was reviewed."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta

from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.core.operations import Kind, operation
from omniscio_tui.core.table import new_id
from omniscio_tui.features.sessions import Sessions
from omniscio_tui.features.sessions.launcher import require_trust
from omniscio_tui.features.worktrees import submodules
from omniscio_tui.features.worktrees.checkout import Checkout
from omniscio_tui.features.worktrees.worktrees import FOLDER, Worktrees
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.sessions import Session
from omniscio_tui.model.text import one_line
from omniscio_tui.model.workbench import Review, Worktree


class Changes(Feature):
    """In each operation, `id` is a session's or a worktree's, and `state` is that of the review which was shown."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._sessions, self._worktrees = core.use(Sessions), core.use(Worktrees)

    async def _place(self, id: str) -> tuple[Checkout, Worktree | None]:
        found: Worktree | Session
        if not (worktree := await self._worktrees.table.first("WHERE id = ?", id)):
            found = await self._sessions.store.get(id)
            if self._sessions.parts.is_helper(found):
                raise OmniscioError("A helper changes no files.", "refused")
            worktree = await self._worktrees.of(found)
        found = worktree or found
        require_trust(await self._sessions.store.projects.get(found.project_id))
        host = self.core.hosts.get(found.host)
        if worktree:
            return Checkout(host, worktree.path), worktree
        top, home = await Checkout(host, found.cwd).top(), self.core.home.path.resolve()
        # As with a repository of dotfiles: committing would store our secrets, and discarding would take our data.
        if not found.host and home.is_relative_to(Path(top.path)) and not await top.ask("check-ignore", str(home)):
            raise OmniscioError(f"This repository holds Omniscio's home. Have git ignore {home}", "refused")
        return top, None

    @operation("changes.review", Kind.OWNER, outside=True)
    async def review(self, id: str) -> Review:
        """What has changed in a session's folder: in a worktree since its base, elsewhere since the last commit."""
        return await self._review(*await self._place(id), with_files=True)

    async def _review(self, here: Checkout, worktree: Worktree | None, *, with_files: bool = False) -> Review:
        main = Checkout(here.host, worktree.checkout) if worktree else here
        # Without its link, git would take a worktree's folder for a part of the checkout around it.
        is_there = not worktree or await here.is_repository()
        if worktree and not is_there:
            head = await main.resolve(f"refs/heads/{worktree.branch}") or await main.resolve("HEAD")
            tree, branch, dirty = await main.resolve(f"{head}^{{tree}}"), worktree.branch, False
        else:
            head, tree, branch = await here.resolve("HEAD"), await here.snapshot(), await here.branch()
            dirty = await here.is_dirty()
        review, base = Review(state=f"{head} {tree}", branch=branch, worktree=worktree, uncommitted=dirty), ""
        if worktree:
            base = await main.resolve(f"refs/heads/{worktree.base}") or await main.resolve("HEAD")
            tip = await main.resolve(f"refs/heads/{worktree.branch}") or head
            review.unmerged = int(await main.git("rev-list", "--count", head, tip, f"^{base}", "--"))
            stranded = await submodules.stranded(here, main) if is_there else {}
            review.submodules, review.state = list(stranded), " ".join([review.state, tip, *stranded.values()])
        if with_files:
            start = (await main.ask("merge-base", base, head) or base) if base else head
            review.files = await main.changes(start or await main.git("mktree"), tree)
        return review

    async def _as_shown(self, id: str, state: str) -> tuple[Checkout, Review]:
        here, worktree = await self._place(id)
        if (review := await self._review(here, worktree)).state != state:
            self.core.bus.changed("worktrees")
            raise OmniscioError("The files have changed since you looked. Review them again.", "conflict")
        return here, review

    @operation("changes.commit", Kind.OWNER, outside=True)
    async def commit(self, id: str, state: str, message: Annotated[str, Meta(max_length=50_000)]) -> Review:
        """Commit every change in a session's folder, new files too, and say how things then stand."""
        if not message.strip():
            raise OmniscioError("A commit needs a message.")
        here, review = await self._as_shown(id, state)
        if not review.uncommitted:
            raise OmniscioError("There is nothing to commit.", "conflict")
        if state.split(" ")[1] == await here.resolve("HEAD^{tree}") and not await here.resolve("MERGE_HEAD"):
            raise OmniscioError(
                "The changes are inside a submodule, or only staged. Commit them with git, or ask Claude to.",
                "conflict",
            )
        if await here.git("ls-files", "--unmerged"):
            raise OmniscioError(
                "Git has conflicts here that are not marked as resolved. Resolve them first.", "conflict"
            )
        await here.git("add", "--all")
        await here.git("commit", "--quiet", f"--message={message}")
        self.core.bus.changed("worktrees")
        return await self._review(here, review.worktree)

    @operation("changes.merge", Kind.OWNER, outside=True)
    async def merge(self, id: str, state: str) -> Review:
        """Merge a worktree's commits into the branch that it started from. A conflict changes nothing."""
        here, review = await self._as_shown(id, state)
        if not (worktree := review.worktree):
            raise OmniscioError("Only a session in a worktree has a branch of its own to merge.")
        if review.uncommitted:
            raise OmniscioError("Commit the changes first.", "conflict")
        main, head, base = Checkout(here.host, worktree.checkout), state.split()[0], f"refs/heads/{worktree.base}"
        if not (tip := await main.resolve(base)):
            raise OmniscioError(f"The branch {worktree.base} no longer exists.", "conflict")
        if (common := await main.ask("merge-base", tip, head)) == head:
            raise OmniscioError(f"There is nothing to merge into {worktree.base}.", "conflict")
        merged = head if common == tip else await self._merge_aside(main, worktree, tip, head)
        if await main.branch() == worktree.base:
            await main.git("merge", "--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore", merged)
        else:
            await main.git("fetch", "--quiet", ".", f"{merged}:{base}")
        await submodules.bring_home(here, main, review.submodules, worktree.branch)
        self.core.bus.changed("worktrees")
        return await self._review(here, worktree)

    async def _merge_aside(self, main: Checkout, worktree: Worktree, tip: str, head: str) -> str:
        """Make the merge commit in a checkout that is thrown away, so that a conflict touches nobody's files."""
        aside = main.within(f"{FOLDER}/{new_id('merge-')}")
        await main.git("worktree", "add", "--quiet", "--detach", "--", aside.path, tip)
        try:
            await aside.git("merge", "--quiet", "--no-ff", f"--message=Merge branch '{worktree.branch}'", head)
            return await aside.resolve("HEAD")
        except OmniscioError as error:
            if not (names := await aside.git("diff", "--name-only", "--diff-filter=U", "-z")):
                raise
            conflicts = one_line(", ".join(names.split("\0")[:-1]))
            raise OmniscioError(
                f"Nothing was merged, and {worktree.base} is as it was: there are conflicts in {conflicts}. "
                f"Ask Claude to merge {worktree.base} into this branch and resolve them.",
                "conflict",
            ) from error
        finally:
            await main.git("worktree", "remove", "--force", "--", aside.path)

    @operation("changes.discard", Kind.OWNER, outside=True)
    async def discard(self, id: str, state: str, lose_work: bool = False) -> None:
        """Remove a worktree and its branch; outside one, stash the changes. Unsaved work needs `lose_work`."""
        here, review = await self._as_shown(id, state)
        if review.at_stake and not lose_work:
            raise OmniscioError("There is uncommitted or unmerged work. To discard it, set lose_work.", "refused")
        await self._require_resting(here)
        if review.worktree:
            await self._worktrees.remove(review.worktree)
        else:
            await here.git("stash", "push", "--quiet", "--include-untracked", "--message=Discarded in Omniscio")
            self.core.bus.changed("worktrees")

    async def _require_resting(self, here: Checkout) -> None:
        """Any session in the checkout counts, whichever project it belongs to."""
        clause = "WHERE host = ? AND hold = '' AND instr(cwd || '/', ?) = 1 AND instr(cwd, ?) != 1"
        inside = await self._sessions.store.sessions.select(
            clause, here.host.name, f"{here.path}/", f"{here.path}/{FOLDER}/"
        )
        if busy := [session.title for session in inside if self._sessions.runner(session).busy]:
            raise OmniscioError(f"Claude is still working there, in “{busy[0]}”. Stop it first.", "conflict")
