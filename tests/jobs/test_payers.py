from omniscio_tui.features.sessions import payers


async def test_a_form_asks_the_cli_about_the_sign_in_once_for_all_projects(environment, monkeypatch, service, tmp_path):
    del environment["ANTHROPIC_API_KEY"]
    await service.restart()
    for number in range(8):
        (folder := tmp_path / f"bed-{number}").mkdir()
        await service.call("project.add", path=str(folder), trust=True)
    asked, ask_cli = [], payers.ask_cli
    monkeypatch.setattr(payers, "ask_cli", lambda *arguments: asked.append(arguments) or ask_cli(*arguments))
    assert set((await service.call("job.payers")).values()) == {"Not signed in"}
    assert len(asked) < 4
