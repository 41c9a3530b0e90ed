import json
import threading

import psutil

from omniscio_tui.scripted.steps import Hold, say
from tests.support.processes import wait_until_gone
from tests.support.service import PATIENCE


def test_jobs_and_recipes_from_the_command_line(omniscio, folder, tmp_path):
    omniscio("project", "add", folder, "--trust")
    recipe = {
        "name": "Café",
        "parameters": {"dish": ""},
        "steps": [{"prompt": "Cook {{dish}}\n日本", "approval": True}],
    }
    saved = tmp_path / "from Windows.json"
    saved.write_text(json.dumps(recipe, indent=2, ensure_ascii=False), encoding="utf-8-sig", newline="\r\n")
    omniscio("recipe", "import", saved)
    assert recipe.items() <= json.loads(omniscio("recipe", "export", "Café")).items()
    assert "File exists" in omniscio.run("recipe", "export", "-o", saved).stderr

    effect = ("--recipe", "Café", "--project", folder, "--set", "dish=soup", "--allow", "Read")
    added = omniscio.run("cron", "add", "Lunch", "0 12 29 2 *", "--zone", "paris", *effect)
    assert "At 12:00 on February 29 (Europe/Paris)" in added.stderr and "Paid by API key" in added.stderr
    assert "Step 1, once you approve it: Cook soup" in omniscio("cron", "show", "lunch")
    omniscio("automation", "add", "Echo", "inbox", "--contains", "soup", "--inbox", "Soup is on")
    omniscio("cron", "run", "Lunch")
    assert [run["status"] for run in omniscio.json("recipe", "runs", "Café")] == ["waiting"]
    omniscio("cron", "off", "Lunch")
    assert [(job["id"], job["enabled"]) for job in omniscio.json("cron", "list")] == [(added.stdout.strip(), False)]
    assert "Soup is on" in omniscio("inbox")
    assert "omniscio cron delete" in omniscio.run("automation", "delete", "Lunch").stderr
    added = omniscio.json("automation", "add", "Tell", "failed", "--in", folder, "--command", "true")
    assert added["effect"]["project"] == added["trigger"]["project"]
    assert "not a tool's rule" in omniscio.run("cron", "add", "Tea", "@daily", *effect, "--allow", "make test").stderr
    refused = omniscio.run("cron", "add", "Idle", "@daily")
    assert refused.returncode == 1 and "Give one of" in refused.stderr


def test_a_recipe_goes_on_after_the_service_is_killed(omniscio, folder, model):
    reached, finished, hold = threading.Event(), threading.Event(), Hold()

    def respond(asked):
        if asked.prompt().endswith("Third step"):
            finished.set()
        elif asked.prompt().endswith("Second step") and not reached.is_set():
            reached.set()
            return say("x" * 64, hold=hold)
        return None

    model.responder = respond
    omniscio("project", "add", folder, "--trust")
    steps = [{"prompt": f"{which} step"} for which in ("First", "Second", "Third")]
    omniscio("recipe", "import", "-", input=json.dumps({"name": "Three", "steps": steps}))
    omniscio("recipe", "run", "Three", "--project", folder)
    assert reached.wait(PATIENCE)
    (service := psutil.Process(omniscio.service_pid)).kill()
    wait_until_gone(service)
    [session] = omniscio.json("session", "list")
    hold.set()
    assert finished.wait(PATIENCE)
    omniscio("session", "wait", session["id"])
    assert [run["steps_done"] for run in omniscio.json("recipe", "runs", "Three")] == [3]
    assert len(model.requests) == 4
