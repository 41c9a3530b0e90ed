import tomllib
from pathlib import Path

import msgspec
import pytest
from msgspec.structs import replace

from omniscio_tui.model.catalog import ACTIONS, FEATURES, SETTINGS_ROWS
from omniscio_tui.model.catalog.kinds import FeatureInfo
from tests.support.control import fails
from tests.support.service import OUTSIDER

SECRET = "sk-made-up-company-key-123456789"
HANDWRITTEN = """\
# Zoë's settings
theme = "light"  # easier in the sun

[keybindings]
"app.quit" = ["ctrl+b"]  # like my editor
"""


async def described(service):
    return {each.name: each for each in await service.call("settings.describe")}


async def test_each_setting_is_deliberately_on_or_off_the_whitelist(service):
    decided = tomllib.loads(Path(__file__).with_name("whitelist.toml").read_text())
    traits = service.core.settings.traits
    actual = {
        name: "propose" if has.proposable else "read" if has.in_state else "hidden" for name, has in traits.items()
    }
    assert actual == decided, "Decide what agents may do with each new setting, and record it in whitelist.toml"
    assert [name for name, has in traits.items() if has.secret and (has.in_state or has.proposable)] == []
    readable = {name for name, access in decided.items() if access != "hidden"}
    assert (await service.call_as(OUTSIDER, "state")).settings.keys() == readable
    assert (await service.call_as(OUTSIDER, "settings.get")).keys() == readable
    listed = await service.call_as(OUTSIDER, "settings.describe")
    assert {each.name for each in listed if each.value is not None} <= readable


async def test_an_agent_can_propose_only_the_settings_marked_for_it(service, clock):
    for name, setting in (await described(service)).items():
        clock.advance(10)
        if not setting.proposable:
            with fails("refused", name):
                await service.call_as(OUTSIDER, "settings.set", values={"theme": "light", name: setting.default})
    assert await service.call("pending.list") == []


@pytest.mark.parametrize("saved", [HANDWRITTEN, "\ufeff" + HANDWRITTEN.replace("\n", "\r\n")])
async def test_saving_keeps_comments_and_hand_edits(service, saved):
    service.home.settings.write_bytes(saved.encode())
    await service.call("settings.set", values={"theme": "nord", "max_running_sessions": "3"})
    await service.call("keys.set", action="go.inbox", keys=["f12"])
    text = service.home.settings.read_text()
    assert all(comment in text for comment in ("# Zoë's settings", "# easier in the sun", "# like my editor"))
    keys = {"app.quit": ["ctrl+b"], "go.inbox": ["f12"]}
    assert tomllib.loads(text) == {"theme": "nord", "max_running_sessions": 3, "keybindings": keys}


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('theme = "light"\nmax_running_sessions = \n', "line 2"),
        ('thene = "light"', "Did you mean theme?"),
        ('theme = "plaid"', "theme"),
        ('telemetry_endpoint = "localhost:4318"', "starts with https://"),
        ("max_running_sessions = 0", "max_running_sessions"),
        ("max_running_sessions = true", "max_running_sessions"),
        ('[keybindings]\n"app.quit" = ["ctrl+banana"]', "ctrl+banana"),
        ('[keybindings]\n"app.quitt" = ["f12"]', "Did you mean app.quit?"),
        ('[keybindings]\napp.quit = ["f12"]', "in quotes"),
    ],
)
async def test_a_file_with_a_mistake_is_reported_and_never_overwritten(service, text, named):
    await service.call("settings.set", values={"theme": "nord"})
    service.home.settings.write_text(text)
    assert named in await service.call("settings.reload")
    with fails("invalid", "settings.toml"):
        await service.call("settings.set", values={"theme": "dark"})
    assert (await service.call("settings.get"))["theme"] == "nord"
    await service.restart()
    assert service.home.settings.read_text() == text


