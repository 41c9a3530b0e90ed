"""What runs on a schedule."""

from omniscio_tui.ui.app import Omniscio
from omniscio_tui.ui.jobs.pages import JobsPage


class CronPage(JobsPage):
    title, empty = (
        "Cron jobs",
        "Nothing is scheduled yet. A job can start a session, run a command or post to your inbox.",
    )


def build(app: Omniscio, select: str = "") -> CronPage:
    return CronPage("cron", "cron", select)
