"""The service as it is, but that agents may call as often as they like."""

import sys

from omniscio_tui.cli.main import omniscio
from omniscio_tui.core import registry

if __name__ == "__main__":
    registry.READS_A_MINUTE = registry.CHANGES_A_MINUTE = sys.maxsize
    omniscio(["serve", "--detached"])
