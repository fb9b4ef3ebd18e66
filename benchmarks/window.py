"""The window's speed: from launch to the first rules, and its longest stall in each long job.

    python -m benchmarks.window [CORPUS]

It needs a display, or QT_QPA_PLATFORM=offscreen. The cache starts empty.
"""

import os
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from PySide6.QtCore import Qt, QTimer

from app.driver import settle, wait_until
from app.launch import start_application
from app.window import MainWindow

CORPUS = Path(__file__).parents[2] / "shared" / "corpora" / "timit-sample"
LIMIT_MS = 200


class Pulse:
    """A 5 ms timer. A gap between its ticks is a time in which the window answered nothing."""

    def __init__(self):
        self.timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
        self.timer.timeout.connect(self.tick)
        self.timer.start()
        self.reset()

    def reset(self):
        self.last, self.last_cpu = time.perf_counter(), time.thread_time()
        self.gap = self.work = 0.0

    def tick(self):
        now, cpu = time.perf_counter(), time.thread_time()
        self.gap, self.work = max(self.gap, now - self.last), max(self.work, cpu - self.last_cpu)
        self.last, self.last_cpu = now, cpu


def export_everything(window, folder):
    from app.export_dialog import show_export

    dialog = show_export(window)
    for box in dialog.boxes.values():
        box.setChecked(True)
    dialog.folder.setText(str(folder))
    dialog.export_button.click()
    wait_until(lambda: not dialog.busy)
    assert folder.is_dir(), dialog.error_banner.label.text()


def jobs(window, corpus, scratch):
    """Yield each job's name and what starts it, with its page already on show."""
    yield "Open the folder", lambda: window.open_path(corpus)
    bench, workspace = window.opened.bench, window.opened.workspace
    yield "Find rules", bench.rules_button.click
    since_launch = time.time() - psutil.Process().create_time()
    print(f"  (first rules {since_launch:.1f} s after launch, with one click after the folder)")

    from engine.project.settings import paper_setup
    from engine.project.stages import Stage

    for title in bench.titles:
        yield f"First look at {title}", lambda title=title: bench.show_page(title)
    first = workspace.settings
    bench.show_stage(Stage.RULES)
    yield "Move the marker", lambda: bench.page.marker.slider.setValue(8)
    yield "Stability", lambda: workspace.run(Stage.STABILITY)
    yield "Save", lambda: window.opened.save_to(scratch / "a.phonoscope")
    workspace.set_settings(paper_setup(first))
    yield "The paper's set-up (KT)", bench.rules_button.click
    workspace.set_settings(first)
    workspace.set("condition.kind", "reverb")
    workspace.set("features.pitch_and_formants", True)
    workspace.set("split.folds", 2)
    bench.show_page("Network")
    yield "Reverberation, formants, folds", bench.run_page
    workspace.set_settings(first)
    workspace.run(Stage.RULES)
    settle(window)
    bench.show_page("Compare")
    yield "Compare with the telephone", bench.run_page
    workspace.set("fusion", first.fusion.quick())
    bench.show_page("Fusion")
    yield "Fusion, quick", bench.run_page
    yield "Export everything", lambda: export_everything(window, scratch / "export")
    window.opened.release()
    yield "Open a project", lambda: window.open_path(scratch / "a.phonoscope")


def main(corpus, scratch):
    start_application()
    window = MainWindow()
    window.show()
    wait_until(window.isVisible)
    pulse, worst = Pulse(), 0.0
    print(f"{'Job':<34}{'Seconds':>8}{'Longest stall':>16}{'CPU in a stall':>16}")
    for name, start in jobs(window, corpus, scratch):
        started = time.perf_counter()
        pulse.reset()
        QTimer.singleShot(0, start)
        settle(window)
        if error := window.opened.workspace.error:
            raise error
        worst, seconds = max(worst, pulse.gap), time.perf_counter() - started
        print(f"{name:<34}{seconds:>8.1f}{1000 * pulse.gap:>13.0f} ms{1000 * pulse.work:>13.0f} ms")
    print(f"Longest stall: {1000 * worst:.0f} ms, {1000 * worst / LIMIT_MS:.2f} of the limit.")
    window.opened.release()
    window.close()


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        os.environ["PHONOSCOPE_HOME"] = folder
        main(Path(sys.argv[1]) if len(sys.argv) > 1 else CORPUS, Path(folder))
