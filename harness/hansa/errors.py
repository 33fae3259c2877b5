"""The errors that a user can cause, and so can mend."""


class HansaError(Exception):
    """Something was refused. The text names the cause and, where there is one, the remedy."""


class IllegalAction(HansaError, ValueError):  # noqa: N818 - the rulebook's word
    """The rules forbid this action now. The game is unchanged."""
