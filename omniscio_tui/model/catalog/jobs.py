"""Cron jobs, automations, recipes and their runs."""

from omniscio_tui.model.catalog.kinds import Action, FeatureInfo, Goal, Page, Target

_JOBS, _RUNS = ("jobs",), ("runs",)
_GOAL: Goal = "Automate work"

ENTRIES = (
    FeatureInfo(
        "cron",
        "Cron jobs",
        "Start a session, run a command or ping your inbox on a schedule, even with no screen open.",
        _GOAL,
        "cron-jobs.md",
    ),
    FeatureInfo(
        "automations",
        "Automations",
        "Have something happen whenever a session finishes, fails or needs you, or an inbox item arrives.",
        _GOAL,
        "automations.md",
    ),
    FeatureInfo(
        "recipes",
        "Recipes",
        "Save the prompts that you keep typing as steps, and run them in order or all at once.",
        _GOAL,
        "recipes.md",
    ),
    Page("cron", "Cron jobs", "What runs on a schedule"),
    Page("automations", "Automations", "What runs when something happens"),
    Page("recipes", "Recipes", "Saved lists of prompt steps"),
    Page("runs", "Runs", "What cron jobs, automations and recipes have done, and what it cost"),
    Action("jobs.new", "New", "Make a cron job, an automation or a recipe", ("n",), _JOBS, footer=True),
    Action("jobs.edit", "Edit", "Change this one", ("e",), _JOBS, footer=True),
    Action("jobs.run", "Run now", "Run this once, now", ("r",), _JOBS, footer=True),
    Action("jobs.switch", "On or off", "Switch this on or off", ("t",), _JOBS, footer=True),
    Action("jobs.history", "Past runs", "See this one's runs and their answers", ("h",), _JOBS, footer=True),
    Action("jobs.change_effect", "Change what it does", "Give this job another kind of effect", ("c",), _JOBS),
    Action("jobs.delete", "Delete", "Delete this, with its past runs", ("delete",), _JOBS),
    Action("jobs.import", "Import recipes", "Add the recipes in a JSON file", ("i",), _JOBS),
    Action("jobs.export", "Export recipe", "Save this recipe as a JSON file", ("x",), _JOBS),
    Action("runs.open", "Open session", "Open the session that this run works in", ("o",), _RUNS, footer=True),
    Action("runs.stop", "Stop", "Stop this run", ("x",), _RUNS, footer=True),
    Action("runs.new", "New cron job", "Go to the cron jobs, and make one", ("n",), _RUNS),
    Target("cron-list", "The list of cron jobs", "cron"),
    Target("automations-list", "The list of automations", "automations"),
    Target("recipes-list", "The list of recipes", "recipes"),
    Target("runs-list", "The runs of jobs and recipes", "runs"),
)
