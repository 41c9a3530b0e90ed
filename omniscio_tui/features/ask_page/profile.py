"""The popover's Claude: it may write and run commands, in a scratch folder and nowhere else."""

from dataclasses import dataclass, field
from pathlib import Path

from omniscio_tui.claude.launch import Launch
from omniscio_tui.claude.rules import path_rules
from omniscio_tui.features.ask_page import fence
from omniscio_tui.features.ask_page.settings import require_consent
from omniscio_tui.features.helpers import HelperProfile
from omniscio_tui.features.sessions import Sessions
from omniscio_tui.model.chat import QueuedMessage
from omniscio_tui.model.sessions import Session

# What the CLI, or git on its behalf, would take settings, hooks or instructions from.
_CONFIGURATION = (".claude", ".mcp.json", "CLAUDE.md", "CLAUDE.local.md", ".git")
_NO_SHELL = "\nYou have no shell here, because this machine has no sandbox for one (on Linux: bubblewrap and socat)."
_FENCE_MOVED = "Stopped, because a folder was added that this chat must not see. Resume to carry on without it."


@dataclass(kw_only=True)
class PageProfile(HelperProfile):
    _closed_to: dict[str, frozenset[Path]] = field(default_factory=dict, init=False)  # by session, as last started

    def require_open(self) -> None:
        super().require_open()
        require_consent(self.core)

    async def prepare(self, session: Session, launch: Launch) -> None:
        self.require_open()
        closed = self._closed_to[session.id] = await fence.closed_folders(self.core)
        scratch = fence.scratch_folder(self.core.home.path, closed)
        launch.cwd = str(scratch)
        await super().prepare(await self.core.use(Sessions).store.update(session.id, cwd=launch.cwd), launch)
        # It confines the file tools to the scratch folder, so no approval can let them at a shell's start-up files.
        launch.flags.append("--restricted")
        # These cover the usual rules of a helper, and the CLI adds them to its sandbox.
        launch.deny = path_rules(("Read", "Edit"), closed)
        launch.deny += path_rules(("Edit",), (scratch / name for name in _CONFIGURATION))
        if await fence.has_sandbox(self.core):
            launch.only_tools = (*self.built_in_tools, "Bash")
            launch.ask.append("Bash")
            launch.settings["sandbox"] = fence.sandbox_settings(closed)
        else:
            launch.system_prompt += _NO_SHELL

    async def answer(self, session: Session, message: QueuedMessage) -> None:
        await super().answer(session, message)
        await self._stop_if_outgrown(session, await fence.closed_folders(self.core))

    async def follow_folders(self) -> None:
        """A child's sandbox is fixed at its start, so one that leaves a new project open must end."""
        sessions = self.core.use(Sessions)
        for id in list(self._closed_to):
            session = await sessions.store.sessions.first("WHERE id = ?", id)
            if session and sessions.runner(session).keeper.in_use:
                await self._stop_if_outgrown(session, await fence.closed_folders(self.core))

    async def _stop_if_outgrown(self, session: Session, closed: frozenset[Path]) -> None:
        runner, before = self.core.use(Sessions).runner(session), self._closed_to.get(session.id)
        if before is None or all(fence.is_within(folder, before) for folder in closed):
            return
        if (run := runner.keeper.run) and run.has_turn:
            await runner.halt(_FENCE_MOVED)
        else:
            await runner.keeper.stop()
