"""What a chat says about its session, around the transcript."""

from rich.cells import cell_len

from omniscio_tui.model.chat import ChatState, Todo
from omniscio_tui.model.sessions import ASK_PROJECT, WORKING, Project, Session
from omniscio_tui.ui.keys import Keys
from omniscio_tui.ui.kit.times import dollars
from omniscio_tui.ui.kit.words import ACCENT, AMBER, GOOD, MUTED, Words, joined, plain
from omniscio_tui.ui.status import RESUMABLE, mark, state_of, title_of, wording

_TODOS_SHOWN = 4
_CROWDED = 80  # per cent of the context window
_DOT = (" · ", MUTED)


def header(session: Session, project: Project | None, width: int) -> tuple[Words, Words, Words, Words]:
    """The two ends of each of its two lines. Figures make way for the project's name."""
    state = state_of(session)
    place = [project.name if project else "", session.host, session.branch and f"⎇ {session.branch}"]
    if session.profile != "project":  # a helper may run on other credentials than those in the top bar
        place.append(session.payer)
    used = round(100 * session.context_tokens / session.context_window) if session.context_window else None
    figures: list[Words] = [
        ((session.model or session.options.model).removeprefix("claude-"), MUTED),
        "" if used is None else (f"{used}% context", AMBER if used >= _CROWDED else MUTED),
        (f"{dollars(session.cost_usd)} est.", MUTED) if session.cost_usd else "",
    ]
    room = max(width - cell_len(place[0]) - 2, width // 2)
    while figures and cell_len(plain(joined(figures, _DOT))) > room:
        del figures[0]
    return (
        (title_of(session), "bold"),
        joined([mark(state) if state != "idle" else "", (wording(state), MUTED)], " ") if session.title else "",
        joined(((part, MUTED) for part in place), _DOT) or " ",
        joined(figures, _DOT),
    )


def placeholder(session: Session, has_queue: bool) -> str:
    if has_queue:
        return "Message Claude · shift+tab edits the queue"
    if session.project_id == ASK_PROJECT:
        return "Ask anything about Omniscio"
    is_fresh = session.profile == "project" and not session.title
    return "Message Claude" + " · / commands · @ files · ! shell" * is_fresh


def activity(session: Session, chat: ChatState, keys: Keys, simply: bool, stop: str, said: list[str]) -> Words:
    """What is going on, and the key for it. What the transcript has just `said` is not said again."""
    state = state_of(session)
    if state in RESUMABLE:
        detail = "" if session.detail in said else session.detail
        return [mark(state), f" {detail or wording(state)}  ", *keys.hint("chat.resume")]
    if session.status not in WORKING or chat.requests:
        return ""
    doing = session.detail or ("Thinking…" if simply else f"{wording(state)}…")
    tasks = "" if simply else ", ".join(task.description for task in session.tasks)
    return joined([[mark(state), f" {doing}"], (tasks, MUTED), keys.hint(stop, "to stop")], "  ")


def todo_lines(todos: list[Todo], at_work: bool) -> Words:
    """The steps around the one in hand, or at rest only that one. Nothing once all are done."""
    done = sum(todo.status == "completed" for todo in todos)
    if done == len(todos):
        return ""
    in_hand = next(index for index, todo in enumerate(todos) if todo.status != "completed")
    start = max(min(in_hand - 1, len(todos) - _TODOS_SHOWN), 0)
    looks = {"completed": ("✓", GOOD, MUTED), "in_progress": ("▸", ACCENT, "bold"), "pending": ("○", MUTED, "")}
    lines: list[Words] = [(f"To do · {done} of {len(todos)} done", MUTED)]
    for todo in todos[start : start + _TODOS_SHOWN] if at_work else [todos[in_hand]]:
        sign, colour, style = looks[todo.status]
        lines.append([(f"{sign} ", colour), (" ".join(todo.text.split()), style)])
    return joined(lines, "\n" if at_work else "  ")
