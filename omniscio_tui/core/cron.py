"""Cron expressions: when one is next due, and how to say it."""

from datetime import datetime
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError

from omniscio_tui.core.zones import find_zone
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.text import one_line

_NICKNAMES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}
_FORM = "Give five fields (minute hour day month weekday), such as 0 9 * * 1, or @hourly, @daily, @weekly, @monthly."


def _parse(expression: str, start: datetime) -> CronSim:
    fields = _NICKNAMES.get(expression.strip().lower(), expression)
    try:
        if len(fields.split()) != 5:  # cronsim would read a sixth as seconds
            raise CronSimError("Wrong number of fields")
        return CronSim(fields, start)
    except CronSimError as error:
        raise OmniscioError(f"“{one_line(expression, 60)}” is not a schedule: {str(error).lower()}. {_FORM}") from error


def next_after(expression: str, zone: ZoneInfo, moment: float) -> float:
    """The first time later than `moment`. A fixed time comes once on the days when the clocks change."""
    for found in _parse(expression, datetime.fromtimestamp(moment, zone)):
        if found.timestamp() > moment:  # started inside the repeated hour, cronsim first gives a time that is past
            return found.timestamp()
    raise OmniscioError(f"The schedule “{one_line(expression, 60)}” never comes round.")


def upcoming(expression: str, zone: ZoneInfo, moment: float, count: int = 3) -> list[float]:
    return [moment := next_after(expression, zone, moment) for _ in range(count)]


def in_words(expression: str) -> str:
    """Such as "At 09:00 on Monday"."""
    return _parse(expression, datetime.min).explain()


def moment_in_words(moment: float, zone: ZoneInfo) -> str:
    """Such as "Mon 4 Jan 2027, 09:00 CET"."""
    local = datetime.fromtimestamp(moment, zone)
    return f"{local:%a} {local.day} {local:%b %Y, %H:%M %Z}"


def zone_named(name: str) -> ZoneInfo:
    if zone := find_zone(name):
        return zone
    raise OmniscioError(f"“{one_line(name, 60)}” is not a time zone. Give a name such as Europe/Paris.")
