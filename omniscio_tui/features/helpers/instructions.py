"""The guided mission that drafts the user's global Claude instructions, and the change that writes them."""

import asyncio
import shutil
from datetime import datetime
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from omniscio_tui.core.feature import Core, Feature
from omniscio_tui.core.operations import Caller, Kind, Preview, operation, preview
from omniscio_tui.features.helpers.ask import Ask
from omniscio_tui.features.sessions import Sessions
from omniscio_tui.features.sessions.tool_calls import unified_diff
from omniscio_tui.model.errors import OmniscioError
from omniscio_tui.model.home import shipped, write_private
from omniscio_tui.model.inbox import Detail
from omniscio_tui.model.sessions import Session
from omniscio_tui.model.text import quote

_MISSION = "mission"
Text = Annotated[str, Meta(min_length=1, max_length=100_000)]


def _read(path: Path) -> str | None:
    try:
        return path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        return None
    except UnicodeDecodeError as error:
        raise OmniscioError(f"{path} must be saved as UTF-8.") from error
    except OSError as error:
        raise OmniscioError(f"Cannot read {path}: {error.strerror}.", "unavailable") from error


def _replace(path: Path, text: str, stamp: str) -> str:
    real = path.resolve()  # a link into a folder of dotfiles stays a link
    real.parent.mkdir(parents=True, exist_ok=True)
    if not real.exists():
        write_private(real, text)
        return f"Wrote {path}."
    earlier = len(list(path.parent.glob(f"{path.name}.{stamp}*.bak")))
    kept = path.with_name(f"{path.name}.{stamp}{f'-{earlier}' if earlier else ''}.bak")
    shutil.copy2(real, kept)
    write_private(real, text)
    shutil.copymode(kept, real)
    return f"Wrote {path}. The old file is kept as {kept.name}."


class GlobalInstructions(Feature):
    part_of = "ask"

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._ask, self._store = core.use(Ask), core.use(Sessions).store

    @property
    def _path(self) -> Path:
        local = self.core.hosts.local
        return local.claude_folder(local.config_dir).expanduser() / "CLAUDE.md"

    @operation("instructions.interview", Kind.OWNER, outside=True)
    async def interview(self) -> Session:
        """Start the chat in which Ask Omniscio interviews you and drafts your global Claude instructions."""
        brief = (shipped("personas") / "instructions-mission.md").read_text(encoding="utf-8-sig")
        current = await asyncio.to_thread(_read, self._path)
        so_far = quote("their instructions as they are now", current) if current else "They have no instructions yet."
        return await self._ask.begin("Help me write my global Claude instructions.", f"{brief}\n{so_far}", _MISSION)

    @operation("instructions.write", Kind.CHANGE, agents={"ask"}, outside=True)
    async def write(self, text: Text) -> str:
        """Replace the user's global Claude instructions (CLAUDE.md) with this whole text, keeping the old file."""
        now = datetime.fromtimestamp(self.core.clock.now(), self.core.settings.zone)
        return await asyncio.to_thread(_replace, self._path, text.rstrip() + "\n", f"{now:%Y%m%d-%H%M%S}")

    @preview("instructions.write")
    async def _preview_write(self, text: str, caller: Caller) -> Preview:
        if (await self._store.get(caller.session_id)).origin != _MISSION:
            raise OmniscioError("Only the mission “Write my Claude instructions” can draft this file.", "refused")
        path = self._path
        current = await asyncio.to_thread(_read, path)
        if not (diff := unified_diff(current or "", text.rstrip() + "\n", path.name)):
            raise OmniscioError("The file already says exactly that.")
        kept = "" if current is None else "\nThe old file is kept beside it."
        details = [Detail("File", f"{path}{kept}"), Detail("Changes", diff, diff=True)]
        return Preview("Write your global Claude instructions", details, basis=(str(path.resolve()), current))
