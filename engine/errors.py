"""The ways in which work stops early without a bug."""


class PhonoscopeError(Exception):
    """A problem that the user can mend. The message names the cause and what to try."""


class TooFewTokens(PhonoscopeError):
    """The classes are too small to train on, though they can still be measured."""


class Cancelled(BaseException):
    """Raised by a progress callback to stop the work.

    Not an `Exception`, so that code which survives a bad file cannot swallow it.
    """
