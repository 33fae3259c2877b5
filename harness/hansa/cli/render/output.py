"""Printing. Results go to standard output, and all else to standard error.

Neither console reads markup in plain strings, so a bot's name or output stays text.
"""

import json
import sys
from typing import NoReturn

from rich.console import Console
from rich.text import Text

from hansa.text import printable

INTERRUPTED = 130
"""The exit code after Ctrl-C."""
_PIPED_WIDTH = 1000  # rows are not wrapped in a pipe


def _console(*, stderr: bool) -> Console:
    stream = sys.stderr if stderr else sys.stdout
    width = None if stream.isatty() else _PIPED_WIDTH
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, width=width)


console = _console(stderr=False)
errors = _console(stderr=True)


def say(message: str, style: str | None = None) -> None:
    """Tell the user what is happening."""
    errors.print(printable(message), style=style, soft_wrap=True)


def warn(message: str) -> None:
    """Tell the user of something that may spoil the result."""
    errors.print(Text.assemble(("warning: ", "bold yellow"), printable(message)), soft_wrap=True)


def fail(message: str) -> NoReturn:
    """Give the cause and the remedy, and exit."""
    errors.print(Text.assemble(("error: ", "bold red"), printable(message)), soft_wrap=True)
    sys.exit(1)


def show(message: str = "", style: str | None = None) -> None:
    """Print a line of the result."""
    console.print(printable(message), style=style, soft_wrap=True)


def emit_json(value: object) -> None:
    """Print the result for `--json`."""
    print(json.dumps(value, allow_nan=False, indent=2 if sys.stdout.isatty() else None))
