"""What people do with each feature. `do` runs an operation, and times it if the door in use reaches it."""

from pathlib import Path

from benchmarks import corpus
from benchmarks.seed import write_transcripts
from benchmarks.wide.world import until

SESSION, OTHER, PROJECT, WORD = corpus.session_id(0), corpus.session_id(5), "bench0", corpus.WORDS[40]
_POST = {"kind": "inbox", "title": "Posted"}
ERRANDS = {}  # each with the page that shows its changes, if one does
_PLAIN_READS = """
    account.list agenda.today aside.list ask_page.history ask_page.waiting bookmark.list channel.list cron.due_today
    digest.read doctor history.status host.list inbox.count inbox.list job.list job.payers keys.list library.pages
    memory.list memory.switches message.list note.list overview payer payer.standing pending.list project.list
    questions.common questions.list queue.scheduled recipe.export recipe.list reminder.list reminder.reach run.list
    run.spending search.status secret.list service.status session.list settings.describe settings.get sign_in.command
    state task.list ui.snapshot usage.limits usage.report worktree.list
"""
_SEARCHES = "capabilities.search chief.chats library.search memory.recall message.search note.search sessions.search"


def errand(page=""):
    def add(function):
        ERRANDS[function] = page
        return function

    return add


@errand()
def reads(do, world):
    for name in _PLAIN_READS.split():
        do(name)
    for name in _SEARCHES.split():
        do(name, q=WORD)
    for name in "session.get session.export chat.open chat.entries compose.files compose.history".split():
        do(name, id=SESSION)
    do("chat.find", id=SESSION, q=WORD)
    do("chat.entry", entry_id=world.call("chat.entries", id=SESSION)[-1]["id"])
    do("session.put_away", shelf="archived")
    do("usage.next_reset", session_id=SESSION)
    do("library.read", id=world.call("library.pages")[0]["id"])
    do("ui.highlight", target=world.call("ui.snapshot")["elements"][0]["id"], text="Here")


@errand("sessions")
def triage(do, world):
    ids = [OTHER]
    do("session.put_back", before=do("session.archive", ids=ids))
    do("session.delete", ids=ids)
    do("session.restore", ids=ids)
    for name in ("session.pause", "session.unpause", "session.pin", "session.mark_unread", "session.reorder"):
        do(name, ids=ids)
    do("inbox.snooze", ids=ids, when="in 2 days")
    do("inbox.unsnooze", ids=ids)
    do("inbox.clear", ids=ids)
    do("chat.seen", id=OTHER)
    do("session.rename", id=OTHER, title=world.name())
    do("session.group", ids=ids, group=(group := world.name()))
    do("group.rename", group=group, name=world.name())
    world.call("session.group", ids=ids, group="")
    do("inbox.wake")


@errand("bookmarks")
def bookmarks(do, world):
    id = do("bookmark.add", session_id=OTHER)["id"]
    do("bookmark.rename", id=id, label="Kept")
    do("bookmark.remove", id=id)


@errand("scheduled")
def send_later(do, world):
    do("session.send_later", id=OTHER, text="Later", when="in 2 days")
    id = world.call("chat.open", id=OTHER)["state"]["queued"][0]["id"]
    do("queue.edit", id=id, text="Still later")
    do("queue.reschedule", id=id, when="in 3 days")
    do("queue.cancel", id=id)


@errand("inbox")
def conversation(do, world):
    do("chat.warm", id=do("session.blank", project_id=PROJECT)["id"])
    id = do("session.new", project=PROJECT, prompt="Hello")["id"]
    do("session.wait", id=id)
    do("chat.draft", id=id, text="More")
    do("session.send", id=id, text="More")
    world.call("session.wait", id=id)
    for answer in ("request.answer", "inbox.answer"):
        do("request.get", id=(request := world.new_request(id)))
        do(answer, id=request, allow=True)
        world.call("session.wait", id=id)
    for name in ("compose.commands", "session.models", "mcp.list", "session.interrupt"):
        do(name, id=id)
    do("plain_speak.get", entry_id=world.call("chat.entries", id=id)[-1]["id"])
    do("session.configure", id=id, mode="acceptEdits")
    world.call("session.send_later", id=id, text="Now", when="in 2 days")
    do("queue.send_now", id=world.call("chat.open", id=id)["state"]["queued"][0]["id"])
    world.call("session.wait", id=id)
    world.call("session.pause", ids=[id])
    do("session.resume", id=id)
    do("shell.run", id=id, command="sleep 60")
    do("shell.stop", id=id)
    do("attachment.keep", id=id, attachments=[do("attachment.add", path=world.new_file("pdf", b"%PDF-1.4\n%%EOF\n"))])
    do("attachment.unsent", id=id)
    do("inbox.dismiss", id=id)


