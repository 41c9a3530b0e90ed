import json
import os
import socket
import subprocess
import sys
from unittest.mock import AsyncMock

import psutil
import pytest

from omniscio_tui.client import skill
from omniscio_tui.core.pending import MOST_PENDING, MOST_PENDING_PAID
from omniscio_tui.core.routes import route_of
from omniscio_tui.scripted.steps import Hold, call, say
from omniscio_tui.service.control import ControlApi
from omniscio_tui.service.control.openapi import BODY_LIMIT
from tests.support.control import api_client

LIGHT = {"theme": "light"}


async def test_a_change_answers_202_and_waits_in_the_inbox(service, api):
    drafted = await api.patch("/settings", json=LIGHT)
    id = drafted.json()["id"]
    assert (drafted.status_code, drafted.json()) == (202, {"status": "pending", "id": id})
    state = (await api.get("/state")).json()
    assert (state["settings"]["theme"], [row["id"] for row in state["inbox"]]) == ("dark", [id])

    await service.call("inbox.answer", id=id, allow=True)

    assert (await api.get(f"/pending/{id}")).json()["status"] == "done"
    assert (await api.get("/state")).json()["settings"]["theme"] == "light"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Authorization": ""}, 401),
        ({"Authorization": "Bearer wrong"}, 401),
        ({"Authorization": "Bearer clé".encode()}, 401),
        ({"Origin": "https://example.com"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "example.com"}, 403),
        ({"Host": "localhost:1.example.com"}, 403),
        ({"Host": "127.0.0.1.example.com:19519"}, 403),
        ({"Content-Type": "text/plain"}, 415),
    ],
)
async def test_a_web_page_cannot_drive_the_api(service, api, headers, status):
    answer = await api.patch("/settings", json=LIGHT, headers=headers)
    assert answer.status_code == status
    assert not [name for name in answer.headers if name.startswith("access-control")]
    assert await service.call("pending.list") == []


async def test_a_token_holder_cannot_approve_its_own_request(service, api):
    id = (await api.patch("/settings", json=LIGHT)).json()["id"]
    assert (await api.post("/pending/approve", json={"id": id})).status_code == 403
    assert (await api.post("/inbox/answer", json={"id": id, "allow": True})).status_code == 403
    assert (await service.call("pending.get", id=id)).status == "pending"


async def test_it_listens_on_loopback_only_and_the_token_is_private(service):
    port = service.core.use(ControlApi).port
    assert [each.laddr.ip for each in psutil.Process().net_connections() if each.laddr.port == port] == ["127.0.0.1"]
    token = service.home.token.read_text()
    service.home.token.chmod(0o644)
    await service.restart()
    assert (service.home.token.read_text(), service.home.token.stat().st_mode & 0o777) == (token, 0o600)


async def test_rotating_the_token_locks_the_old_one_out(service, api):
    assert (await api.get("/state")).status_code == 200
    await service.call("control.rotate_token")
    assert (await api.get("/state")).status_code == 401
    async with api_client(service.home) as fresh:
        assert (await fresh.get("/state")).status_code == 200


async def test_the_chosen_port_is_used_unless_it_is_taken(service):
    with socket.create_server(("127.0.0.1", 0)) as other:
        chosen = other.getsockname()[1]
        await service.call("settings.set", values={"control_port": chosen})
        await service.restart()
        assert service.core.use(ControlApi).port != chosen
        async with api_client(service.home) as api:
            assert (await api.get("/state")).status_code == 200
    await service.restart()
    assert json.loads(service.home.service_info.read_text())["port"] == chosen


async def test_bad_input_is_named(api, project):
    new, as_json = f"/project/{project.id}/new", {"Content-Type": "application/json"}
    for answer, status, words in [
        (await api.post(new, json={}), 400, "prompt"),
        (await api.post(new, json={"prompt": 5}), 400, "prompt"),
        (await api.post(new, json={"prompt": "Hi", "promt": "Hi"}), 400, "promt"),
        (await api.post(new, json=["Hi"]), 400, "JSON object"),
        (await api.post(new, content=b"{\xff", headers=as_json), 400, "JSON object"),
        (await api.post(new, content=b'{"a":' + b"[" * 200_000, headers=as_json), 400, "JSON object"),
        (await api.post("/project/nowhere/new", json={"prompt": "Hi"}), 404, "nowhere"),
        (await api.get("/state?limit=many"), 400, "limit"),
        (await api.patch("/settings", json={"theme": "plaid"}), 400, "theme"),
        (await api.patch("/settings", json={"max_running_sessions": True}), 400, "max_running_sessions"),
        (await api.patch("/settings", json={"thene": "light"}), 400, "Did you mean theme?"),
        (await api.patch("/settings", json=LIGHT | {"claude_path": "/bin/sh"}), 403, "claude_path"),
        (await api.get("/nothing"), 404, "/capabilities/search"),
        (await api.delete("/state"), 405, "Not Allowed"),
    ]:
        assert (answer.status_code, words in answer.json()["error"]) == (status, True), answer.text


