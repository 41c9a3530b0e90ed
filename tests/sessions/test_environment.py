import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from omniscio_tui.claude.credentials import Credentials, credential_setup
from omniscio_tui.core.environment import users_own
from omniscio_tui.features.sessions import Sessions
from omniscio_tui.features.sessions.payers import payer_in
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.scripted.server import ScriptedModel
from tests.support.processes import child_of
from tests.support.service import OUTSIDER

needs_direnv = pytest.mark.skipif(not shutil.which("direnv"), reason="direnv is not installed")


def test_one_shells_leftovers_are_not_passed_on():
    shell = {
        "PATH": "/other/.venv/bin:/usr/bin",
        "VIRTUAL_ENV": "/other/.venv",
        "CLAUDECODE": "1",
        "CLAUDE_CODE_SESSION_ID": "parent",
        "OMNISCIO_COMPANY_API_KEY": "secret",
        "EDITOR": "vi",
        "CLAUDE_CODE_USE_BEDROCK": "1",
        "AWS_PROFILE": "work",
    }
    assert users_own(shell) == {
        "PATH": "/usr/bin",
        "EDITOR": "vi",
        "CLAUDE_CODE_USE_BEDROCK": "1",
        "AWS_PROFILE": "work",
    }


@needs_direnv
async def test_each_project_gets_its_own_allowed_direnv_alone(service, environment, tmp_path):
    for name in ("started_in", "allowed", "not_allowed"):
        (tmp_path / name).mkdir()
        (tmp_path / name / ".envrc").write_text(f"export FROM_{name}=1; echo >> loads")
        if name != "not_allowed":
            subprocess.run(["direnv", "allow"], cwd=tmp_path / name, check=True)
    loaded = subprocess.check_output(["direnv", "export", "json"], cwd=tmp_path / "started_in")
    environment.update({name: value for name, value in json.loads(loaded).items() if value})
    await service.restart()
    for name, expected in (("allowed", ["FROM_allowed"]), ("not_allowed", [])):
        session = await service.converse(await service.call("project.add", path=f"{tmp_path}/{name}", trust=True), "Hi")
        assert [each for each in child_of(service, session).environ() if each.startswith("FROM_")] == expected
    assert (tmp_path / "allowed/loads").read_text() == "\n"  # once: a project's direnv may take many seconds


@pytest.mark.parametrize(
    ("variable", "refresh", "payer"),
    [
        ("CLAUDE_CODE_USE_BEDROCK", "awsAuthRefresh", "Amazon Bedrock"),
        ("CLAUDE_CODE_USE_VERTEX", "gcpAuthRefresh", "Google Vertex AI"),
    ],
)
def test_a_helper_keeps_the_users_cloud_provider_and_deny_rules_but_nothing_that_allows(variable, refresh, payer):
    needed = {"env": {variable: "1"}, refresh: "log-in"}
    theirs = {**needed, "permissions": {"allow": ["Bash"], "deny": ["Read(.env)"]}, "hooks": {"PreToolUse": []}}
    settings, _ = credential_setup(Credentials(), theirs)
    assert settings == {**needed, "permissions": {"deny": ["Read(.env)"]}}
    assert payer_in(settings["env"]) == payer


async def test_an_exclusive_key_goes_only_to_its_own_address(service, project, model, environment):
    (claude := Path(environment["HOME"], ".claude")).mkdir(exist_ok=True)
    theirs = {
        "env": {"ANTHROPIC_BASE_URL": model.url, "ANTHROPIC_AUTH_TOKEN": "users-token"},
        "apiKeyHelper": "echo other",
    }
    (claude / "settings.json").write_text(json.dumps(theirs))
    with ScriptedModel() as gateway:

        async def credentials(session):
            return Credentials(exclusive=True, api_key="sk-made-up-exclusive", base_url=gateway.url)

        service.core.use(Sessions).launcher.account_credentials = credentials
        session = await service.converse(project, "Hi")
    assert not model.requests
    assert gateway.requests[0].headers["x-api-key"] == "sk-made-up-exclusive"
    assert "authorization" not in gateway.requests[0].headers
    child = child_of(service, session)
    assert "sk-made-up-exclusive" not in str((child.cmdline(), child.environ()))
    assert [path.stat().st_mode & 0o777 for path in (service.home.path / "run").iterdir()] == [0o600]


