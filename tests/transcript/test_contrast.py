"""Every look that words are drawn in can be read, in both of our themes."""

import pytest
from textual.color import Color

from omniscio_tui.ui.themes import THEMES
from omniscio_tui.ui.transcript.palette import Palette


def luminance(colour):
    channels = (each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4 for each in colour.normalized)
    return sum(share * each for share, each in zip((0.2126, 0.7152, 0.0722), channels, strict=True))


@pytest.mark.parametrize("theme", THEMES, ids=lambda theme: theme.name)
def test_words_have_the_contrast_that_wcag_asks_of_text(theme):
    palette = Palette(theme.to_color_system().generate(), Color.parse(theme.background))
    for look in ("muted", "quiet", "code comment", "code string", "user muted", "literal", "link", "error"):
        style = palette.style(look)
        darker, lighter = sorted(luminance(each.get_truecolor()) + 0.05 for each in (style.color, style.bgcolor))
        assert lighter / darker >= 4.5, look
