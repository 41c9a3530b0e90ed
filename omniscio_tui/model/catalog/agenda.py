"""Reminders and tasks."""

from omniscio_tui.model.catalog.kinds import Action, FeatureInfo, Goal, Page, SettingsRow, Target

_AGENDA = ("agenda",)
_GOAL: Goal = "Organise your day"

ENTRIES = (
    FeatureInfo(
        "reminders",
        "Reminders",
        "Be reminded once or on a repeat, in your inbox and by notification, even with no screen open.",
        _GOAL,
        "reminders.md",
    ),
    FeatureInfo("tasks", "Tasks", "Keep a to-do list with due dates, and tick things off.", _GOAL, "tasks.md"),
    Page("reminders", "Reminders", "What you will be reminded of, and when"),
    Page("tasks", "Tasks", "Your to-do list"),
    Action("add.reminder", "New reminder", "Be reminded of something, once or on a repeat"),
    Action("add.task", "New task", "Put something on your to-do list"),
    Action("add.note", "New note", "Save a note in the Vault"),
    Action("login.switch", "Start at login", "Have Omniscio start by itself, so that reminders always ring"),
    SettingsRow("Notifications", "login.switch"),
    Action("agenda.new", "New", "Add a reminder or a task", ("n",), _AGENDA, footer=True),
    Action("agenda.done", "Done", "Tick this off; for a task, again to put it back", ("d",), _AGENDA, footer=True),
    Action("agenda.edit", "Edit", "Change its words or its time", ("e",), _AGENDA, footer=True),
    Action("agenda.snooze", "Snooze", "Have this reminder ring again later", ("s",), _AGENDA, footer=True),
    Action("agenda.delete", "Delete", "Delete this for good", ("delete",), _AGENDA, footer=True),
    Action("agenda.login", "Start at login or not", "Choose whether Omniscio starts by itself", ("l",), _AGENDA),
    Target("reminders-list", "Your reminders", "reminders"),
    Target("tasks-list", "Your tasks", "tasks"),
)
