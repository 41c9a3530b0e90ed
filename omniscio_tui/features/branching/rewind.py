"""Going back to before a prompt: the conversation, the files that Claude edited, or both."""

from collections.abc import Sequence

from omniscio_tui.claude.launch import Launch
from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.core.operations import Kind, operation
from omniscio_tui.features.branching import points
from omniscio_tui.features.branching.forks import Forks
from omniscio_tui.features.composing import Shell
from omniscio_tui.features.sessions import Sessions
from omniscio_tui.model.chat import Entry
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.events import ChatReset
from omniscio_tui.model.sessions import WORKING, Session
from omniscio_tui.model.text import one_line
from omniscio_tui.model.workbench import Prompt, RewindPlan

_PROMPTS = "FROM entries WHERE session_id = ? AND role = 'user' AND seq >= ?"
_DROP_ENTRIES = """WITH RECURSIVE dropped (id) AS (
    SELECT id FROM entries WHERE session_id = ? AND seq >= ?
    UNION ALL SELECT step.id FROM entries AS step JOIN dropped ON step.parent_id = dropped.id)
    DELETE FROM entries WHERE id IN dropped"""


async def _keep_checkpoints(session: Session, launch: Launch) -> None:
    if not launch.isolated:
        launch.env["CLAUDE_CODE_ENABLE_SDK_FILE_CHECKPOINTING"] = "true"


class Rewind(Feature):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._sessions, self._forks, self._shell = core.use(Sessions), core.use(Forks), core.use(Shell)
        self._sessions.launcher.steps.append(_keep_checkpoints)

    @operation("rewind.prompts", Kind.OWNER)
    async def prompts(self, id: str) -> list[Prompt]:
        """The starts of a session's prompts, newest first."""
        rows = await self.core.db.rows(f"SELECT seq, substr(text, 1, 300), at {_PROMPTS} ORDER BY seq DESC", id, 0)
        return [Prompt(*row) for row in rows]

    @operation("rewind.plan", Kind.OWNER, outside=True)
    async def plan(self, id: str, seq: int) -> RewindPlan:
        """What rewinding to before a prompt would undo. Nothing changes."""
        session, prompt = await self._resting(id), await self._forks.prompt(id, seq)
        count = await self.core.db.value(f"SELECT count(*) {_PROMPTS}", id, seq)
        try:
            files = await self._rewind_files(session, prompt, dry_run=True)
        except OmniscioError as error:
            return RewindPlan(count, [], error.message)
        return RewindPlan(count, files, "" if files else "Claude has edited no file since then.")

    @operation("rewind.apply", Kind.OWNER, outside=True)
    async def apply(self, id: str, seq: int, conversation: bool = True, files: Sequence[str] = ()) -> str:
        """Go back to before a prompt, and give its text. To restore files too, name all that the plan listed."""
        session, prompt = await self._resting(id), await self._forks.prompt(id, seq)
        if files:
            if sorted(files) != await self._rewind_files(session, prompt, dry_run=True):
                raise OmniscioError("Other files would be overwritten than those you saw. Look again.", "conflict")
            await self._rewind_files(session, prompt, dry_run=False)
        if conversation:
            await self._drop_from(session, prompt)
        elif files:
            text = f"Files restored to before “{one_line(prompt.text, 50)}”: {', '.join(files)}"
            await self._sessions.transcripts.notice(id, text)
        return prompt.text

    async def _resting(self, id: str) -> Session:
        session = await self._sessions.store.get(id)
        run = self._sessions.runner(session).keeper.run
        if session.status in WORKING or (run and run.active):
            raise OmniscioError("Claude is still working. Stop it first, then rewind.", "conflict")
        if self._shell.runs_in(id):
            raise OmniscioError("A ! command is still running. Stop it first, then rewind.", "conflict")
        return session

    async def _rewind_files(self, session: Session, prompt: Entry, *, dry_run: bool) -> list[str]:
        if not session.claude_id or self._sessions.parts.is_helper(session):
            return []
        runner = self._sessions.runner(session)
        child = (await runner.keeper.start()).child
        await runner.settle()
        answer = await child.control("rewind_files", user_message_id=prompt.uuid, dry_run=dry_run)
        if not answer.get("canRewind"):
            raise OmniscioError(f"Files cannot be restored: {answer.get('error')}", "conflict")
        return sorted(answer.get("filesChanged", []))

    async def _drop_from(self, session: Session, prompt: Entry) -> None:
        db, id, runner = self.core.db, session.id, self._sessions.runner(session)
        await runner.keeper.stop()  # which also completes its record
        point = await points.before(self.core, session, prompt.uuid)
        async with db.transaction():
            hold = (await self._resting(id)).hold
            await db.write(_DROP_ENTRIES, id, prompt.seq)
            await db.write("DELETE FROM todos WHERE session_id = ?", id)
            await db.write("DELETE FROM queued_messages WHERE session_id = ? AND shown", id)
            if not hold and await self._sessions.parts.waiting.next_message(id):
                hold = "paused"  # it was written for the turns that are gone, and must not overtake the edited prompt
            answer = await self._sessions.transcripts.last(id, "assistant")
            await self._sessions.update(
                id,
                **point._asdict(),
                fork_pending=session.fork_pending and point.claude_id == session.claude_id,
                hold=hold,
                problem="",
                unread=False,
                context_tokens=0,
                preview=one_line(answer.text) if answer else "",
            )
            self.core.bus.publish(ChatReset(id))
        await runner.keeper.stop()  # typing may have warmed another meanwhile
