"""What runs when something happens."""

from omniscio_tui.ui.app import Omniscio
from omniscio_tui.ui.jobs.pages import JobsPage


class AutomationsPage(JobsPage):
    title = "Automations"
    empty = "No automations yet. One acts when something happens, such as a session failing."


def build(app: Omniscio, select: str = "") -> AutomationsPage:
    return AutomationsPage("automations", "automation", select)