async def test_the_environment_decides_over_the_file(service, environment):
    environment["OMNISCIO_THEME"] = "nord"
    await service.restart()
    theme = (await described(service))["theme"]
    assert (theme.value, theme.fixed_by) == ("nord", "OMNISCIO_THEME")
    with fails("conflict", "OMNISCIO_THEME"):
        await service.call("settings.set", values={"theme": "light"})


async def test_a_secret_is_stored_apart_never_given_out_and_can_be_removed(service):
    await service.call("settings.set", values={"company_api_key": f"{SECRET}\n"})
    answers = [await service.call(name) for name in ("settings.get", "settings.describe", "state")]
    assert SECRET not in msgspec.json.encode([answers, service.events]).decode() + service.home.settings.read_text()
    assert service.core.secrets.get("company_api_key") == SECRET
    assert service.home.secrets.stat().st_mode & 0o777 == 0o600
    await service.call("settings.set", values={"company_api_key": None})
    assert (await described(service))["company_api_key"].value is False
    assert SECRET not in service.home.secrets.read_text()


def test_the_command_reads_text_as_the_settings_type_and_keeps_secrets_off_the_command_line(omniscio):
    omniscio("settings", "set", "require_approval_for_ai_session_spawn", "off")
    omniscio("settings", "set", "keybindings", '{"app.quit": ["Ctrl+B"]}')
    omniscio("settings", "set", "company_api_key", input=f"{SECRET}\r\n")
    assert omniscio("settings", "get", "require_approval_for_ai_session_spawn") == "false"
    values = {row["id"]: row["value"] for row in omniscio.json("settings", "list")}
    assert (values["keybindings"], values["company_api_key"]) == ({"app.quit": ["ctrl+b"]}, "(set)")
    typed = omniscio.run("settings", "set", "company_api_key", SECRET)
    assert (typed.returncode, "history" in typed.stderr, SECRET in typed.stdout + typed.stderr) == (0, True, False)
    for arguments, words in [
        (("set", "max_running_sessions", "-1"), "greater than or equal to 1"),
        (("get", "thene"), "Did you mean theme?"),
    ]:
        done = omniscio.run("settings", *arguments)
        assert (done.returncode, done.stderr.count("\n"), words in done.stderr) == (1, 1, True), done.stderr
        assert SECRET not in done.stderr


async def test_the_catalog_and_the_settings_agree(service):
    settings = await described(service)
    in_the_lab = [feature for feature in FEATURES.values() if feature.status == "lab"]
    assert {feature.setting for feature in in_the_lab} == {name for name in settings if settings[name].page == "Lab"}
    assert all(feature.switch and settings[feature.setting].default is False for feature in in_the_lab)
    assert {feature.setting for feature in FEATURES.values()} <= {"", *settings}
    assert all(row.action in ACTIONS and row.after in ("", *settings) for row in SETTINGS_ROWS)


async def test_a_lab_feature_is_revealed_by_its_toggle_its_switch_or_shipping(service, environment, monkeypatch):
    toggle = "require_approval_for_ai_session_spawn"  # any switch will do
    bees = FeatureInfo("bees", "Bees", "Keep bees.", "Relax", "bees.md", "lab", toggle, "AMC_SHOW_BEES")
    monkeypatch.setitem(FEATURES, "bees", bees)
    assert service.core.is_on("bees")
    await service.call("settings.set", values={toggle: False})
    assert not service.core.is_on("bees")
    environment["AMC_SHOW_BEES"] = "1"
    assert service.core.is_on("bees")
    del environment["AMC_SHOW_BEES"]
    monkeypatch.setitem(FEATURES, "bees", replace(bees, status="shipped"))
    assert service.core.is_on("bees") and (await described(service))[toggle].page == ""


async def test_a_secret_that_holds_another_is_hidden_whole(service):
    service.core.secrets.set("short", "tomato")
    service.core.secrets.set("long", "tomato-and-basil")
    assert service.core.secrets.redact("It is tomato-and-basil.") == "It is [secret]."
