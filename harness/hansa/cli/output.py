"""Printing. Results go to standard output, and all else to standard error.

Neither console reads markup in plain strings, so a bot's name or output stays text.
"""

import json
import sys
from typing import NoReturn

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from hansa.text import printable

_PIPED_WIDTH = 1000  # a pipe has no edge to wrap or cut a row at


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


def fail(message: str, code: int = 1) -> NoReturn:
    """Give the cause and the remedy, and exit."""
    errors.print(Text.assemble(("error: ", "bold red"), printable(message)), soft_wrap=True)
    sys.exit(code)


def show(message: str = "", style: str | None = None) -> None:
    """Print a line of the result."""
    console.print(printable(message), style=style, soft_wrap=True)


def emit_json(value: object) -> None:
    """Print the result for `--json`."""
    print(json.dumps(value, allow_nan=False, indent=2 if sys.stdout.isatty() else None))


def table(*columns: str, title: str | None = None) -> Table:
    """A table in the house style. A column name that ends in `>` is aligned right."""
    grid = Table(
        title=Text(printable(title), style="bold", no_wrap=True, overflow="ignore")
        if title
        else None,
        title_justify="left",
        box=box.SIMPLE_HEAD if console.is_terminal else None,
        show_edge=False,
        pad_edge=False,
        collapse_padding=console.is_terminal,
    )
    for column in columns:
        if column.endswith(">"):
            grid.add_column(column[:-1], justify="right", no_wrap=True)
        else:
            grid.add_column(column, overflow="fold")
    return grid
