"""What a process printed, within a fixed size."""

from hansa.units import format_size


class CappedLog:
    """Keeps the first and the last `half` bytes of all that is added."""

    def __init__(self, half: int) -> None:
        self._half = half
        self._kept = bytearray()
        self._left_out = 0

    def add(self, data: bytes) -> None:
        self._kept += data
        excess = len(self._kept) - 2 * self._half
        if excess > 0:
            del self._kept[self._half : self._half + excess]
            self._left_out += excess

    def text(self) -> str:
        """The log, with a line that says how much is missing. It may hold control characters."""
        data = self._kept
        if self._left_out:
            gap = f"\n[... {format_size(self._left_out)} left out ...]\n".encode()
            data = data[: self._half] + gap + data[self._half :]
        return data.decode(errors="replace")
