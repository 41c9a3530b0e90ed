"""Clears away what screens kept of forms that nobody came back to."""

from contextlib import suppress

from omniscio_tui.core.feature import Feature

_KEPT_SECONDS = 30 * 24 * 3600


class FormDrafts(Feature):
    async def opened(self) -> None:
        oldest = self.core.clock.now() - _KEPT_SECONDS
        for draft in self.core.home.form_drafts.glob("*"):
            with suppress(OSError):  # a screen may have just removed it
                if draft.stat().st_mtime < oldest:
                    draft.unlink()