@errand("asides")
def branches(do, world):
    id = world.new_session()
    world.call("session.send", id=id, text="More")
    world.call("session.wait", id=id)
    fork = do("session.fork", id=id)["id"]
    do("aside.dismiss", id=do("aside.open", parent_id=id)["id"])
    world.call("session.send", id=(aside := world.call("aside.open", parent_id=id)["id"]), text="Why?")
    world.call("session.wait", id=aside)
    do("aside.find", parent_id=id)
    aside = do("aside.promote", id=aside)["id"]
    for name in ("history.hand_over", "history.take_back", "history.catch_up"):
        do(name, id=id)
    seq = do("rewind.prompts", id=id)[0]["seq"]
    do("rewind.plan", id=id, seq=seq)
    do("rewind.apply", id=id, seq=seq)
    world.call("session.delete", ids=[id, fork, aside])
    do("session.erase", ids=[fork])
    do("session.erase_due")


@errand("sessions")
def projects(do, world):
    do("project.inspect", path=(path := world.new_folder()))
    id = do("project.add", path=path, trust=True)["id"]
    do("project.configure", id=id, mode="acceptEdits")
    do("project.group", ids=[id], group="Pinned")
    do("project.reorder", ids=[id, PROJECT])
    do("project.remove", id=id)
    # In the large home this one has 200 sessions.
    filled = next(each for each in world.call("project.list") if each["id"] == "bench3")
    do("project.remove", id=filled["id"])
    do("project.add", path=filled["path"], trust=True)


@errand("worktrees")
def worktrees(do, world):
    project = world.new_repository()
    do("worktree.set_recipe", project=project, copy=[".env"])
    do("worktree.recipe", project=project)
    session = do("worktree.new", project=project, name=world.name())
    Path(session["cwd"], "file.txt").write_text("Text\n" * 100)
    id = session["id"]
    committed = do("changes.commit", id=id, state=do("changes.review", id=id)["state"], message="Add a file")
    do("changes.discard", id=id, state=do("changes.merge", id=id, state=committed["state"])["state"])


@errand("accounts")
def accounts(do, world):
    account = do("account.add_key", name=world.name(), key="sk-made-up", base_url=world.model.url, check=False)["id"]
    do("account.update", account=account, model="scripted", check=False)
    default = next(each["id"] for each in world.call("account.list") if each["is_default"])
    do("account.set_default", account=default)
    do("project.set_account", project=PROJECT, account=default)
    do("session.set_account", id=world.call("session.blank", project_id=PROJECT)["id"], account=default)
    world.call("session.wait", id=do("session.new_on_account", project=PROJECT, prompt="Hello", account=account)["id"])
    do("account.remove", account=account)
    do("account.remove", account=do("account.add_sign_in", name=world.name())["id"])
    do("payer.refresh")


@errand("cron")
def cron_jobs(do, world):
    id = do("cron.create", name=world.name(), schedule="@yearly", effect=_POST)["id"]
    do("cron.update", id=id, schedule="@monthly")
    do("cron.fire", id=id)
    do("job.get", id=id)
    run = do("job.run", id=id)["id"]
    until(lambda: world.call("run.get", id=run)["run"]["ended_at"])
    do("run.get", id=run)
    do("job.describe", id=id)
    do("job.switch", id=id, on=False)
    do("job.delete", id=id)


@errand("automations")
def automations(do, world):
    id = do("automation.create", name=world.name(), trigger={"event": "failed"}, effect=_POST)["id"]
    do("automation.update", id=id, name=world.name())
    world.call("job.delete", id=id)


