"""Which account a project or a session uses. A session keeps its own from its first message on."""

from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.core.operations import Kind, operation
from omniscio_tui.features.accounts.store import AccountStore
from omniscio_tui.features.sessions import Sessions
from omniscio_tui.features.sessions.launcher import require_trust
from omniscio_tui.features.sessions.sessions import MessageText
from omniscio_tui.model.accounts import Account
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.sessions import Project, Session

_NOT_BEGUN = """claude_id = '' AND NOT EXISTS (SELECT 1 FROM queued_messages WHERE session_id = sessions.id)
    AND NOT EXISTS (SELECT 1 FROM entries WHERE session_id = sessions.id AND role = 'user')"""


class AccountChoices(Feature):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._accounts, self._sessions = core.use(AccountStore), core.use(Sessions)
        self._store = self._sessions.store

    def _require_choice(self, place: Project | Session) -> None:
        if place.host:
            raise OmniscioError(f"Sessions on {place.host} use that machine's own sign-in.", "refused")
        if self._sessions.parts.is_helper(place):
            raise OmniscioError("The helpers use the default account.", "refused")

    @operation("project.set_account", Kind.OWNER)
    async def set_project_account(self, project: str, account: str) -> Project:
        """Choose the account of a project's new sessions."""
        async with self.core.db.transaction():
            self._require_choice(found := await self._sessions.project(project))
            return await self._move(found, await self._accounts.find(account))

    async def _move(self, project: Project, to: Account) -> Project:
        clause = f"WHERE project_id = ? AND account = ? AND title = '' AND {_NOT_BEGUN}"
        for blank in await self._store.sessions.select(clause, project.id, project.account):
            await self._store.update(blank.id, account=to.id)
        self.core.bus.changed("payer")
        return await self._store.update_project(project.id, account=to.id)

    async def _move_all(self, before: Account, to: Account) -> None:
        for project in await self._store.projects.select("WHERE host = '' AND account = ?", before.id):
            await self._move(project, to)

    async def leave(self, removed: Account) -> None:
        await self._move_all(removed, await self._accounts.default())
        for blank in await self._store.sessions.select(f"WHERE account = ? AND {_NOT_BEGUN}", removed.id):
            await self._store.update(blank.id, account=(await self._store.projects.get(blank.project_id)).account)

    @operation("account.set_default", Kind.OWNER)
    async def set_default(self, account: str) -> None:
        """Choose the account of the helpers and of new projects. Projects on the former default move to it."""
        async with self.core.db.transaction():
            before, chosen = await self._accounts.default(), await self._accounts.find(account)
            await self.core.db.write("UPDATE accounts SET is_default = (id = ?)", chosen.id)
            await self._move_all(before, chosen)

    @operation("session.set_account", Kind.OWNER)
    async def set_session_account(self, id: str, account: str) -> Session:
        """Choose the account of a session that has had no message yet."""
        async with self.core.db.transaction():
            self._require_choice(await self._store.get(id))
            if not await self._store.sessions.count(f"WHERE id = ? AND {_NOT_BEGUN}", id):
                raise OmniscioError("A session keeps its account for life. Start a new one to use another.", "conflict")
            return await self._store.update(id, account=(await self._accounts.find(account)).id)

    @operation("session.new_on_account", Kind.OWNER)
    async def new_session(self, project: str, prompt: MessageText, account: str) -> Session:
        """Start a session on another account than its project's."""
        require_trust(found := await self._sessions.project(project))
        self._require_choice(found)
        async with self.core.db.transaction():
            session = await self._sessions.create(found, account=(await self._accounts.find(account)).id)
            await self._sessions.post(session.id, prompt)
            return await self._store.get(session.id)
