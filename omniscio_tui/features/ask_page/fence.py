"""What the popover's Claude may not reach, where it works instead, and the sandbox that holds its shell to that."""

import os
import sys
import zlib
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from omniscio_tui.claude.credentials import Json
from omniscio_tui.core.feature import Core
from omniscio_tui.core.other_homes import other_homes
from omniscio_tui.features.vault import Notes
from omniscio_tui.model.ask_page import PAGE_PROFILE, SCRATCH_SUFFIX
from omniscio_tui.model.credentials import CREDENTIAL_VARIABLES
from omniscio_tui.model.errors import OmniscioError

SHARED = Path("/var/tmp")
_IN_USE = """SELECT path FROM projects WHERE host = ''
    UNION SELECT cwd FROM sessions WHERE host = '' AND profile != ?
    UNION SELECT config_dir FROM sessions WHERE host = ''"""
# Being installed is not enough: many containers forbid the namespaces.
_TRIAL = "command -v socat && bwrap --ro-bind / / --unshare-user --unshare-pid --unshare-net --proc /proc true"


def is_within(path: Path, folders: Collection[Path]) -> bool:
    return path in folders or any(parent in folders for parent in path.parents)


async def closed_folders(core: Core) -> frozenset[Path]:
    """The Vault, our homes, every project and worktree, and the CLI's own folders, which hold every chat."""
    user = core.hosts.local.user_home
    used = [row[0] for row in await core.db.rows(_IN_USE, PAGE_PROFILE)]
    used += [core.hosts.local.config_dir, *other_homes(core.home)]
    ours = (core.use(Notes).path, core.home.path, core.home.sockets, user / ".claude", user / ".claude.json")
    paths = {Path(os.path.realpath(path)) for path in (*ours, *used) if path}
    return frozenset(path for path in paths if paths.isdisjoint(path.parents))


def scratch_folder(home: Path, closed: Collection[Path]) -> Path:
    """Beside our home, because a rule that closes a folder closes all that is in it. Failing that, in /var/tmp."""
    elsewhere = f"omniscio-{os.getuid()}-{zlib.crc32(os.fsencode(home)):08x}{SCRATCH_SUFFIX}"
    for folder in (home.with_name(home.name + SCRATCH_SUFFIX), SHARED.resolve() / elsewhere):
        if not is_within(folder, closed):
            with suppress(OSError):
                folder.mkdir(mode=0o700, exist_ok=True)
                if (found := folder.lstat()).st_uid == os.getuid() and not found.st_mode & 0o077:
                    return folder
    raise OmniscioError("Ask about this page found no private folder outside your projects to work in.", "unavailable")


async def has_sandbox(core: Core) -> bool:
    trial = "command -v sandbox-exec" if sys.platform == "darwin" else _TRIAL
    return (await core.hosts.local.run(["/bin/sh", "-c", trial], "/")).status == 0


def sandbox_settings(closed: Collection[Path]) -> Json:
    return {
        "enabled": True,
        "failIfUnavailable": True,
        "autoAllowBashIfSandboxed": False,
        "allowUnsandboxedCommands": False,
        "filesystem": {"denyRead": sorted(map(str, closed))},
        "credentials": {"envVars": [{"name": name, "mode": "deny"} for name in CREDENTIAL_VARIABLES]},
    }
