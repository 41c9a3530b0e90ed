"""The helpers' instructions name only tools, operations, keys and files that each of them really has."""

import re

from omniscio_tui.features.sessions import Sessions
from omniscio_tui.model.catalog import ACTIONS
from omniscio_tui.model.home import shipped

READ_BY = {
    "ask": ("ask-omniscio.md", "instructions-mission.md"),
    "chief": ("chief-of-staff.md", "chief-knowledge/overview.md", "chief-knowledge/playbook.md"),
    "page": ("ask-about-this-page.md",),
}


async def test_each_persona_names_only_what_its_helper_has(service):
    personas, profiles = shipped("personas"), service.core.use(Sessions).launcher.profiles
    assert {str(page.relative_to(personas)) for page in personas.rglob("*.md")} == set(sum(READ_BY.values(), ()))
    keys = {key for action in ACTIONS.values() for key in action.keys}
    for helper, pages in READ_BY.items():
        real = {each.name for each in service.core.registry if helper in each.agents}
        real |= {name.replace(".", "_") for name in profiles[helper].operations} | keys
        text = "".join((personas / page).read_text(encoding="utf-8") for page in pages)
        named = set(re.findall(r"`([a-z]+(?:[._+][a-z]+)+|f\d+)`", text))
        assert named and named - real == set(), helper
        for folder, page in re.findall(r"`([\w-]+)/([\w-]+\.md)`", text):
            assert ((shipped(folder) if folder == "library" else personas / folder) / page).is_file()
