"""Where a tour's tooltip goes: next to what is lit, and never over it."""

from collections.abc import Callable, Iterator

from textual.geometry import Region, Size, clamp

Measure = Callable[[int], int]  # the tooltip's height at a width
WIDTH, WIDEST, NARROWEST = 54, 80, 34
_STRIP_ROWS = 6  # up to this height, a target is best pointed at from above or below
_FEWEST_ROWS_LIT = 3


def ring_around(lit: Region, window: Size) -> Region:
    """At the window's sides it closes over the target's padding. At the top and bottom it stays open."""
    left, right = max(lit.x - 1, 0), min(lit.right + 1, window.width)
    return Region(left, lit.y - 1, right - left, lit.height + 2)


def centred(window: Size, height_at: Measure) -> Region:
    width = min(WIDTH, window.width)
    height = min(height_at(width), window.height)
    return Region((window.width - width) // 2, (window.height - height) // 2, width, height)


def _above_or_below(ring: Region, window: Size, height_at: Measure) -> Iterator[Region]:
    for most in (WIDTH, WIDEST):
        width = min(most, window.width)
        x, height = clamp(ring.x + (ring.width - width) // 2, 0, window.width - width), height_at(width)
        yield from (Region(x, ring.bottom, width, height), Region(x, ring.y - height, width, height))


def _beside(ring: Region, window: Size, height_at: Measure) -> Iterator[Region]:
    for room, is_right in ((window.width - ring.right, True), (ring.x, False)):
        if (width := min(WIDTH, room)) >= NARROWEST:
            height = height_at(width)
            y = clamp(ring.y + (ring.height - height) // 3, 0, max(window.height - height, 0))
            yield Region(ring.right if is_right else ring.x - width, y, width, height)


def next_to(ring: Region, window: Size, height_at: Measure) -> Region | None:
    """The best place that touches the ring around a target; None if the target leaves no room."""
    ways = (_above_or_below, _beside) if ring.height <= _STRIP_ROWS else (_beside, _above_or_below)
    places = (place for way in ways for place in way(ring, window, height_at))
    return next((place for place in places if window.region.contains_region(place)), None)


def along_the_edge(lit: Region, window: Size, height_at: Measure) -> Region:
    """For a target that leaves no room: at the bottom, unless next to nothing of the target would be left above."""
    width = min(WIDEST, window.width)
    height = min(height_at(width), window.height)
    at_the_bottom = lit.y + _FEWEST_ROWS_LIT < window.height - height
    return Region((window.width - width) // 2, (window.height - height) * at_the_bottom, width, height)
