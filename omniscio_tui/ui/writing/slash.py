"""The slash commands that we answer. Claude Code draws them itself, so a headless one has at most a plain form."""

from __future__ import annotations

from typing import TYPE_CHECKING, get_args

from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.sessions import Effort, Session

if TYPE_CHECKING:
    from omniscio_tui.ui.chat.view import ChatView

# Typed alone, each is an action.
OWN_COMMANDS = {
    "add-dir": "options.session",
    "attach": "writing.attach",
    "diff": "worktree.review",
    "effort": "options.session",
    "exit": "app.quit",
    "export": "export.markdown",
    "fork": "branch.fork",
    "help": "app.keys",
    "login": "app.sign_in",
    "mcp": "options.mcp",
    "model": "options.session",
    "permissions": "options.session",
    "plan": "options.plan",
    "rename": "triage.rename",
    "resume": "search.start",
    "rewind": "branch.rewind",
    "tasks": "options.tasks",
    "theme": "app.theme",
    "worktree": "worktree.new",
}
_EFFORTS = [effort for effort in get_args(Effort) if effort]


async def answer(chat: ChatView, name: str, rest: str) -> bool:
    """False if the command is for Claude."""
    if name not in OWN_COMMANDS or (name == "mcp" and rest):
        return False
    if rest and chat.session:
        await _with_argument(chat, chat.session, name, rest)
    elif not rest and chat.app.keys.applies(OWN_COMMANDS[name], chat):
        chat.app.keys.run(OWN_COMMANDS[name], chat)
    else:
        raise OmniscioError(f"/{name} has nothing to act on here.")
    return True


async def _with_argument(chat: ChatView, session: Session, name: str, rest: str) -> None:
    app, id = chat.app, session.id
    match name:
        case "effort" if rest not in _EFFORTS:
            raise OmniscioError(f"The effort is one of {', '.join(_EFFORTS)}.")
        case "model" | "effort":
            await app.link.call("session.configure", id=id, **{name: rest})
        case "add-dir":
            await app.link.call("session.configure", id=id, extra_dirs=[*session.options.extra_dirs, rest])
        case "plan":
            await app.link.call("session.configure", id=id, mode="plan")
            chat.send(rest)
        case "rename":
            await app.link.call("session.rename", id=id, title=rest)
        case "worktree":
            made = await app.link.fetch(Session, "worktree.new", project=session.project_id, name=rest)
            app.attempt(app.open_session, made.id)
        case _:
            raise OmniscioError(f"Type /{name} with nothing after it.")
