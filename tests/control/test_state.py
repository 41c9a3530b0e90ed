import msgspec

from omniscio_tui.features.inbox import Notices
from omniscio_tui.features.sessions import Sessions
from omniscio_tui.features.state import State
from omniscio_tui.scripted.steps import say
from tests.conftest import API_KEY
from tests.support.control import api_client
from tests.support.helpers import ask, results, tool
from tests.support.search import chat
from tests.support.service import OUTSIDER


async def test_state_is_paged_with_totals_and_puts_what_needs_you_first(service, project):
    sessions = service.core.use(Sessions)
    for number in range(7):
        await sessions.create(project, title=f"Bed {number}", updated_at=100 + number)
    await sessions.create(project, title="Urgent", status="needs_you", reason="reply", unread=True, updated_at=1)
    await sessions.create(project, title="Old", hold="archived", status="archived")

    first = await service.call_as(OUTSIDER, "state", limit=5)
    last = await service.call_as(OUTSIDER, "state", limit=5, offset=first.next_offset)

    assert [each.title for each in first.sessions + last.sessions] == ["Urgent", *(f"Bed {6 - n}" for n in range(7))]
    assert last.next_offset is None
    assert (first.totals["sessions"], first.totals["needs_you"], first.totals["archived_sessions"]) == (8, 1, 1)


async def test_paging_the_inbox_skips_no_row_around_private_ones(service, project):
    for number in range(9):
        fields = {"status": "needs_you", "reason": "reply", "visibility": "private" if number > 6 else "listed"}
        await service.core.use(Sessions).create(project, title=str(number), updated_at=number, **fields)
    await service.core.use(Notices).post("News", counts=False)
    pages = [await service.call_as(OUTSIDER, "state", limit=3, offset=offset) for offset in (0, 3, 6)]
    assert [row.preview for page in pages for row in page.inbox] == [*"6543210", "News"]
    assert {(page.totals["inbox"], page.totals["needs_you"]) for page in pages} == {(8, 7)}


async def test_totals_follow_sessions_as_they_change(service, project):
    async def totals():
        counted = (await service.call("state")).totals
        return counted["sessions"], counted["archived_sessions"]

    sessions = service.core.use(Sessions)
    named, archived, deleted, erased = [await sessions.create(project, title=title) for title in ("", "a", "b", "c")]
    assert await totals() == (3, 0)
    await sessions.store.sessions.insert(erased, or_ignore=True)
    await sessions.update(named.id, title="Named at last")
    await sessions.update(archived.id, hold="archived")
    await sessions.update(deleted.id, deleted_at=1)
    await sessions.store.sessions.delete(erased.id)
    assert await totals() == (1, 1)
    await service.call("project.remove", id=project.id)
    assert await totals() == (0, 0)


async def test_state_leaves_out_what_is_private_hidden_or_secret(service, project):
    sessions, notices = service.core.use(Sessions), service.core.use(Notices)
    for visibility in ("private", "hidden"):
        await sessions.create(project, title="Hush", visibility=visibility, status="needs_you", reason="reply")
    await notices.post("Hush", private=True)
    await notices.post("A letter " * 30, "x" * 5000 + "Hush")

    state = await service.call_as(OUTSIDER, "state")

    text = msgspec.json.encode(state).decode()
    assert "Hush" not in text and API_KEY not in text
    assert (state.totals["sessions"], state.totals["inbox"]) == (0, 1)
    assert 90 < len(state.inbox[0].preview) <= 100
    assert "theme" in state.settings and "claude_path" not in state.settings


async def test_a_stored_secret_is_masked_in_what_agents_are_shown_of_a_chat(service, project, model, api):
    await service.call("secret.add", name="Shed", value=(secret := "open-sesame-" + "0123456789" * 3))
    model.script.append(say(f"Noted: {secret}"))
    session = await service.converse(project, f"Use {secret}")
    await chat(service, project, "Padlock " + "and so on " * 18 + secret, title="Cut inside the secret")
    for route in ("/state", "/session/list", "/inbox/list", f"/session/get?id={session.id}", "/sessions/search?q=use"):
        assert "Use [secret]" in (text := (await api.get(route)).text) and "sesame" not in text
    assert "open-" not in (await api.get("/sessions/search?q=padlock")).json()[0]["snippet"]
    model.script.append(tool("state"))
    await ask(service, "What needs me?")
    assert "Use [secret]" in (state := results(model)[0]) and "sesame" not in state


async def test_features_contribute_their_integrations(service):
    async def pigeons():
        return [{"id": "pigeons", "status": "connected"}]

    service.core.use(State).integrations.append(pigeons)
    assert {"id": "pigeons", "status": "connected"} in (await service.call_as(OUTSIDER, "state")).integrations


async def test_capabilities_are_found_from_plain_words(service):
    for words, wanted in {
        "start a new chat in my project": "session.new",
        "switch to the light theme": "settings.set",
        "change a keyboard shortcut": "keys.set",
        "what is in my inbox?": "inbox.list",
        'sending messages" OR (*': "session.send",
    }.items():
        found = await service.call_as(OUTSIDER, "capabilities.search", q=words, limit=3)
        assert wanted in [each.name for each in found], words


async def test_capabilities_are_only_those_that_the_caller_may_use(service):
    found = await service.call_as(OUTSIDER, "capabilities.search", limit=200)
    assert {each.name for each in found} == {
        each.name for each in service.core.registry.offered() if "outside" in each.agents
    }
    new = next(each for each in found if each.name == "session.new")
    assert new.input_schema["required"] == ["project", "prompt"]
    assert new.route == "POST /project/{id}/new"


async def test_a_feature_that_is_off_has_no_operations(service, monkeypatch):
    async def offered():
        async with api_client(service.home) as api:
            described = "/state" in (await api.get("/openapi.json")).json()["paths"]
            found = "state" in [each["name"] for each in (await api.get("/capabilities/search?q=state")).json()]
            return described, found, (await api.get("/state")).status_code

    monkeypatch.setattr(State, "part_of", "ask_page")
    await service.restart()
    assert await offered() == (False, False, 403)
    await service.call("settings.set", values={"ask_about_this_page_enabled": True})
    assert await offered() == (True, True, 200)
