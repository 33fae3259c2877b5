"""The HTTP server behind the site and the table."""

import uvicorn
from starlette.types import ASGIApp


def http_server(app: ASGIApp, *, log_level: str, grace: int) -> uvicorn.Server:
    """When it is told to stop, open requests get `grace` seconds."""
    config = uvicorn.Config(
        app,
        log_level=log_level,
        access_log=False,
        server_header=False,
        lifespan="off",
        ws="none",
        timeout_graceful_shutdown=grace,
    )
    config.load()
    return uvicorn.Server(config)
