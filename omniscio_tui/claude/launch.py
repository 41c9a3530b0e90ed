"""Everything that decides how one child starts."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from omniscio_tui.claude.credentials import Credentials, Json
from omniscio_tui.claude.toolbox import SERVER_NAME, Tool
from omniscio_tui.model.sessions import Options

_PROTOCOL = (
    "-p --input-format stream-json --output-format stream-json --verbose --include-partial-messages "
    "--permission-prompt-tool stdio"
)
_ISOLATION = "--setting-sources= --strict-mcp-config --disable-slash-commands"
# The CLI lists it beside deferred tools. It does nothing.
_PLACEHOLDER_TOOL = "DeferredToolPlaceholder"


@dataclass
class Launch:
    cwd: str
    credentials: Credentials
    options: Options = field(default_factory=Options)
    # When set, the child has these built-in tools alone, and none of the user's hooks, allow rules or MCP servers.
    only_tools: tuple[str, ...] | None = None
    tools: list[Tool] = field(default_factory=list)  # ours, served in-process; they never prompt
    system_prompt: str = ""  # replaces the CLI's own
    deny: list[str] = field(default_factory=list)
    ask: list[str] = field(default_factory=list)
    settings: Json = field(default_factory=dict)
    direnv: Mapping[str, str | None] = field(default_factory=dict)  # what its folder adds; all else beats it
    env: dict[str, str | None] = field(default_factory=dict)
    flags: list[str] = field(default_factory=list)

    @property
    def isolated(self) -> bool:
        return self.only_tools is not None

    def arguments(self) -> list[str]:
        """Values are joined to their flags, so that none can be read as a flag itself."""
        arguments = _PROTOCOL.split()
        if self.only_tools is not None:
            arguments += [*_ISOLATION.split(), f"--tools={','.join(self.only_tools)}", "--permission-mode=manual"]
        elif self.options.mode:
            arguments.append(f"--permission-mode={self.options.mode}")
        if self.options.model:
            arguments.append(f"--model={self.options.model}")
        if self.options.effort:
            arguments.append(f"--effort={self.options.effort}")
        if not self.isolated:
            arguments += [f"--add-dir={folder}" for folder in self.options.extra_dirs]
        if self.tools:
            server = f'{{"type":"sdk","name":"{SERVER_NAME}","alwaysLoad":true}}'
            arguments.append(f'--mcp-config={{"mcpServers":{{"{SERVER_NAME}":{server}}}}}')
        return arguments + self.flags

    def settings_file(self, credential_settings: Json) -> Json:
        allow = [tool.full_name for tool in self.tools] + ([] if self.isolated else [*self.options.allowed_tools])
        deny = credential_settings.get("permissions", {}).get("deny", []) + self.deny
        settings = {**credential_settings, **self.settings}
        settings["permissions"] = {"allow": allow, "deny": deny, "ask": self.ask}
        if self.isolated:
            settings |= {"crossSessionInbound": "refuse", "disableAllHooks": True, "autoMemoryEnabled": False}
        return settings

    def environment(self) -> dict[str, str | None]:
        # Headless, the CLI reports its state and keeps a to-do list only when asked to.
        return {"CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS": "1", "CLAUDE_CODE_ENABLE_TODO_TOOLS": "1", **self.env}

    def unexpected_tools(self, reported: list[str]) -> list[str]:
        """The tools that an isolated child says it has, and should not."""
        if self.only_tools is None:
            return []
        expected = {*self.only_tools, *(tool.full_name for tool in self.tools), _PLACEHOLDER_TOOL}
        return [name for name in reported if name not in expected]
