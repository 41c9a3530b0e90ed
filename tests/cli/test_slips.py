"""Commands as people really type them."""

import asyncio
import json

from tests.support.ssh import machine  # noqa: F401


def test_a_deleted_working_folder_and_a_leading_dash_are_explained(omniscio, folder, monkeypatch):
    assert "put -- before it" in omniscio.run("send", "any", "- buy twine").stderr
    monkeypatch.chdir(folder)
    folder.rmdir()
    assert "has been deleted" in omniscio.run("project", "add", ".").stderr


async def test_a_remote_project_is_found_by_the_words_that_added_it(omniscio, machine):  # noqa: F811
    def as_a_user():
        omniscio("project", "add", "shed:~/app")
        assert "No project is on shde" in omniscio.run("host", "cap", "shde", 2).stderr
        omniscio("project", "remove", "shed:~/app")
        assert omniscio.json("host", "list") == []
        omniscio("stop")

    (machine.home / "app").mkdir()
    await asyncio.to_thread(as_a_user)


def test_the_list_of_recipes_says_which_are_off(omniscio):
    omniscio("recipe", "import", "-", input=json.dumps({"name": "Soup", "steps": [{"prompt": "Stir"}]}))
    omniscio("recipe", "off", "Soup")
    assert "Soup  off" in omniscio("recipe", "list")
    assert "nested too deeply" in omniscio.run("recipe", "import", "-", input="[" * 100_000).stderr


def test_a_misspelt_page_lists_the_pages(omniscio):
    assert ", settings, " in omniscio.run("open", "setings").stderr
    assert "needs a terminal" in omniscio.run("open", "settings").stderr
