"""The ways a request can fail. Each message is a finished sentence for the user."""


class KnightError(Exception):
    """A failure that needs no traceback."""

    exit_status = 2


class InputError(KnightError, ValueError):
    """A value, a setting or a file's content cannot be used."""


class UnavailableError(KnightError, OSError):
    """A file cannot be reached, or a program is missing."""


class NoTourError(KnightError):
    """It is proved that no such tour exists."""

    exit_status = 1


class InvalidTourError(KnightError, ValueError):
    """These squares are not a knight's tour."""

    exit_status = 1


class GaveUpError(KnightError):
    """A limit was hit before the answer was known. A tour may still exist."""

    exit_status = 3


def quoted(value: object) -> str:
    """Return the user's value, short and on one line, for a message."""
    text = str(value)
    return repr(text if len(text) <= 40 else text[:37] + "...")
