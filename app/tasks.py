"""The one runner of background work.

Workers never touch a widget. They leave their progress and results on a `Job`, and a timer on the
GUI thread collects them, so nothing can arrive from a job that was cancelled or replaced.
"""

import threading
import time
from collections import deque
from collections.abc import Callable, Hashable
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from engine.errors import Cancelled

STACK_BYTES = 32 * 2**20  # macOS gives threads 512 KB, too little for BLAS
POLL_MS = 15
REPORT_EVERY = 0.1  # seconds: repainting the progress more often slows the work
GIVE_WAY = (0.03, 0.4)  # seconds of silence from the GUI thread during which a job waits for it
FREELY_GIVEN, MOST_GIVEN = 1.0, 0.3  # seconds, and beyond those a share of the job's time
LONGEST_WAIT = 0.2  # seconds for which a job waits for the turn that started it to end
_LONG = object()  # the lane of the long job


class Job:
    """One piece of work. The work receives it as its progress callback."""

    def __init__(
        self,
        title: str,
        work: Callable[["Job"], Any],
        on_result: Callable[[Any], object] | None,
        on_partial: Callable[[Any], object] | None,
        on_error: Callable[[Exception], object],
    ) -> None:
        self.title = title
        self.status = (0.0, title)
        self.cancelled = False
        self.polled_at = self._made_at = time.perf_counter()
        self._given = 0.0
        self.on_result, self.on_partial, self.on_error = on_result, on_partial, on_error
        self.partials: deque[Any] = deque()
        self.result: Any = None
        self.error: Exception | None = None
        self.may_start = threading.Event()
        self.thread = threading.Thread(target=self._run, args=(work,), name=f"job: {title}")

    def __call__(self, fraction: float, message: str) -> None:
        # Drawing enters Python thousands of times, and takes twice as long beside a busy worker.
        while not self.cancelled and self._should_give_way():
            asleep = time.perf_counter()
            time.sleep(POLL_MS / 1000)
            self._given += time.perf_counter() - asleep
        if self.cancelled:
            raise Cancelled
        self.status = (fraction, message)

    def publish(self, partial: Any) -> None:
        """Hand a result so far to `on_partial`, on the GUI thread."""
        self.partials.append(partial)

    def join(self) -> None:
        self.may_start.set()
        self.thread.join()

    def _should_give_way(self) -> bool:
        """Only for a share of its time, or a window that is always slow would stop the work."""
        now = time.perf_counter()
        allowed = FREELY_GIVEN + MOST_GIVEN * (now - self._made_at)
        return GIVE_WAY[0] < now - self.polled_at < GIVE_WAY[1] and self._given < allowed

    def _run(self, work: Callable[["Job"], Any]) -> None:
        self.may_start.wait(LONGEST_WAIT)
        try:
            self.result = work(self)
        except Cancelled:
            self.cancelled = True
        except Exception as error:
            self.error = error


class TaskRunner(QObject):
    """Runs one long job at a time, and light jobs beside it.

    Each lane runs one job. A newer job cancels it and starts once it has stopped.
    """

    busy_changed = Signal()
    progressed = Signal(float, str)
    failed = Signal(object)  # an error that its job did not ask to handle

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        threading.stack_size(STACK_BYTES)
        self._running: dict[Hashable, Job] = {}
        self._waiting: dict[Hashable, Job] = {}
        self._closed, self._reported_at = False, 0.0
        self._timer = QTimer(self, interval=POLL_MS)
        self._timer.timeout.connect(self.collect)

    @property
    def long_job(self) -> Job | None:
        return self._waiting.get(_LONG) or self._running.get(_LONG)

    @property
    def busy(self) -> bool:
        return self.long_job is not None

    @property
    def idle(self) -> bool:
        """Nothing runs, not even a light job."""
        return not self._running

    def is_running(self, lane: Hashable) -> bool:
        return lane in self._running

    def start(
        self,
        title: str,
        work: Callable[[Job], Any],
        on_result: Callable[[Any], object] | None = None,
        *,
        on_partial: Callable[[Any], object] | None = None,
        on_error: Callable[[Exception], object] | None = None,
    ) -> Job:
        """Run `work(progress)` as the long job, with a progress bar and Cancel."""
        job = Job(title, work, on_result, on_partial, on_error or self.failed.emit)
        self._submit(_LONG, job)
        self.busy_changed.emit()
        return job

    def aside(
        self,
        lane: Hashable,
        work: Callable[[Job], Any],
        on_result: Callable[[Any], object] | None = None,
        *,
        on_error: Callable[[Exception], object] | None = None,
    ) -> Job:
        """Run a light job unannounced. Only the newest of its `lane` delivers."""
        job = Job("aside", work, on_result, None, on_error or self.failed.emit)
        self._submit(lane, job)
        return job

    def cancel(self, lane: Hashable = _LONG) -> None:
        """Stop the long job, or the light job of `lane`."""
        self._waiting.pop(lane, None)
        if lane in self._running:
            self._running[lane].cancelled = True
            if lane is _LONG:
                self.busy_changed.emit()

    def cancel_all(self) -> None:
        for lane in list(self._running):
            self.cancel(lane)

    def wait_for(self, lane: Hashable) -> None:
        """Stop the light job of `lane`, and return once it has let go of its files."""
        self.cancel(lane)
        if job := self._running.get(lane):
            job.join()

    def close(self) -> None:
        """Cancel everything, wait for the threads, and take no more work."""
        self._closed = True
        self._timer.stop()
        self._waiting.clear()
        for job in self._running.values():
            job.cancelled = True
        for job in self._running.values():
            job.join()
        self._running.clear()

    def _submit(self, lane: Hashable, job: Job) -> None:
        if self._closed:
            return
        if lane in self._running:
            self._running[lane].cancelled = True
            self._waiting[lane] = job
        else:
            self._running[lane] = job
            job.thread.start()
            QTimer.singleShot(0, self, job.may_start.set)  # beside it, this turn would drag
            if not self._timer.isActive():
                self._timer.start()

    def collect(self) -> None:
        """Deliver what is ready. A timer does this, wherever the event loop runs."""
        delivered = False  # one result a turn: each may redraw a page
        for lane, job in list(self._running.items()):
            ended, job.polled_at = not job.thread.is_alive(), time.perf_counter()
            while job.partials and job.on_partial and not job.cancelled:
                job.on_partial(job.partials.popleft())
            # A callback may have run the event loop, and with it this method.
            if self._running.get(lane) is not job:
                continue
            if ended and not delivered:
                delivered = not job.cancelled
                self._finish(lane, job)
            elif lane is _LONG and not job.cancelled:
                self._report(job)
        if not self._running:
            self._timer.stop()

    def _report(self, job: Job) -> None:
        if job.polled_at - self._reported_at >= REPORT_EVERY:
            self._reported_at = job.polled_at
            self.progressed.emit(*job.status)

    def _finish(self, lane: Hashable, job: Job) -> None:
        del self._running[lane]
        if lane in self._waiting:
            self._submit(lane, self._waiting.pop(lane))
        if lane is _LONG:
            self.busy_changed.emit()
        if job.cancelled:
            return
        if job.error is not None:
            job.on_error(job.error)
        elif job.on_result:
            job.on_result(job.result)
