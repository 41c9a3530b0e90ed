"""A helper that never breaks: it follows the model plan, and with no model it answers from the manual."""

import asyncio
import os
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from omniscio_tui.claude.credentials import Credentials
from omniscio_tui.claude.launch import Launch
from omniscio_tui.features.helpers import wording
from omniscio_tui.features.helpers.library import Library
from omniscio_tui.features.helpers.plan import Plan, Route, Situation, choose
from omniscio_tui.features.helpers.profile import HelperProfile
from omniscio_tui.features.helpers.settings import HelperSettings
from omniscio_tui.features.sessions import Sessions
from omniscio_tui.model.chat import QueuedMessage
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.events import Changed
from omniscio_tui.model.sessions import Session

KILL_SWITCH = "AMC_DISABLE_ASK_AMC_FALLBACK"
COMPANY_PAYER = "Your organisation"
NO_PAYER = "No model"
# In full, because the user's own Claude settings can point the alias "haiku" at any model.
HAIKU = "claude-haiku-5-5"
FIRST_BYTE_SECONDS = 15  # for each of the CLI's two tries; by itself it would wait ten minutes
SILENCE_SECONDS = 120  # once a reply has begun: a model may think for a while without a word
# The CLI checks its budget only after a call, so the size of one call is how far the cap can be passed.
_SMALL_CALLS = {"CLAUDE_CODE_MAX_OUTPUT_TOKENS": "16000", "CLAUDE_CODE_DISABLE_1M_CONTEXT": "1"}


