from omniscio_tui.features.search import Embedder, embedder
from tests.support.search import chat, found


async def test_without_fastembed_keywords_answer_and_nothing_is_fetched(environment, monkeypatch, service, project):
    monkeypatch.setattr(embedder, "find_spec", lambda name: None)
    environment.update(OMNISCIO_SEARCH_BY_MEANING="1", HF_HUB_OFFLINE="1")
    await service.restart()
    id = await chat(service, project, "Sow the leeks")
    assert await found(service, "leeks") == [id]
    assert "needs the package fastembed" in (await service.call("search.status")).note
    assert service.core.use(Embedder).process is None
