import json
import sys

import msgspec
import pytest

from omniscio_tui.features.accounts.checks import checked_address
from omniscio_tui.model.errors import OmniscioError
from tests.accounts.conftest import WORK_KEY
from tests.support.control import fails
from tests.support.service import OUTSIDER


async def test_a_key_is_checked_and_its_models_listed_outside_the_service(service, lister, environment):
    environment.update(ANTHROPIC_CUSTOM_HEADERS="x-own: yes", ANTHROPIC_AUTH_TOKEN="own-token")
    await service.restart()
    with fails("refused", "does not accept that key"):
        await service.call("account.add_key", name="Local", key="sk-made-up-wrong", base_url=lister.url)
    assert not service.core.secrets.names()
    account = await service.call("account.add_key", name="Local", key=f" {WORK_KEY}\r\n", base_url=f"{lister.url}/v1/")
    assert (account.base_url, account.models, account.model) == (
        lister.url,
        ("small-local", "large-local"),
        "small-local",
    )
    assert "own" not in str(
        [(name, value) for name, value in lister.heard[-1].items() if "stainless" not in name.lower()]
    )
    assert "anthropic" not in sys.modules


async def test_a_check_follows_no_redirect(service, lister, gateway):
    lister.moved_to = f"{gateway.url}/v1/models"
    with fails("unavailable", "it answered 302"):
        await service.call("account.add_key", name="Moved", key=WORK_KEY, base_url=lister.url)
    assert not gateway.other_requests


@pytest.mark.parametrize(
    "address",
    ["gateway", "ftp://a", "http://example.com", "https://me:pw@a.com", "https://a.com?x", "https://a:x", "https://["],
)
def test_an_unsound_address_is_refused(address):
    with pytest.raises(OmniscioError):
        checked_address(address)


async def test_bad_input_changes_nothing(service, work):
    for words, given in (
        ("already an account", {"name": "work", "key": "k"}),
        ("a name", {"name": " ", "key": "k"}),
        ("key is needed", {"name": "Other", "key": ""}),
        ("one word", {"name": "Other", "key": "two\nlines"}),
    ):
        with pytest.raises(OmniscioError, match=words):
            await service.call("account.add_key", check=False, **given)
    with fails("refused", "cannot be removed"):
        await service.call("account.remove", account="Claude Code")
    assert [each.name for each in await service.call("account.list")] == ["Claude Code", "Work"]


async def test_agents_see_names_and_nothing_of_a_key(service, work, club, gateway):
    state = await service.call_as(OUTSIDER, "state")
    assert [each["name"] for each in state.accounts] == ["Claude Code", "Work", "Club"]
    said = msgspec.json.encode(state.accounts).decode()
    assert f"…{WORK_KEY[-4:]}" not in said
    assert gateway.url not in said
    with pytest.raises(OmniscioError):
        await service.call_as(OUTSIDER, "account.set_default", account="Work")


async def test_signing_in_goes_to_the_accounts_own_folder(service):
    account = await service.call("account.add_sign_in", name="Club")
    folder = service.home.path / "accounts" / account.id
    command = await service.call("sign_in.command", account="Club")
    assert (command.argv[-2:], command.env) == (["auth", "login"], {"CLAUDE_CONFIG_DIR": str(folder)})
    assert folder.stat().st_mode & 0o777 == 0o700
    assert (await service.call("account.list"))[1].status == "Not signed in"
    await service.call("account.remove", account="Club")
    assert not folder.exists()


def test_the_command(omniscio, folder, gateway):
    omniscio("account", "add-key", "Work", "--base-url", gateway.url, input=f"{WORK_KEY}\n")  # it lists no models
    assert "No key was given" in omniscio.run("account", "set-key", "Work", input="\n").stderr
    omniscio("project", "add", folder)
    omniscio("account", "use", "work", folder)
    omniscio("session", "wait", omniscio("session", "new", folder, "Hi"))
    assert gateway.requests[0].headers["x-api-key"] == WORK_KEY
    assert omniscio.json("session", "new", folder, "Hi", "--account", "Claude Code")["account"] == ""
    listed = omniscio.json("account", "list")
    assert (listed[1]["status"], listed[1]["projects"]) == ("API key …1111", ["garden"])
    assert WORK_KEY not in json.dumps(listed) + omniscio.home.log.read_text()
