"""The stored accounts, and the credentials that each gives a child."""

from collections.abc import Iterator
from pathlib import Path

from omniscio_tui.claude.credentials import Credentials, users_settings
from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.core.table import Table
from omniscio_tui.features.sessions import Sessions
from omniscio_tui.model.accounts import OWN_NAME, Account
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.sessions import Session
from omniscio_tui.model.text import one_line

_PROXIES = ("http_proxy", "https_proxy", "all_proxy")
_MODEL_NAMES = ("HAIKU", "SONNET", "OPUS", "FABLE")
_REMOVED = "This session's account was removed, and a session keeps its account for life. Start a new one."


def secret_name(id: str) -> str:
    return f"account_key_{id}"


class AccountStore(Feature):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self.table = Table(core.db, "accounts", Account, "account", json=("models",))
        self._folders = core.home.path / "accounts"
        core.use(Sessions).launcher.account_credentials = self.of_session

    async def start(self) -> None:
        self._folders.mkdir(mode=0o700, exist_ok=True)  # helpers are denied the folders that exist as they start

    def folder(self, id: str) -> Path:
        return self._folders / id

    async def all(self) -> list[Account]:
        added = await self.table.select("ORDER BY rowid")
        is_default = not any(account.is_default for account in added)
        return [Account(id="", name=OWN_NAME, kind="own", is_default=is_default), *added]

    async def default(self) -> Account:
        return next(account for account in await self.all() if account.is_default)

    async def find(self, id_or_name: str) -> Account:
        accounts = await self.all()
        for account in accounts:
            if id_or_name.casefold() in (account.id, account.name.casefold()):
                return account
        names = ", ".join(account.name for account in accounts)
        raise OmniscioError(f"There is no account named “{one_line(id_or_name, 60)}”. There are: {names}.", "not_found")

    async def of_session(self, session: Session) -> Credentials:
        if session.host or not session.account:
            return Credentials(session.config_dir)
        if account := await self.table.first("WHERE id = ?", session.account):
            return self.credentials(account, session.config_dir)
        return Credentials(str(self.folder(session.account)), True, label="Removed account", refusal=_REMOVED)

    def credentials(self, account: Account, config_dir: str | None = None) -> Credentials:
        """A key uses the user's own Claude settings, in `config_dir`; a sign-in has a folder of its own."""
        config_dir = self.core.hosts.local.config_dir if config_dir is None else config_dir
        if account.kind == "own":
            return Credentials(config_dir)
        key = self.core.secrets.get(secret_name(account.id))
        if account.kind == "sign_in":
            config_dir = str(self.folder(account.id))
        # With no key, the CLI would send the user's own sign-in to this account's address.
        lacks_key = account.kind == "key" and not key
        return Credentials(
            config_dir,
            exclusive=True,
            api_key=key,
            base_url=account.base_url,
            label=account.name,
            variables=tuple(self._pinned(account, config_dir)),
            refusal=f"The account {account.name} has no key. Give it one on the Accounts page." * lacks_key,
        )

    def _pinned(self, account: Account, config_dir: str) -> Iterator[tuple[str, str]]:
        """A project could otherwise name a proxy to be handed the key, or another folder to take a sign-in from."""
        local = self.core.hosts.local
        own = {**local.environment, **users_settings(local.claude_folder(config_dir)).get("env", {})}
        for name in _PROXIES:
            proxy = str(own.get(name) or own.get(name.upper(), ""))
            yield from ((name, proxy), (name.upper(), proxy))
        if account.kind == "sign_in":
            yield "CLAUDE_SECURESTORAGE_CONFIG_DIR", config_dir
            yield "CLAUDE_CONFIG_DIR", config_dir
        if account.model:
            yield "ANTHROPIC_MODEL", account.model
        # Titles and subagents ask for Anthropic's models by their short names, which another server may not have.
        if account.model and account.base_url and not any("haiku" in model for model in account.models):
            yield from ((f"ANTHROPIC_DEFAULT_{name}_MODEL", account.model) for name in _MODEL_NAMES)
