"""The service as it is, but that agents may call as often as they like."""

import sys

from omniscio_tui.core import registry
from omniscio_tui.model.home import Home
from omniscio_tui.service.main import serve

if __name__ == "__main__":
    registry.READS_A_MINUTE = registry.CHANGES_A_MINUTE = sys.maxsize
    serve(Home.locate(), detached=True)
