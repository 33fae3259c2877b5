"""Where the files that ship with the package are: the sample bots and the engine's C library.

In a checkout `shipped/sample_bots` is a link, and in a wheel it is a copy.
"""

import sys
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent


def sample_bots() -> Path:
    """A folder for each sample bot and starter kit."""
    return (_PACKAGE / "shipped" / "sample_bots").resolve()


def engine_library() -> Path:
    """The engine as a C library. `hansa.h` lies beside it."""
    return _PACKAGE / "native" / f"libhansa.{'dylib' if sys.platform == 'darwin' else 'so'}"


def engine_environment() -> dict[str, str]:
    """The variables by which a bot's build and run find this arena's own C library."""
    library = engine_library()
    return {"HANSA_ENGINE_DIR": str(library.parent), "HANSA_ENGINE_LIBRARY": str(library)}