@dataclass(kw_only=True)
class FallbackProfile(HelperProfile):
    """Only a profile of this class can be given the company's key."""

    # By session. A route stays out for as long as the one that took over works.
    _failed: dict[str, dict[Route, str]] = field(default_factory=dict, init=False)
    _watchdogs: dict[str, asyncio.Task[None]] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        self._sessions, self._library = self.core.use(Sessions), self.core.use(Library)
        self.core.bus.subscribe(Changed, lambda event: self._failed.clear() if event.topic == "payer" else None)

    async def without_model(self, question: str, reason: str) -> str:
        """The reply when no model can give one. `reason` says why, and what to do about it."""
        return wording.from_the_manual(await self._library.search(question[:2000], 3), reason, self.core)

    async def credentials(self, session: Session) -> Credentials | None:
        if (plan := await self._plan(session)).route == "library":
            raise OmniscioError(wording.REASONS[plan.why], "unavailable")
        return self._company_credentials(plan)

    async def prepare(self, session: Session, launch: Launch) -> None:
        await super().prepare(session, launch)
        if "API_TIMEOUT_MS" not in self.core.hosts.local.environment:
            launch.env["API_TIMEOUT_MS"] = str(FIRST_BYTE_SECONDS * 1000)
        if launch.credentials.label == COMPANY_PAYER:
            plan = await self._plan(session)
            model = self._settings.fast_model if plan.route == "fast" else HAIKU
            launch.options = replace(launch.options, model=model, effort="")
            # The CLI counts from nothing at each resume, so it is told what is left.
            launch.flags.append(f"--max-budget-usd={plan.budget_usd or 0:.6f}")
            launch.env |= _SMALL_CALLS

    async def answer(self, session: Session, message: QueuedMessage) -> str | None:
        await super().answer(session, message)
        plan = await self._plan(session, starting=True)
        credentials = self._company_credentials(plan) or await self._sessions.launcher.account_credentials(session)
        keeper = self._sessions.runner(session).keeper
        if (run := keeper.run) and (
            run.outdated or plan.route == "library" or not self._still_fits(run.child.launch, credentials)
        ):
            await keeper.stop()
        if plan.route == "library":
            return await self._give_up(session, plan)
        if plan.company_pays and session.payer != COMPANY_PAYER:
            await self._sessions.transcripts.notice(session.id, wording.company_pays(plan, self._settings.fast_model))
        if session.id not in self._watchdogs:
            self._watchdogs[session.id] = watchdog = self.core.tasks.spawn(self._watch_for_silence(session))
            watchdog.add_done_callback(lambda _: self._watchdogs.pop(session.id))
        return None

    def _still_fits(self, launch: Launch, credentials: Credentials) -> bool:
        """A child's rules are fixed at its start, so they miss a backup or a folder of the home that came later."""
        wanted = self._off_limits(Path(launch.cwd), credentials.config_dir)
        return launch.credentials == credentials and set(wanted) <= set(launch.deny)

    async def _watch_for_silence(self, session: Session) -> None:
        """A connection that hangs counts as a failed route, so the question goes to the next one."""
        clock, runner = self.core.clock, self._sessions.runner(session)
        while runner.busy:
            run = runner.keeper.run
            heard = run.last_heard if run and run.has_turn and not run.requests else clock.now()
            if clock.now() < heard + SILENCE_SECONDS:
                await clock.sleep_until(heard + SILENCE_SECONDS)
            else:
                self._failed.setdefault(session.id, {})[self._running_route(session)] = "server_error"
                await self._sessions.carry_on(session.id)
                await runner.keeper.stop()

    async def rescue(self, session: Session, error: str) -> bool:
        route = self._running_route(session)
        self._failed.setdefault(session.id, {})[route] = error
        transcripts = self._sessions.transcripts
        if (plan := await self._plan(session)).route != "library":
            if route == "fast":
                await transcripts.notice(session.id, "The fast model failed, so Claude Haiku takes over.")
            await self._sessions.carry_on(session.id)
            return True
        reply = await self._give_up(session, plan)
        await transcripts.append(session.id, "assistant", reply)
        # A failure that we have no words for is left to show as the CLI reported it, with the key to resume.
        if is_explained := plan.why != "own_failed" or error in wording.OWN_FAILURES:
            await self._sessions.parts.replied(session.id, reply)
        return is_explained

    @property
    def _settings(self) -> HelperSettings:
        return self.core.settings.of(HelperSettings)

    def _company_credentials(self, plan: Plan) -> Credentials | None:
        if not plan.company_pays:
            return None
        settings, is_fast = self._settings, plan.route == "fast"
        return Credentials(
            # The same folder as on the user's own credentials, so that the conversation carries over.
            config_dir=self.core.hosts.local.config_dir,
            exclusive=True,
            api_key=settings.fast_model_api_key if is_fast else settings.company_api_key,
            base_url=settings.fast_model_base_url if is_fast else settings.company_base_url,
            label=COMPANY_PAYER,
        )

    def _running_route(self, session: Session) -> Route:
        run = self._sessions.runner(session).keeper.run
        if not run or run.child.launch.credentials.label != COMPANY_PAYER:
            return "own"
        return "company" if run.child.launch.options.model == HAIKU else "fast"

    async def _give_up(self, session: Session, plan: Plan) -> str:
        """The next message tries every route afresh."""
        own_failure = self._failed.pop(session.id, {}).get("own", "")
        reason = wording.OWN_FAILURES.get(own_failure) if plan.why == "own_failed" else None
        await self._sessions.store.update(session.id, payer=NO_PAYER, model="")
        asked = await self._sessions.transcripts.last(session.id, "user")
        return await self.without_model(asked.text if asked else "", reason or wording.REASONS[plan.why])

    async def _plan(self, session: Session, *, starting: bool = False) -> Plan:
        core, db, settings = self.core, self.core.db, self._settings
        try:
            await core.hosts.local.claude()
        except OmniscioError:
            return choose(Situation(has_cli=False))
        own = await self._sessions.parts.payers.of(await self._sessions.launcher.account_credentials(session))
        now = core.clock.now()
        async with db.transaction():  # chats that start together cannot share the day's last place
            ((spent, attached, started, starts),) = await db.rows(
                "SELECT (SELECT total(usd) FROM costs WHERE session_id = ?1 AND payer = ?2),"
                " EXISTS (SELECT 1 FROM entries WHERE session_id = ?1 AND attachments != '[]'),"
                " EXISTS (SELECT 1 FROM company_starts WHERE session_id = ?1),"
                " (SELECT count(*) FROM company_starts WHERE at >= ?3)",
                *(session.id, COMPANY_PAYER, core.today()[0]),
            )
            plan = choose(
                Situation(
                    has_own_credentials=own.signed_in,
                    failed=self._failed.get(session.id, {}),
                    has_company_key=bool(settings.company_api_key),
                    use_company_model=settings.use_company_model,
                    kill_switch=bool(os.environ.get(KILL_SWITCH)),
                    fast_model_ready=settings.use_fast_model and bool(settings.fast_model_api_key),
                    has_attachments=attached,
                    spent_usd=spent,
                    already_started=started,
                    starts_left_today=settings.company_chats_a_day - starts,
                )
            )
            if starting and plan.company_pays:
                await db.write("INSERT OR IGNORE INTO company_starts VALUES (?, ?)", session.id, now)
        return plan
