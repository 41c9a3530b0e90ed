"""How Claude runs in a session: model, effort, permission mode, folders, MCP servers and background tasks."""

import posixpath
from contextlib import suppress
from typing import Any, Literal, TypedDict, Unpack

from msgspec.structs import replace

from omniscio_tui.claude.credentials import Credentials, Json
from omniscio_tui.claude.launch import Launch
from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.core.operations import Kind, operation
from omniscio_tui.features.accounts import AccountStore
from omniscio_tui.features.sessions import Sessions
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.sessions import Effort, Mode, Options, Project, Session
from omniscio_tui.model.workbench import McpServer, ModelChoice

_MCP_CONNECT_SECONDS = 60


class Given(TypedDict, total=False):
    model: str | None
    effort: Effort | None
    mode: Mode | None
    extra_dirs: list[str] | None


class SessionOptions(Feature):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._sessions = core.use(Sessions)
        self._store, self._launcher = self._sessions.store, self._sessions.launcher
        self._models: dict[tuple[str, Credentials], list[ModelChoice]] = {}  # by host too
        self._accounts = core.use(AccountStore)

    @operation("session.configure", Kind.OWNER, outside=True)
    async def configure(self, id: str, confirm_bypass: bool = False, **given: Unpack[Given]) -> Session:
        """Change how Claude runs in a session. What is left out stays; an empty value is the user's own default."""
        before = await self._store.get(id)
        if not (changes := await self._checked(before, given, confirm_bypass)):
            return before
        keeper = self._sessions.runner(before).keeper
        # A child that has work or a timer is not replaced, so it is told. Its refusal leaves the options unchanged.
        if (run := keeper.run) and (run.active or run.has_timer):
            if "mode" in changes and changes["mode"] != "bypassPermissions":
                await run.child.control("set_permission_mode", mode=changes["mode"] or "default")
            if "model" in changes:
                await run.child.control("set_model", model=changes["model"] or "default")
        async with self.core.db.transaction():
            session = await self._store.get(id)
            reported = "" if "model" in changes and not (run and run.has_turn) else session.model
            session = await self._store.update(id, options=replace(session.options, **changes), model=reported)
        if keeper.in_use:
            with suppress(OmniscioError):  # the next message will report it
                (keeper.run or await keeper.start()).outdated = True
        return session

    @operation("project.configure", Kind.OWNER, outside=True)
    async def configure_project(self, id: str, confirm_bypass: bool = False, **given: Unpack[Given]) -> Project:
        """Change the options that a project's new sessions start with."""
        project = await self._sessions.project(id)
        changes = await self._checked(self._sessions.parts.unstored(project), given, confirm_bypass)
        project = await self._store.update_project(project.id, defaults=replace(project.defaults, **changes))
        for blank in await self._store.sessions.select("WHERE project_id = ? AND title = ''", project.id):
            if not blank.deleted_at and blank.profile == project.profile:
                await self.configure(blank.id, **changes, confirm_bypass=True)
        return project

    async def _checked(self, session: Session, options: Given, confirm_bypass: bool) -> dict[str, Any]:
        """Those of the given options that differ from the session's."""
        given: dict[str, Any] = dict.fromkeys(Given.__annotations__) | dict(options)
        if self._sessions.parts.is_helper(session) and (given["mode"] or given["extra_dirs"]):
            raise OmniscioError("A helper has no permission mode and no extra folders.", "refused")
        if given["model"] and (len(given["model"]) > 300 or len(given["model"].split()) != 1):
            raise OmniscioError("A model's name is one word, such as sonnet.")
        if given["extra_dirs"] is not None:
            host = self.core.hosts.get(session.host)
            paths = [
                path if path.startswith("~") else posixpath.join(session.cwd, path) for path in given["extra_dirs"]
            ]
            given["extra_dirs"] = tuple(dict.fromkeys([await host.folder(path) for path in paths]))
        changes = {name: value for name, value in given.items() if value not in (None, getattr(session.options, name))}
        if changes.get("mode") == "bypassPermissions" and not confirm_bypass:
            raise OmniscioError(
                "Bypassing permissions lets Claude run anything without asking. To mean it, set confirm_bypass.",
                "refused",
            )
        return changes

    @operation("session.models", Kind.OWNER, outside=True)
    async def models(self, id: str = "", project_id: str = "") -> list[ModelChoice]:
        """The models that a session can use, or a project's new sessions: the Claude CLI's, and an API key's own."""
        session = (
            await self._store.get(id) if id else self._sessions.parts.unstored(await self._sessions.project(project_id))
        )
        credentials = await self._launcher.credentials(session)
        account = await self._accounts.table.first("WHERE id = ?", session.account)
        if not account or credentials != await self._accounts.of_session(session):  # such as the company's key
            return await self._clis_models(session.host, credentials)
        listed = [ModelChoice(model, model) for model in account.models]
        if listed and account.base_url:  # another server need not have any of the CLI's
            return listed
        usual = await self._clis_models(session.host, credentials)
        return usual + [each for each in listed if each.id not in {choice.id for choice in usual}]

    async def _clis_models(self, host: str, credentials: Credentials) -> list[ModelChoice]:
        if (whose := (host, credentials)) not in self._models:
            launch = Launch("/" if host else str(self.core.home.workspaces), credentials, Options(), only_tools=())
            async with self._launcher.running(host, launch) as child:
                offered = [each for each in child.info.get("models", []) if each["value"] != "default"]
            self._models[whose] = [
                ModelChoice(each["value"], " · ".join(each["description"].split(" · ")[:2])) for each in offered
            ]
        return self._models[whose]

    async def _control(self, id: str, subtype: str, **fields: Any) -> Json:
        if self._sessions.parts.is_helper(session := await self._store.get(id)):
            raise OmniscioError("A helper uses none of your MCP servers.", "refused")
        runner = self._sessions.runner(session)
        run = await runner.keeper.start()
        await runner.settle()
        return await run.child.control(subtype, timeout=_MCP_CONNECT_SECONDS, **fields)

    @operation("mcp.list", Kind.OWNER, outside=True)
    async def mcp_servers(self, id: str) -> list[McpServer]:
        """A session's MCP servers and whether each is connected."""
        return [
            McpServer(
                each["name"],
                each["status"],
                each.get("scope", ""),
                self.core.secrets.redact(each.get("error", "")),
                [tool["name"] for tool in each.get("tools", [])],
            )
            for each in (await self._control(id, "mcp_status"))["mcpServers"]
            if each.get("config", {}).get("type") != "sdk"
        ]

    @operation("mcp.load", Kind.OWNER, outside=True)
    async def load_mcp_servers(self, id: str) -> None:
        """Have a session read its MCP servers' settings again, as soon as it has no work."""
        if run := self._sessions.runner(await self._store.get(id)).keeper.run:
            run.outdated = True  # the CLI reads them only as it starts
            if run.active or run.has_timer:
                raise OmniscioError("They will be loaded once this session's work has ended.", "conflict")

    @operation("mcp.change", Kind.OWNER, outside=True)
    async def change_mcp_server(self, id: str, server: str, to: Literal["on", "off", "reconnect"]) -> None:
        """Turn one of a session's MCP servers on or off, or connect to it again."""
        if to == "reconnect":
            await self._control(id, "mcp_reconnect", serverName=server)
        else:
            await self._control(id, "mcp_toggle", serverName=server, enabled=to == "on")

    @operation("task.stop", Kind.OWNER, outside=True)
    async def stop_task(self, id: str, task_id: str) -> None:
        """Stop one of a session's background shells or subagents."""
        run = self._sessions.runner(await self._store.get(id)).keeper.run
        if not (run and any(task.id == task_id for task in run.tasks)):
            raise OmniscioError("That task has already ended.", "conflict")
        await run.child.control("stop_task", task_id=task_id)