@errand("recipes")
def recipes(do, world):
    id = do("recipe.create", name=world.name(), steps=[{"prompt": "Hello", "approval": True}])["id"]
    do("recipe.update", id=id, description="Greets")
    do("recipe.get", id=id)
    do("run.stop", id=do("recipe.run", id=id, project=PROJECT)["id"])
    do("recipe.describe", id=id)
    do("recipe.import", text=world.call("recipe.export", id=id), replace=True)
    do("recipe.switch", id=id, on=False)
    do("recipe.delete", id=id)


@errand("reminders")
def reminders(do, world):
    id = do("reminder.create", text="Water", when="in 2 days")["id"]
    do("reminder.update", id=id, text="Water the plants")
    do("reminder.ring", id=id)
    do("reminder.snooze", id=id, when="in 2 days")
    do("reminder.done", id=id)
    do("reminder.delete", id=id)


@errand("tasks")
def tasks(do, world):
    id = do("task.create", text="Water")["id"]
    do("task.update", id=id, due="tomorrow")
    for name in ("task.announce", "task.done", "task.delete"):
        do(name, id=id)


@errand("vault")
def vault(do, world):
    do("note.create", name=(name := world.name()), text="Text")
    do("note.append", name=name, text="More")
    do("note.edit", name=name, text="Other", version=do("note.read", name=name)["version"])
    do("note.file", name=name)
    name = do("note.restore", name=do("note.trash", name=do("note.rename", name=name, new_name=world.name())))
    do("note.delete", name=world.call("note.trash", name=name))
    do("secret.add", name=name, value="made-up-secret")
    do("secret.remove", name=name)


@errand("mempalace")
def memories(do, world):
    id = do("memory.add", text=world.name())["id"]
    do("memory.edit", id=id, text=world.name())
    do("memory.forget", ids=[id])
    do("memory.switch", project=PROJECT, on=True)
    do("memory.remember", text=world.name())


@errand("messages")
def messages(do, world):
    id = world.new_mail()
    for name in ("message.get", "message.read", "message.reply_recipients"):
        do(name, id=id)
    do("message.save_file", id=id, position=0, folder=world.new_folder())
    do("message.reply", id=id, text="Thanks")
    do("message.archive", ids=[id])
    do("contact.find", name=WORD)
    do("email.recipients", typed=WORD)
    do("email.send", to="sam@example.org", subject="Hello", text="Text")
    do("sms.send", to="+15555550123", text="Text")
    do("channel.test", channel="email")
    do("telegram.pair")
    do("telegram.unpair")


@errand("inbox")
def digests(do, world):
    notice = do("notice.get", id=do("digest.now")["id"])
    world.call("inbox.dismiss", id=notice["id"])
    do("notice.restore", notice=notice)
    do("digest.daily")


@errand("questions")
def helpers(do, world):
    do("ask.open")
    world.call("session.wait", id=do("ask.new", text="Hello")["id"])
    world.call("session.wait", id=do("instructions.interview")["id"])
    do("instructions.write", text=world.name())
    do("questions.clear")
    do("ask_page.capture", glimpse={"kind": "session", "session_id": SESSION})
    world.call("session.send", id=(id := do("ask_page.new")["id"]), text="Hello")
    world.call("session.wait", id=id)
    do("ask_page.open", id=id)
    do("ask_page.move", id=id, project=PROJECT)
    do("chief.new", text="Hello", route=False)
    do("chief.batch", steps=[{"operation": "task.create", "arguments": {"text": text}} for text in ("One", "Two")])
    world.call("session.wait", id=do("chief.hand_off", prompt="Hello", project=PROJECT)["id"])


@errand("approvals")
def approvals(do, world):
    do("pending.get", id=(id := world.draft()))
    do("pending.approve", id=id)
    do("pending.reject", id=world.draft())


@errand("settings")
def settings(do, world):
    do("settings.set", values={"theme": "light" if world.call("settings.get")["theme"] == "dark" else "dark"})
    do("settings.reload")
    do("keys.set", action="app.theme", keys=["f12"])
    do("keys.reset_all")
    do("control.rotate_token")


@errand("history")
def imports(do, world):
    write_transcripts(config := Path(world.new_folder()), world.user, 10, 20)
    for name, arguments in (("history.import", {"config_dir": str(config)}), ("history.refresh", {})):
        do(name, **arguments)
        until(lambda: not world.call("history.status")["progress"]["running"])
    do("history.unfollow")


@errand()
def backups(do, world):
    do("backup", path=str(Path(world.new_folder(), "copy")))
