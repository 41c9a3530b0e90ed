"""Time zones as people type them."""

from zoneinfo import ZoneInfo, available_timezones


def find_zone(typed: str) -> ZoneInfo | None:
    """By its name in any case, or by its city if only one zone has that name: "europe/paris", "New York"."""
    try:
        return ZoneInfo(typed)
    except (KeyError, ValueError, OSError):
        wanted = "_".join(typed.lower().split())
    names = available_timezones()
    found = [name for name in names if name.lower() == wanted]
    found = found or [name for name in names if name.lower().endswith(f"/{wanted}") and not name.startswith("Etc/")]
    return ZoneInfo(found[0]) if len(found) == 1 else None
