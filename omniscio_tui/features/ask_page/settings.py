"""The popover's settings."""

from omniscio_tui.core.feature import Core
from omniscio_tui.core.settings import SettingsGroup, setting
from omniscio_tui.model.errors import OmniscioError


class AskPageSettings(SettingsGroup):
    ask_about_this_page_enabled: bool = setting(
        False,
        "Ask about this page",
        "A small chat, opened from the top bar, that answers questions about what is on your screen.",
        page="Lab",
        in_state=True,
        proposable=True,
    )
    ask_page_consent_given: bool = setting(
        False,
        "Send the screen with a question",
        "Your consent that Ask about this page sends the page behind it to Claude. Turn it off to be asked again.",
        page="Privacy",
        in_state=True,
    )


def require_consent(core: Core) -> None:
    if not core.settings.of(AskPageSettings).ask_page_consent_given:
        raise OmniscioError("Ask about this page sends nothing until you accept its notice.", "refused")
