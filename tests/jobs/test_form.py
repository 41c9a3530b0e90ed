async def test_a_jobs_form_starts_on_the_project_at_hand(service, project, folder, tmp_path, open_screen, monkeypatch):
    for name in ("apiary", "shed"):
        (tmp_path / name).mkdir()
        await service.call("project.add", path=str(tmp_path / name), trust=True)
    screen = await open_screen("cron")
    await screen.sees("n New")
    for started_in, usual in ((folder, "garden"), (tmp_path, "shed")):
        monkeypatch.chdir(started_in)
        await screen.press("n", "enter")
        await screen.sees(f"‹ {usual} ›")
        await screen.press("escape")
