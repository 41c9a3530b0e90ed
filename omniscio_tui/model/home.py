"""Where a home keeps its files, and where the package keeps what ships with it."""

import os
import zlib
from pathlib import Path

from omniscio_tui.model.errors import OmniscioError

PACKAGE = Path(__file__).parent.parent
# A Unix socket's whole path must fit in 104 bytes on macOS and 108 on Linux.
_SOCKET_FOLDER_LIMIT = 80


def shipped(name: str) -> Path:
    """`library` or `personas`: inside the package in a wheel, beside it in a checkout."""
    return PACKAGE / name if (PACKAGE / name).is_dir() else PACKAGE.parent / name


def expanded(path: str | Path) -> Path:
    """With `~` spelled out. Unlike `Path.expanduser`, it leaves a slip such as `~garden` as it is."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def write_private(path: Path, text: str) -> None:
    """Replace a file in one step, readable by its owner alone."""
    temporary = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    try:
        temporary.touch(mode=0o600, exist_ok=False)
        with temporary.open("w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def create_private(path: Path, data: bytes) -> None:
    """Make a new file, readable by its owner alone. Half of one is not left to pass for the whole."""
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
    except OSError:
        path.unlink()
        raise


class Home:
    """The folder that holds one service's state."""

    def __init__(self, path: Path) -> None:
        self.path = path = expanded(path).resolve()
        self.database = path / "omniscio.db"
        self.settings = path / "settings.toml"
        self.secrets = path / "secrets.json"
        self.token = path / "cli-token"
        self.service_info = path / "service.json"
        self.lock = path / "service.lock"
        self.log = path / "service.log"
        self.screen_cache = path / "screen-cache.json"
        self.form_drafts = path / "form-drafts"
        self.workspaces = path / "workspaces"

    @classmethod
    def locate(cls) -> "Home":
        if chosen := os.environ.get("OMNISCIO_HOME"):
            return cls(Path(chosen))
        from platformdirs import user_data_path

        return cls(user_data_path("omniscio"))

    def create(self) -> None:
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            if self.path.stat().st_mode & 0o077:
                self.path.chmod(0o700)
        except OSError as error:
            raise OmniscioError(f"Cannot use {self.path} as the home: {error.strerror}.", "unavailable") from error

    @property
    def sockets(self) -> Path:
        """A private folder whose path is short enough for sockets, however long the home's is."""
        if len(os.fsencode(self.path)) <= _SOCKET_FOLDER_LIMIT:
            return self.path
        # Not TMPDIR: every shell must arrive at the same place.
        folder = Path(f"/tmp/omniscio-{os.getuid()}-{zlib.crc32(os.fsencode(self.path)):08x}")
        folder.mkdir(mode=0o700, exist_ok=True)
        found = folder.lstat()
        if found.st_uid != os.getuid() or found.st_mode & 0o077:
            raise OmniscioError(f"{folder} is open to other users. Remove it, or use a shorter home.", "refused")
        return folder

    @property
    def socket(self) -> Path:
        return self.sockets / "owner.sock"
