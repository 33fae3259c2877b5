"""The process that answers requests, on a socket that `hansa serve` opened."""

import os
import socket
from contextlib import suppress
from pathlib import Path

from hansa.service.children import take_orders
from hansa.service.http import http_server
from hansa.web.app import create_app
from hansa.web.site import Site

_NICENESS = 10  # a tenth of a core when a bot wants it too, so that clocks stay fair


def _lower_priority() -> None:
    os.nice(_NICENESS)
    # Where Linux schedules by session (autogroup), only the session's own niceness counts.
    with suppress(OSError):
        Path("/proc/self/autogroup").write_text(str(_NICENESS))


def main() -> None:
    """Serve until told to stop."""
    settings, descriptor = take_orders()
    server = http_server(create_app(Site(settings)), log_level="error", grace=1)
    _lower_priority()
    server.run([socket.socket(fileno=descriptor)])


if __name__ == "__main__":
    main()
