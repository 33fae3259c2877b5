"""One seat's time: so much for each move, and a bank for the whole game."""

from hansa.referee.faults import BotFault
from hansa.units import format_duration


class Clock:
    """Adds up what a seat is charged. Times are in seconds."""

    def __init__(self, move_time: float, bank: float) -> None:
        self.move_time = move_time
        self.time_left = move_time
        """For the current move, the bank apart."""
        self.bank = bank
        self.used = 0.0
        """In the current move."""
        self._move: int | None = None
        self._bank_before_move = bank

    def turn_to(self, move: int) -> bool:
        """Name the move that the next request belongs to. True if it is a new one."""
        if move == self._move:
            return False
        self._move, self._bank_before_move = move, self.bank
        self.time_left, self.used = self.move_time, 0.0
        return True

    def charge(self, seconds: float) -> bool:
        """False if that was more than the seat had."""
        self.used += seconds
        self.time_left -= seconds
        if self.time_left < 0:
            self.bank += self.time_left
            self.time_left = 0.0
        return self.bank >= 0

    def timeout(self) -> BotFault:
        return BotFault(
            "timeout",
            f"It used {format_duration(self.used)} for one move, and had "
            f"{format_duration(self.move_time)} of move time and "
            f"{format_duration(self._bank_before_move)} in the bank.",
        )


class NoClock(Clock):
    """For an external seat: it is told of the usual time, which never runs down."""

    def charge(self, seconds: float) -> bool:
        self.used += seconds
        return True
