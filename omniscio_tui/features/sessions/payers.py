"""Says who pays for a set of credentials."""

import asyncio
import json
from collections.abc import Mapping

from omniscio_tui.claude.credentials import Credentials, credential_setup, parse_settings, users_settings
from omniscio_tui.core.environment import overlay
from omniscio_tui.core.feature import Core
from omniscio_tui.core.hosts import EnvironmentChanges, Host
from omniscio_tui.core.secrets import mask
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.sessions import Payer

_PROVIDERS = {
    "CLAUDE_CODE_USE_BEDROCK": "Amazon Bedrock",
    "CLAUDE_CODE_USE_VERTEX": "Google Vertex AI",
    "CLAUDE_CODE_USE_FOUNDRY": "Microsoft Foundry",
}
_SIGN_INS = {"claude.ai": "Claude subscription", "api_key": "API key", "api_key_helper": "API key helper"}


def payer_in(environment: Mapping[str, str]) -> str:
    """Who these variables make pay, in the CLI's order of precedence. Empty if they leave it to the sign-in."""
    for variable, provider in _PROVIDERS.items():
        if str(environment.get(variable, "")).lower() in ("1", "true", "yes", "on"):
            return provider
    for variable, kind in (("ANTHROPIC_AUTH_TOKEN", "Gateway token"), ("ANTHROPIC_API_KEY", "API key")):
        if secret := environment.get(variable):
            return f"{kind} {mask(str(secret))}"
    return ""


async def ask_cli(host: Host, cwd: str, environment: EnvironmentChanges) -> Payer:
    try:
        status = json.loads((await host.run([await host.claude(), "auth", "status"], cwd, env=environment)).output)
    except (OmniscioError, ValueError):
        return Payer(False, "Claude CLI not working")
    if not status.get("loggedIn"):
        return Payer(False, "Not signed in")
    return Payer(True, _SIGN_INS.get(status.get("authMethod"), "Claude sign-in"))


class Payers:
    def __init__(self, core: Core) -> None:
        self._core = core
        self._sign_ins: dict[Credentials, Payer] = {}
        self._asking: dict[Credentials, asyncio.Task[Payer]] = {}  # those who ask meanwhile share the answer
        # By folder. Jobs ask who pays inside a transaction, where a slow direnv would hold up every session.
        self._direnvs: dict[str, EnvironmentChanges] = {}

    def forget(self) -> None:
        self._sign_ins.clear()
        self._asking.clear()
        self._direnvs.clear()
        self._core.bus.changed("payer")

    async def of(self, credentials: Credentials, host: str = "") -> Payer:
        """Whether there are credentials, not whether they work. A remote host is taken to have its own."""
        if host:
            return Payer(True, f"Sign-in on {host}")
        found = await self.described(credentials)
        if not credentials.label:
            return found
        return Payer(found.signed_in, credentials.label + ("" if found.signed_in else f": {found.label}"))

    async def named_by(self, folder: str, credentials: Credentials, direnv: EnvironmentChanges | None) -> Payer | None:
        """Who pays instead, if a trusted local folder's direnv or Claude settings say so and the account lets them."""
        if credentials.exclusive:
            return None
        local = self._core.hosts.local
        if direnv is None:
            direnv = await local.project_environment(folder, self._direnvs.get(folder))
        self._direnvs[folder] = direnv
        layers = [users_settings(local.claude_folder(credentials.config_dir))]
        for name in ("settings.json", "settings.local.json"):
            layers.append(parse_settings(await local.read(f"{folder}/.claude/{name}") or b""))
        variables = overlay(local.environment, direnv)
        for layer in layers:
            variables |= layer.get("env", {})
        return Payer(True, label) if (label := payer_in(variables)) else None

    async def described(self, credentials: Credentials) -> Payer:
        """What kind of credentials they are, whatever they are named."""
        if credentials.refusal:
            return Payer(False, "No credentials")
        if credentials.api_key:
            return Payer(True, f"API key {mask(credentials.api_key)}")
        local = self._core.hosts.local
        configured = users_settings(local.claude_folder(credentials.config_dir)).get("env", {})
        if not credentials.exclusive and (label := payer_in({**local.environment, **configured})):
            return Payer(True, label)
        if not (payer := self._sign_ins.get(credentials)):
            if not (asking := self._asking.get(credentials)) or asking.done():
                question = ask_cli(local, str(self._core.home.workspaces), credential_setup(credentials, {})[1])
                asking = self._asking[credentials] = self._core.tasks.spawn(question)
            payer = await asyncio.shield(asking)
            if payer.signed_in:  # the user may sign in from another terminal at any time
                self._sign_ins[credentials] = payer
        return payer
