async def test_a_folder_named_like_a_built_in_project_does_not_hide_it(service, tmp_path):
    for name in ("claude", "ask"):
        (tmp_path / name).mkdir()
        await service.call("project.add", path=str(tmp_path / name), trust=True)
    assert (await service.call("session.blank", project_id="claude")).project_id == "claude"
    assert (await service.call("session.new", project="ask", prompt="Hello")).project_id == "ask"
