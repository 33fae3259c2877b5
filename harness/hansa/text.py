"""Reading text as people save it, and showing untrusted text safely."""

import codecs
import unicodedata

_UNPRINTABLE = {"Cc", "Cf", "Cs", "Zl", "Zp"}


def decode(data: bytes) -> str:
    """The text of a user's file, in UTF-8, UTF-16 or a Windows code page, with plain newlines."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", errors="replace")
    else:
        try:
            text = data.decode("utf-8")
        except UnicodeDecodeError:
            text = data.decode("cp1252", errors="replace")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def printable(text: str) -> str:
    """`text` with control characters spelled out, so that it cannot steer a terminal.

    Newlines and tabs stay.
    """
    if text.isprintable():
        return text
    return "".join(
        ascii(char)[1:-1]
        if char not in "\n\t" and unicodedata.category(char) in _UNPRINTABLE
        else char
        for char in text.replace("\r\n", "\n")
    )


def count(number: int, noun: str) -> str:
    """`1 game`, `1,200 games`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
