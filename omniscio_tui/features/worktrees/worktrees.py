"""Making a worktree with a session in it, and taking one away."""

import asyncio
import re
from typing import Annotated

from msgspec import Meta

from omniscio_tui.claude.launch import Launch
from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.core.operations import Kind, operation
from omniscio_tui.core.table import Table, new_id
from omniscio_tui.features.composing import Shell
from omniscio_tui.features.sessions import Sessions, TurnEnded
from omniscio_tui.features.sessions.launcher import require_trust
from omniscio_tui.features.sessions.sessions import MessageText
from omniscio_tui.features.worktrees.checkout import Checkout
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.sessions import Project, Session
from omniscio_tui.model.text import one_line
from omniscio_tui.model.workbench import Worktree, WorktreeRecipe

# Where Claude Code keeps its own. The folder ignores itself, so the repository's configuration stays untouched.
FOLDER = ".claude/worktrees"
_MAKE_FOLDER = f"mkdir -p {FOLDER} && {{ [ -e {FOLDER}/.gitignore ] || echo '*' > {FOLDER}/.gitignore; }}"
_COPY = 'to=$1; shift; git ls-files -z --others -- "$@" | tar -cf - --null -T - | (cd "$to" && tar -xf -)'
_NOT_IN_A_BRANCH = re.compile(r"(?:[\s\x00-\x1f\x7f~^:?*\[\\]|\.{2,}|@\{)+")
_LONGEST_PART_BYTES = 200


def branch_for(name: str) -> str:
    """The name as it is if git allows that, else the nearest that it does."""
    parts = _NOT_IN_A_BRANCH.sub("-", name).split("/")
    parts = [part.encode()[:_LONGEST_PART_BYTES].decode(errors="ignore").strip(".-") for part in parts]
    branch = "/".join(re.sub(r"\.lock$", "-lock", part) for part in parts if part)
    return "work" if branch in ("", "@", "HEAD") else branch


