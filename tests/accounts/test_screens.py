import json
import time

from omniscio_tui.features.accounts import AccountStore
from omniscio_tui.scripted.steps import Reply, Text
from tests.accounts.conftest import WORK_KEY


def subscribe(service, account):
    """As the CLI's flow leaves a subscription, the only kind of account whose limits it reports."""
    folder = service.home.path / "accounts" / account.id
    (folder / ".claude.json").unlink()
    token = {"accessToken": "made-up-token-of-the-club", "scopes": ["user:inference"], "subscriptionType": "max"}
    (folder / ".credentials.json").write_text(json.dumps({"claudeAiOauth": token}))


def reply_with_limits(now):
    later = int(now) + 3600
    limits = {"status": "allowed", "reset": later, "representative-claim": "five_hour"}
    limits |= {"5h-utilization": 0.85, "5h-reset": later, "7d-utilization": 0.3, "7d-reset": later + 86400}
    return Reply([Text("ok")], headers={f"anthropic-ratelimit-unified-{k}": str(v) for k, v in limits.items()})


async def test_the_page(camera, service, project, club, screen):
    await service.call(
        "account.add_key", name="Work", key=WORK_KEY, base_url="https://gateway.example.com", check=False
    )
    await service.call("project.set_account", project=project.id, account="Work")
    await screen.command("manage accounts")
    await screen.sees("API key …1111")
    await screen.press("down", "down")
    await screen.sees("gateway.example.com")
    await camera(screen, "accounts")
    await screen.press("d")
    await screen.sees("Change the default account?")
    await screen.press("y")
    await screen.until(lambda: "Work" in screen.text_of("#payer"))
    await screen.press("delete")
    await screen.sees("Remove Work?")
    await screen.press("y")
    await screen.sees_no("API key …1111")
    assert not service.core.secrets.names()


async def test_adding_a_key(camera, service, screen, lister):
    await screen.command("manage accounts")
    await screen.sees("Claude Code")
    await screen.press("n")
    await screen.sees("Add an account")
    await screen.press("down", "enter")
    await screen.sees("Add an API key")
    await camera(screen, "add-key")
    for text in ("Local", WORK_KEY, lister.url):
        await screen.submit(text)
    assert WORK_KEY not in screen.text
    await screen.press("enter")
    await screen.sees("large-local")
    assert service.core.secrets.get(service.core.secrets.names()[0]) == WORK_KEY


async def test_a_keys_own_models_are_offered_in_the_options(service, project, work, gateway, open_screen):
    await service.core.use(AccountStore).table.update(work.id, models=("small-local", "large-local"))
    await service.call("project.set_account", project=project.id, account="Work")
    session = await service.converse(project, "Hi")
    assert [each.id for each in await service.call("session.models", id=session.id)] == ["small-local", "large-local"]
    screen = await open_screen(session.id)
    await screen.sees("Hi")
    await screen.press("f8")
    await screen.sees("Session options")
    await screen.press("right", "right")
    await screen.sees("large-local")
    await screen.press("ctrl+s")
    await screen.sees_no("Session options")
    await service.reply(session.id, "Again")
    assert gateway.requests[-1].body["model"] == "large-local"


async def test_the_top_bar_shows_the_open_chats_account_and_its_limits(camera, service, project, club, gateway, screen):
    subscribe(service, club)
    service.clock.set(time.time())  # the CLI drops a limit that resets years from now
    gateway.script.append(reply_with_limits(service.clock.now()))
    await screen.until(lambda: project.id in screen.app.store.projects)
    await screen.press("ctrl+n")
    await screen.sees("What shall we work on?")
    await screen.until(lambda: screen.app.current_chat.session)
    await screen.click("API key …0000")
    await screen.sees("Account for this session")
    await screen.submit("club")
    await screen.submit("Hi")
    await screen.sees("Club · 5h 85% · week 30%")
    assert gateway.requests[0].headers["authorization"] == "Bearer made-up-token-of-the-club"
    await camera(screen, "top-bar", of="#payer")
    await screen.resize(50, 24)
    await screen.until(lambda: screen.text_of("#payer").strip() == "Club · 5h 85%")
    await screen.resize(40, 24)
    await screen.until(lambda: screen.text_of("#payer").strip() == "5h 85%")
    await screen.resize(120, 40)
    await screen.command("inbox")
    await screen.until(lambda: screen.text_of("#payer").strip() == "API key …0000")


async def test_a_narrow_top_bar_shortens_the_usual_payer_by_a_whole_word(service, open_screen):
    account = await service.call("account.add_key", name="Claude subscription", key=WORK_KEY, check=False)
    await service.call("account.set_default", account=account.id)
    screen = await open_screen(size=(50, 24))
    await screen.until(lambda: screen.text_of("#payer").strip() == "Subscription")
