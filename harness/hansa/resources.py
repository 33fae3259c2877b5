"""Where the files that ship with the package are: sample bots, protos and the engine."""

import sys
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent


def _root() -> Path:
    """The checkout, or the copy of its folders that a wheel holds."""
    checkout = _PACKAGE.parents[1]
    in_checkout = _PACKAGE.parent.name == "harness" and (checkout / "sample_bots").is_dir()
    return checkout if in_checkout else _PACKAGE / "shipped"


def sample_bots() -> Path:
    """A folder for each sample bot and starter kit."""
    return _root() / "sample_bots"


def protos() -> Path:
    """The import root of `hansa/v1/*.proto`."""
    return _root() / "proto"


def engine_sources() -> Path:
    """The Rust workspace, with the rules in `core/`."""
    return _root() / "engine"


def engine_library() -> Path:
    """The engine as a C library. `hansa.h` lies beside it."""
    return _PACKAGE / "native" / f"libhansa.{'dylib' if sys.platform == 'darwin' else 'so'}"


def engine_environment() -> dict[str, str]:
    """The variables by which a bot's build and run find this arena's own C library."""
    library = engine_library()
    return {"HANSA_ENGINE_DIR": str(library.parent), "HANSA_ENGINE_LIBRARY": str(library)}
