"""The lines of progress that a command prints."""

import sys
import threading
import time
from types import TracebackType


class ProgressPrinter:
    """A progress callback for standard error, to use in a `with` block.

    A terminal gets one line that is rewritten and then cleared. A log gets a line every few
    seconds, so a run that is refused at once leaves its one message alone there.
    """

    def __init__(self) -> None:
        self._terminal = sys.stderr.isatty()
        self._pause = 0.1 if self._terminal else 2.0
        self._printed_at = time.monotonic()
        self._width = 0
        self._lock = threading.Lock()

    def __enter__(self) -> "ProgressPrinter":
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if self._terminal:
            self._rewrite("")
        elif error is None:
            print("100% Done", file=sys.stderr)

    def __call__(self, fraction: float, message: str) -> None:
        with self._lock:
            if time.monotonic() - self._printed_at < self._pause:
                return
            self._printed_at = time.monotonic()
            line = f"{fraction:4.0%} {message}"
            if self._terminal:
                self._rewrite(line[:79])
            else:
                print(line, file=sys.stderr, flush=True)

    def _rewrite(self, line: str) -> None:
        print(line.ljust(self._width), end="\r", file=sys.stderr, flush=True)
        self._width = len(line)
