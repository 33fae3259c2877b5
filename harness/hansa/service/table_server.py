"""Serves one table of `hansa play` on loopback, until its game is over and its page is closed."""

import threading
import time
from collections.abc import Callable
from contextlib import closing

from hansa.config import load_config
from hansa.contest.events import Observer
from hansa.errors import HansaError
from hansa.record import Record
from hansa.service.http import http_server
from hansa.service.supervisor import address_of, listen
from hansa.store import Arena, StoredTable
from hansa.table.host import Host
from hansa.table.opponents import Hosting
from hansa.web.app import create_table_app
from hansa.web.site import Settings, Site

_LOOPBACK = "127.0.0.1"
_POLL = 0.1
_LINGER = 8.0  # seconds; an open page asks more often than this


def serve_table(
    arena: Arena,
    table: StoredTable,
    *,
    sandboxed: bool,
    observer: Observer,
    on_open: Callable[[str], None],
    on_finish: Callable[[Record], None],
) -> None:
    """`on_open` gets the address. Ctrl-C is raised only while the game is unfinished."""
    run = table.run
    try:
        listener = listen(_LOOPBACK, table.port)  # so that a page left open finds it again
    except HansaError:
        listener = listen(_LOOPBACK, 0)
    arena.tables.set_port(run, listener.getsockname()[1])
    site = Site(Settings(arena.path, load_config(arena.path), run.rules, run.limits))
    host = Host(Hosting(arena.path, site.connection, sandboxed, observer=observer))
    server = http_server(create_table_app(site, host), log_level="critical", grace=0)
    thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
    with listener, closing(host):
        seated = host.find(table.key, None)
        host.wake(seated)
        thread.start()
        try:
            on_open(f"{address_of(listener)}/table/{table.key}")
            while not seated.table.now.is_stored:
                if seated.table.is_gone:
                    raise HansaError(
                        f"{run.name} was taken up elsewhere, or a bot of it was erased."
                    )
                time.sleep(_POLL)
            on_finish(seated.table.now.record)
            ended = time.monotonic()
            while time.monotonic() < max(ended, seated.last_seen) + _LINGER:
                time.sleep(_POLL)
        except KeyboardInterrupt:
            if not seated.table.now.is_stored:
                raise
        finally:
            server.should_exit = True
            thread.join(_LINGER)
