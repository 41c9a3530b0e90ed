from omniscio_tui.scripted.steps import call


async def test_an_aside_is_denied_the_databases_log_of_writes(service, project, model):
    aside = await service.call("aside.open", parent_id=(await service.converse(project, "Hello")).id)
    model.script.append(call("Grep", pattern="Hello", path=f"{service.home.database}-wal"))
    assert (await service.reply(aside.id, "Look")).reason == "reply"
    assert "denied" in model.requests[-1].tool_results()[-1]["content"]
