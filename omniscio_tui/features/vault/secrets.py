"""The owner's view of the secret store. No operation gives a value out."""

from typing import Annotated

from msgspec import Meta

from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.core.operations import Kind, operation
from omniscio_tui.core.secrets import mask
from omniscio_tui.features.accounts.store import AccountStore, secret_name
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.text import one_line
from omniscio_tui.model.vault import MaskedSecret


class SecretList(Feature):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._accounts = core.use(AccountStore)

    @operation("secret.list", Kind.OWNER)
    async def list_secrets(self) -> list[MaskedSecret]:
        """The stored secrets, masked."""
        secrets = self.core.secrets
        keys = {secret_name(each.id): f"API key of the account {each.name}" for each in await self._accounts.all()}
        return [MaskedSecret(name, mask(secrets.get(name)), keys.get(name, "")) for name in secrets.names()]

    @operation("secret.add", Kind.OWNER, outside=True)
    async def add(
        self, name: Annotated[str, Meta(max_length=100)], value: Annotated[str, Meta(max_length=20_000)]
    ) -> None:
        """Store a secret under a new name."""
        name, value = one_line(name), value.strip()
        if not (name and value):
            raise OmniscioError("A secret needs a name and a value.")
        if self.core.secrets.get(name):
            raise OmniscioError(f"There is already a secret named “{name}”. Remove it first.", "conflict")
        self._store(name, value)

    @operation("secret.remove", Kind.OWNER, outside=True)
    async def remove(self, name: str) -> None:
        """Remove a secret for good."""
        if not self.core.secrets.get(name):
            raise OmniscioError(f"There is no secret named “{one_line(name, 100)}”.", "not_found")
        self._store(name, "")

    def _store(self, name: str, value: str) -> None:
        settings = self.core.settings
        if name in settings.traits and settings.traits[name].secret:
            settings.save({name: value})  # so that it takes effect at once
        else:
            self.core.secrets.set(name, value)
        self.core.bus.changed("secrets")
