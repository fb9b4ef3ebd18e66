"""The two ways in which work stops early without a bug."""


class PhonoscopeError(Exception):
    """A problem that the user can mend. The message names the cause and what to try."""


class Cancelled(BaseException):
    """Raised by a progress callback to stop the work.

    Not an `Exception`, so that code which survives a bad file cannot swallow it.
    """
