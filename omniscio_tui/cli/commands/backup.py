from datetime import datetime
from pathlib import Path

import click

from omniscio_tui.cli.support import in_full, say, service
from omniscio_tui.model.home import expanded


@click.command()
@click.argument("folder", required=False, type=click.Path(path_type=Path))
def command(folder: Path | None) -> None:
    """Copy the home to a new FOLDER, also while sessions work. To restore it, use that folder as the home."""
    folder = folder or Path(f"omniscio-backup-{datetime.now():%Y%m%d-%H%M%S}")
    say(service().call("backup", path=in_full(expanded(folder))))