class Worktrees(Feature):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._sessions, self._shell = core.use(Sessions), core.use(Shell)
        self.table = Table(core.db, "worktrees", Worktree, "worktree")
        self._recipes = Table(core.db, "worktree_recipes", WorktreeRecipe, "recipe", json=("copy",))
        self._setting_up: dict[str, asyncio.Task[None]] = {}  # by session
        self._sessions.launcher.steps.append(self._wait_for_set_up)
        core.bus.subscribe(TurnEnded, lambda event: event.session.branch and self._follow_branch(event.session))

    async def of(self, session: Session) -> Worktree | None:
        return await self.table.first("WHERE host = ? AND cwd = ?", session.host, session.cwd)

    async def _sessions_in(self, worktree: Worktree) -> list[Session]:
        clause = "WHERE project_id = ? AND cwd = ?"
        return await self._sessions.store.sessions.select(clause, worktree.project_id, worktree.cwd)

    @operation("worktree.list", Kind.OWNER)
    async def list_worktrees(self) -> list[Worktree]:
        """The worktrees that Omniscio made, newest first."""
        return await self.table.select("ORDER BY created_at DESC")

    @operation("worktree.recipe", Kind.OWNER)
    async def recipe(self, project: str) -> WorktreeRecipe:
        """The files that are copied into a project's new worktrees, and the command that sets them up."""
        id = (await self._sessions.project(project)).id
        return await self._recipes.first("WHERE id = ?", id) or WorktreeRecipe(id)

    @operation("worktree.set_recipe", Kind.OWNER)
    async def set_recipe(self, project: str, copy: list[str], command: str = "") -> WorktreeRecipe:
        """Name the files to copy into a project's new worktrees, as paths or patterns, and a set-up command."""
        if any(not path or path.startswith(("/", "~")) or ".." in path.split("/") for path in copy):
            raise OmniscioError("Files to copy are named from the project's folder, such as .env or config/*.local.")
        recipe = WorktreeRecipe((await self._sessions.project(project)).id, tuple(copy), command.strip())
        async with self.core.db.transaction():
            await self._recipes.delete(recipe.id)
            return await self._recipes.insert(recipe)

    @operation("worktree.new", Kind.OWNER, outside=True)
    async def new(self, project: str, name: Annotated[str, Meta(max_length=200)], prompt: MessageText = "") -> Session:
        """Start a session in a worktree of its own, on a new branch named after `name`."""
        require_trust(found := await self._sessions.project(project))
        if self._sessions.parts.is_helper(found):
            raise OmniscioError("A helper has no worktrees.", "refused")
        if not (title := one_line(name, 60)):
            raise OmniscioError("Give the work a name.")
        worktree, recipe = await self._add(found, branch_for(name)), await self.recipe(found.id)
        session = await self._sessions.create(found, title=title, named=True, cwd=worktree.cwd, branch=worktree.branch)
        notice = f"Working in a worktree of its own, on the branch {worktree.branch}, from {worktree.base}."
        await self._sessions.transcripts.notice(session.id, notice)
        await self._prepare(found, session, recipe)
        if prompt.strip():
            await self._sessions.post(session.id, prompt)
        return await self._sessions.store.get(session.id)

    async def _add(self, project: Project, wanted: str) -> Worktree:
        own = Checkout(self.core.hosts.get(project.host), project.path)
        main = await own.top()
        if not ((base := await main.branch()) and await main.resolve("HEAD")):
            raise OmniscioError("A worktree starts from a branch with a commit. Check one out first.", "conflict")
        branch, number = wanted, 1
        while await main.ask("for-each-ref", "--count=1", f"refs/heads/{branch}"):
            branch = f"{wanted}-{(number := number + 1)}"
        id = new_id("w")
        # Build tools trip over unusual characters in a path, so the folder's name is plainer than the branch's.
        path = f"{main.path}/{FOLDER}/" + "-".join([*re.findall("[A-Za-z0-9]+", branch[:40]), id[-4:]])
        cwd = f"{path}/{await own.git('rev-parse', '--show-prefix')}".rstrip("/")
        await main.run("sh", "-c", _MAKE_FOLDER)
        await main.git("worktree", "add", "--quiet", "-b", branch, "--", path, "HEAD")
        await main.run("mkdir", "-p", "--", cwd)
        self.core.bus.changed("worktrees")
        return await self.table.insert(
            Worktree(
                id=id,
                project_id=project.id,
                host=project.host,
                checkout=main.path,
                path=path,
                cwd=cwd,
                branch=branch,
                base=base,
                created_at=self.core.clock.now(),
            )
        )

    async def _prepare(self, project: Project, session: Session, recipe: WorktreeRecipe) -> None:
        if recipe.copy:
            own = Checkout(self.core.hosts.get(project.host), project.path)
            done = await own.attempt("sh", "-c", _COPY, "sh", session.cwd, *recipe.copy, f":(exclude){FOLDER}")
            if done.status or done.errors:
                text = f"Not every file was copied: {one_line(done.errors)}"
                await self._sessions.transcripts.notice(session.id, text, failed=True)
        if recipe.command:
            task = self._setting_up[session.id] = await self._shell.begin(session, recipe.command)
            task.add_done_callback(lambda _: self._setting_up.pop(session.id))

    async def _wait_for_set_up(self, session: Session, launch: Launch) -> None:
        if task := self._setting_up.get(session.id):
            await asyncio.wait([task])

    async def _follow_branch(self, session: Session) -> None:
        """Claude may have switched to another."""
        try:
            branch = await Checkout(self.core.hosts.get(session.host), session.cwd).branch()
        except OmniscioError:
            return
        async with self.core.db.transaction():
            if branch and await self.of(session):
                await self._sessions.store.update(session.id, branch=branch)

    async def remove(self, worktree: Worktree) -> None:
        """Delete a worktree and its branch, whatever they hold. Its sessions carry on in the project's folder."""
        main = Checkout(self.core.hosts.get(worktree.host), worktree.checkout)
        project, sessions = await self._sessions.store.projects.get(worktree.project_id), self._sessions
        listed = await main.worktrees()
        if inner := [path for path in listed if path.startswith(f"{worktree.path}/")]:
            raise OmniscioError(f"Another worktree lies inside this one. Remove it first: {inner[0]}", "conflict")
        for session in await self._sessions_in(worktree):
            await self._shell.stop_commands(session.id)
            await sessions.runner(session).keeper.stop()
        if worktree.path in listed:
            await main.git("worktree", "remove", "--force", "--", worktree.path)
        await main.ask("branch", "-D", "--", worktree.branch)  # it may be gone, or in use elsewhere
        async with self.core.db.transaction():
            for session in await self._sessions_in(worktree):
                await sessions.store.update(session.id, cwd=project.path, branch="")
                text = f"The worktree was removed. This session now works in {project.path}."
                await sessions.transcripts.notice(session.id, text)
            await self.table.delete(worktree.id)
            self.core.bus.changed("worktrees")
