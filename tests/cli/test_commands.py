from omniscio_tui.scripted.steps import call, say


def test_a_session_from_start_to_approved_edit(omniscio, model, folder):
    model.script.extend([call("Write", file_path=str(folder / "a.txt"), content="one\n"), say("Written.")])
    project = omniscio.json("project", "add", folder, "--trust")
    assert project in omniscio.json("project", "list")
    id = omniscio("session", "new", folder, "Write a file")
    assert omniscio("session", "wait", id) == "needs_you (permission): Write a.txt"
    [row] = omniscio.json("inbox")
    omniscio("approve", row["id"])
    assert omniscio.json("session", "wait", id)["reason"] == "reply"
    assert (folder / "a.txt").read_text() == "one\n"
    assert omniscio("stop") == "Stopped."
    shown = omniscio.json("session", "show", id)
    assert [message["text"] for message in shown["messages"]] == ["Write a file", "a.txt", "Written."]
    assert shown["cost_usd"] > 0
    assert "Write a file" in omniscio("session", "list")


def test_failures_are_one_clear_line(omniscio, folder):
    for arguments, words in [
        (("session", "new", folder, "Hi"), "is not a project yet"),
        (("project", "add", folder / "missing"), "does not exist"),
        (("session", "show", "nope"), "no session with the id 'nope'"),
        (("approve", "req-nope"), "no request"),
        (("call", "session.lst"), "Did you mean session.list?"),
        (("call", "session.get", "{"), "one JSON object"),
        (("call", "session.get", '{"id": 1}'), "“id” must be text."),
        (("session", "rename", "any", "x" * 201), "“title” may have up to 200 characters."),
        (("inbox", "--limit", 5001), "“limit” must be at most 5000."),
        (("project", "add", ""), "is empty"),
        (("project", "add", "~garden"), "does not exist"),
        (("project", "add", __file__), "is a file"),
        (("sesion", "list"), "Did you mean session?"),
        (("frobnicate",), "No such command"),
        ((), "needs a terminal"),
    ]:
        done = omniscio.run(*arguments)
        assert (done.returncode != 0, done.stderr.count("\n"), words in done.stderr) == (True, 1, True), done.stderr


def test_help_gives_whole_sentences(omniscio):
    assert "row's id." in omniscio("help")
    assert "--trust" in omniscio("help", "project", "add")


def test_a_folder_that_would_run_things_is_trusted_only_when_told(omniscio, folder):
    (folder / ".mcp.json").write_text('{"mcpServers": {"tools": {"command": "true"}}}')
    added = omniscio.run("project", "add", folder)
    assert "MCP server tools: true" in added.stderr
    assert "not trusted" in omniscio.run("session", "new", folder, "Hi").stderr
    assert omniscio.json("project", "add", folder, "--trust")["trusted"]
