"""Looking things up by the names that people type."""

import difflib
import unicodedata
from collections.abc import Iterable


def name_key(name: str) -> str:
    """Equal for names that differ only in letter case or in how their accents are encoded."""
    return unicodedata.normalize("NFC", name).casefold()


def suggest(name: str, known: Iterable[str]) -> str:
    """` Did you mean 'greedy'?`, or nothing if no known name is close."""
    by_key = {name_key(other): other for other in known}
    close = difflib.get_close_matches(name_key(name), by_key, n=1)
    return f" Did you mean {by_key[close[0]]!r}?" if close else ""
