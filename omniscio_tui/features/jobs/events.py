"""What happens to runs and jobs, and what sets automations off."""

from dataclasses import dataclass

from omniscio_tui.model.jobs import Job, Run, TriggerEvent
from omniscio_tui.model.sessions import Session


@dataclass(frozen=True)
class RunEnded:
    run: Run


@dataclass(frozen=True)
class JobStopped:
    """It switched itself off. `job.stopped` says why."""

    job: Job


@dataclass(frozen=True)
class SessionEvent:
    """A session finished, failed or needs the owner. The end of a turn that a run follows up is none of these."""

    event: TriggerEvent
    session: Session
    text: str
    causes: list[str]