async def test_a_body_over_the_limit_is_refused_whether_or_not_it_gives_its_length(api):
    async def endless():
        for _ in range(3):
            yield b" " * (BODY_LIMIT // 2)

    assert (await api.patch("/settings", json={"theme": "x" * BODY_LIMIT})).status_code == 413
    assert (await api.patch("/settings", content=endless())).status_code == 413


async def test_reads_and_changes_have_separate_limits_and_the_owner_has_none(service, api, clock):
    for number in range(60):
        assert (await api.get("/inbox/count", headers={"Omniscio-Session": str(number)})).status_code == 200
    limited = await api.get("/state")
    assert (limited.status_code, 0 < int(limited.headers["Retry-After"]) <= 60) == (429, True)
    assert [(await api.patch("/settings", json=LIGHT)).status_code for _ in range(31)] == [202] * 30 + [429]
    assert {await service.call("inbox.count") for _ in range(70)} == {30}
    clock.advance(61)
    assert (await api.get("/state")).status_code == 200


async def test_outstanding_actions_and_session_starts_are_capped(api, project, clock):
    starts = [await api.post(f"/project/{project.id}/new", json={"prompt": "Go"}) for _ in range(MOST_PENDING_PAID + 1)]
    assert [each.status_code for each in starts] == [202] * MOST_PENDING_PAID + [429]
    for _ in range(MOST_PENDING - MOST_PENDING_PAID):
        clock.advance(10)
        assert (await api.patch("/settings", json=LIGHT)).status_code == 202
    assert "already wait" in (await api.patch("/settings", json=LIGHT)).json()["error"]


async def test_session_starts_are_capped_when_they_need_no_approval(service, api, project, model):
    model.default = say("x" * 64, hold=(hold := Hold()))
    await service.call(
        "settings.set", values={"require_approval_for_ai_session_spawn": False, "max_running_sessions": 1}
    )
    starts = [await api.post(f"/project/{project.id}/new", json={"prompt": "Go"}) for _ in range(MOST_PENDING_PAID + 1)]
    hold.set()
    assert [each.status_code for each in starts] == [200] * MOST_PENDING_PAID + [429]


async def test_every_open_operation_has_a_route_of_its_own_in_the_description(service, api):
    described = (await api.get("/openapi.json")).json()["paths"]
    served = {
        (method.upper(), path): each["operationId"] for path in described for method, each in described[path].items()
    }
    opened = [each for each in service.core.registry if "outside" in each.agents]
    assert served == {tuple(route_of(each)): each.name for each in opened} and len(served) == len(opened)
    settings = described["/settings"]["patch"]["requestBody"]["content"]["application/json"]["schema"]["properties"]
    assert "light" in settings["theme"]["enum"] and "claude_path" not in settings


async def test_the_server_runs_without_the_loop_that_would_wake_an_idle_service(api, monkeypatch):
    ticks = AsyncMock(return_value=False)
    monkeypatch.setattr("uvicorn.Server.on_tick", ticks)
    assert (await api.get("/state")).status_code == 200
    ticks.assert_not_called()


def test_starting_the_service_loads_no_web_server():
    code = "import sys, omniscio_tui.service.assembly as a; a.feature_classes(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "omniscio_tui.service.control.door" in loaded and not {"uvicorn", "starlette"} & set(loaded)


def test_the_skill_installs_where_claude_code_looks_and_reaches_the_api(omniscio, tmp_path):
    config = tmp_path / "Zoë's claude"
    omniscio("skill", "install", env={"CLAUDE_CONFIG_DIR": str(config)})
    folder = config / "skills" / "omniscio-control"

    def ask(*arguments, input=""):
        env = {"PATH": os.environ["PATH"]}
        return subprocess.run(
            ["sh", folder / "api.sh", *arguments], env=env, input=input, capture_output=True, text=True
        )

    assert "not running" in ask("GET", "/state").stderr
    omniscio("token", "rotate")
    assert ask("GET", "/capabilities/search?q=thème or theme").stdout.endswith("HTTP 200\n")
    assert ask("PATCH", "/settings", "-", input=json.dumps(LIGHT)).stdout.endswith("HTTP 202\n")
    assert [row["title"] for row in omniscio.json("inbox")] == ["Change settings: Theme"]
    assert not [file for file in folder.iterdir() if omniscio.home.token.read_text() in file.read_text()]


async def test_a_session_with_the_skill_is_named_on_the_card_and_told_the_outcome(service, project, model):
    script = skill.install(service.home) / "api.sh"
    model.script.append(call("Bash", command=f"sh {script} PATCH /settings '{json.dumps(LIGHT)}'"))
    session = await service.converse(project, "Brighten it")
    assert "omniscio-control" in model.requests[0].text()
    await service.call("request.answer", id=(await service.request(session.id)).id, allow=True)
    await service.session_where(session.id, reason="reply")
    [action] = await service.call("pending.list")
    assert (action.asker, action.session_id) == ("An agent in “Brighten it”", session.id)
    asked = len(model.requests)

    await service.call("pending.approve", id=action.id)

    assert await service.texts(session.id, "notice") == ["Approved and done: Change settings: Theme."]
    assert ((await service.settled(session.id)).reason, len(model.requests)) == ("reply", asked)
    await service.reply(session.id, "Thanks")
    assert f"{action.id}: Approved and done" in model.requests[-1].prompt()
    await service.reply(session.id, "Again")
    assert action.id not in model.requests[-1].prompt()