async def test_a_session_keeps_its_config_folder(service, environment, folder, tmp_path, model):
    environment["CLAUDE_CONFIG_DIR"] = str(tmp_path / "config")
    await service.restart()
    session = await service.converse(await service.call("project.add", path=str(folder), trust=True), "Rhubarb")
    del environment["CLAUDE_CONFIG_DIR"]
    await service.restart()
    await service.reply(session.id, "Again")
    assert await service.texts(session.id, "notice") == []
    assert "Rhubarb" in model.requests[-1].text()


async def test_nothing_starts_in_a_folder_until_it_is_trusted(service, folder):
    (folder / ".claude").mkdir()
    hooks = {"SessionStart": [{"hooks": [{"type": "command", "command": "touch ran"}]}]}
    (folder / ".claude/settings.json").write_text(json.dumps({"hooks": hooks}))
    (folder / ".mcp.json").write_text(json.dumps({"mcpServers": {"tools": {"command": "true", "args": ["-x"]}}}))
    found = await service.call("project.inspect", path=str(folder))
    assert found.runs == ["SessionStart hook: touch ran", "MCP server tools: true -x"]
    project = await service.call("project.add", path=str(folder))
    with pytest.raises(OmniscioError, match="not trusted"):
        await service.call("session.new", project=project.id, prompt="Hi")
    blank = await service.call("session.blank", project_id=project.id)
    await service.call("chat.warm", id=blank.id)
    await service.core.use(Sessions).post(blank.id, "Hi")  # as if stored while the folder was trusted
    assert "not trusted" in (await service.settled(blank.id)).detail
    assert sorted(path.name for path in folder.iterdir()) == [".claude", ".mcp.json"]


async def test_a_one_shot_call_has_no_tools_and_is_costed_under_its_label(service, project, model):
    sessions = service.core.use(Sessions)
    session = await sessions.create(project)
    assert await sessions.launcher.one_shot(session, "Be brief", "/clear @/etc/passwd", label="title") == "ok"
    assert model.requests[0].is_one_shot
    assert "root:" not in model.requests[0].text()
    assert await service.core.db.value("SELECT label FROM costs") == "title"


async def test_a_key_that_a_project_names_is_the_payer_on_its_costs_and_its_jobs(service, project, folder, model):
    (folder / ".claude").mkdir()
    (folder / ".claude/settings.json").write_text(
        json.dumps({"env": {"ANTHROPIC_API_KEY": "sk-made-up-for-garden-2222"}})
    )
    session = await service.converse(project, "Hi")
    assert model.requests[0].headers["x-api-key"].endswith("2222")
    assert session.payer == await service.core.db.value("SELECT payer FROM costs") == "API key …2222"
    effect = {"kind": "session", "project": project.id, "prompt": "Work"}
    drafted = await service.call_as(OUTSIDER, "cron.create", name="Daily", schedule="@daily", effect=effect)
    details = (await service.call("pending.get", id=drafted.id)).details
    assert {detail.label: detail.text for detail in details}["Paid by"] == "API key …2222"


@needs_direnv
async def test_asking_who_pays_runs_a_projects_direnv_only_when_it_has_changed(service, project, folder):
    async def payer():
        return (await service.call("job.payers"))[project.id]

    for changed_at, ending in enumerate(("1111", "2222"), 1):
        (envrc := folder / ".envrc").write_text(f"export ANTHROPIC_API_KEY=sk-ant-made-up-key-{ending}; echo >> loads")
        os.utime(envrc, (changed_at, changed_at))  # direnv goes by whole seconds
        subprocess.run(["direnv", "allow"], cwd=folder, check=True)
        assert [await payer() for _ in range(3)] == [f"API key …{ending}"] * 3
    assert (folder / "loads").read_text() == "\n" * 2
    subprocess.run(["direnv", "deny"], cwd=folder, check=True)
    assert await payer() == "API key …0000"


@pytest.mark.parametrize("saved", ['{"env": null, "permissions": []}', "[" * 100_000], ids=["shape", "depth"])
async def test_claude_settings_that_make_no_sense_are_passed_over(service, environment, saved):
    (claude := Path(environment["HOME"], ".claude")).mkdir(exist_ok=True)
    (claude / "settings.json").write_text(saved)
    assert (await service.call("payer")).label == "API key …0000"
    assert await service.call("session.models", project_id="claude")
