"""Starts and ends Claude CLI children, each on its session's host and account."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from uuid import uuid4

import msgspec

from omniscio_tui.claude.child import Child
from omniscio_tui.claude.credentials import Credentials, Json, credential_setup, parse_settings, users_settings
from omniscio_tui.claude.launch import Launch
from omniscio_tui.core.feature import Core
from omniscio_tui.core.hosts import EnvironmentChanges, Host
from omniscio_tui.features.sessions.profile import Profile
from omniscio_tui.features.sessions.store import Store
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.sessions import Options, Project, Session

_HOSTS_SETTINGS = 'cat "${CLAUDE_CONFIG_DIR:-$HOME/.claude}/settings.json"'

# For an isolated child that must be paid for as its folder's sessions are. Settings cannot give it a tool or a hook.
WITH_FOLDERS_SETTINGS = "--setting-sources=user,project,local"


def _reads_settings(launch: Launch) -> bool:
    """Whether the child heeds the user's and the folder's Claude settings and direnv, which may say who pays."""
    return not launch.isolated or WITH_FOLDERS_SETTINGS in launch.flags


async def _own_credentials(session: Session) -> Credentials:
    return Credentials(config_dir=session.config_dir)


def require_trust(project: Project) -> None:
    if not project.trusted:
        raise OmniscioError(
            f"{project.path} is not trusted yet, so Claude cannot start there. Add it as a project and trust it "
            "(omniscio project add PATH --trust).",
            "refused",
        )


class Launcher:
    def __init__(self, core: Core, store: Store) -> None:
        self._core, self._store = core, store
        self.profiles: dict[str, Profile] = {Profile.name: Profile()}
        self.account_credentials: Callable[[Session], Awaitable[Credentials]] = _own_credentials
        self.steps: list[Callable[[Session, Launch], Awaitable[None]]] = []  # shape every session's launch

    async def credentials(self, session: Session) -> Credentials:
        return await self.profiles[session.profile].credentials(session) or await self.account_credentials(session)

    async def plan(self, session: Session) -> Launch:
        """How a session's child starts, apart from which conversation it holds."""
        require_trust(await self._store.projects.get(session.project_id))
        launch = Launch(session.cwd, await self.credentials(session), session.options)
        await self.profiles[session.profile].prepare(session, launch)
        for step in self.steps:
            await step(session, launch)
        await self._add_direnv(session.host, launch)
        return launch

    async def _add_direnv(self, host: str, launch: Launch) -> None:
        if _reads_settings(launch):
            launch.direnv = await self._core.hosts.get(host).project_environment(launch.cwd)

    async def _credential_setup(self, host: Host, launch: Launch) -> tuple[Json, EnvironmentChanges]:
        if launch.credentials.refusal:
            raise OmniscioError(launch.credentials.refusal, "refused")
        if not host.name:
            carried = users_settings(self._core.hosts.local.claude_folder(launch.credentials.config_dir))
            return credential_setup(launch.credentials, {} if _reads_settings(launch) else carried)
        # A remote child runs on its host's own sign-in, and is sent nothing of ours.
        theirs = "" if _reads_settings(launch) else (await host.run(["sh", "-c", _HOSTS_SETTINGS], "/")).output
        return credential_setup(Credentials(), parse_settings(theirs.encode()))[0], {}

    @asynccontextmanager
    async def running(self, host_name: str, launch: Launch, session_id: str = "") -> AsyncIterator[Child]:
        """A child that is ready for messages. It is gone, with its private files, when the block ends."""
        host = self._core.hosts.get(host_name)
        program, cwd = await host.claude(), await host.folder(launch.cwd)
        settings, credential_environment = await self._credential_setup(host, launch)
        files = {"settings": msgspec.json.encode(launch.settings_file(settings)).decode()}
        arguments, paths = launch.arguments(), []
        if launch.system_prompt:
            files["system-prompt-file"] = launch.system_prompt
            arguments.append("--system-prompt-snapshot=off")
        try:
            for flag, text in files.items():
                paths.append(await host.write_private(f"{uuid4()}.{flag}", text))
                arguments.append(f"--{flag}={paths[-1]}")
            environment = {**launch.direnv, **credential_environment, **launch.environment()}
            child = Child(await host.spawn_child(session_id, [program, *arguments], cwd, environment), launch)
            try:
                await child.initialize()
                yield child
            finally:
                await host.end(child.process)
                await child.closed()
        finally:
            for path in paths:
                await host.remove(path)

    async def paying_folder(self, session: Session) -> str:
        """The trusted folder whose settings and direnv may give a session a key or an address of its own."""
        project = await self._store.projects.first("WHERE id = ? AND trusted", session.project_id)
        if project and project.profile == Profile.name:
            for folder in (session.cwd, project.path):  # its worktree may have been removed
                with suppress(OmniscioError):
                    return await self._core.hosts.get(session.host).folder(folder)
        return ""

    async def one_shot(
        self, session: Session, system_prompt: str, prompt: str, *, label: str, timeout: float = 60
    ) -> str:
        """One cheap call with no tools and no transcript, on the same host and account as the session that it serves.

        The session need not be a stored one. Its cost is recorded under `label`.
        """
        if await self.profiles[session.profile].credentials(session):
            raise OmniscioError("Whoever pays for this chat pays for its replies alone.", "refused")
        cwd = "/" if session.host else str(self._core.home.workspaces)
        launch = Launch(cwd, await self.account_credentials(session), Options(model="haiku"), only_tools=())
        launch.system_prompt, launch.flags = system_prompt, ["--no-session-persistence"]
        launch.env = {"CLAUDE_CODE_MAX_RETRIES": "0", "MAX_THINKING_TOKENS": "0"}
        if not launch.credentials.exclusive and (folder := await self.paying_folder(session)):
            launch.cwd, launch.env["CLAUDE_CODE_DISABLE_CLAUDE_MDS"] = folder, "1"
            launch.flags.append(WITH_FOLDERS_SETTINGS)
            await self._add_direnv(session.host, launch)
        try:
            async with asyncio.timeout(timeout), self.running(session.host, launch) as child:
                child.send(str(uuid4()), prompt, literal=True)
                result = await anext((frame async for frame in child.frames() if frame.get("type") == "result"), None)
        except TimeoutError as error:
            raise OmniscioError("Claude did not answer in time.", "unavailable") from error
        if result is None:
            raise child.gone
        await self._store.add_cost(session, result, label)
        if result.get("is_error"):
            raise OmniscioError(f"Claude could not answer: {result.get('result')}", "unavailable")
        return str(result.get("result", ""))
