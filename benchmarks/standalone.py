"""The standalone program's size, and its time to a first window against a bare frozen Qt window.

    pyinstaller build.spec
    python -m benchmarks.standalone [dist/phonoscope]

For Linux, with Xvfb and xev (Debian's xvfb and x11-utils). The bare window is built into build/.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parents[1]
RUNS = 9
BARE_WINDOW = """\
from PySide6.QtWidgets import QApplication, QLabel, QMainWindow

application = QApplication([])
window = QMainWindow()
window.setCentralWidget(QLabel("A bare window"))
window.resize(1280, 720)
window.show()
application.exec()
"""


def build_bare_window() -> Path:
    """With the same few Qt plug-ins as Phonoscope, so that it has no handicap."""
    folder = ROOT / "build" / "bare"
    program = folder / "dist" / "bare" / "bare"
    if not program.exists():
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "bare.py").write_text(BARE_WINDOW)
        options = ["-y", "--log-level=WARN", f"--additional-hooks-dir={ROOT / 'tools' / 'hooks'}"]
        command = [sys.executable, "-m", "PyInstaller", *options, "bare.py"]
        subprocess.run(command, cwd=folder, env=os.environ | {"PYTHONPATH": str(ROOT)}, check=True)
    return program


@contextmanager
def running(command: list[str], environment: dict[str, str]) -> Iterator[Iterator[str]]:
    """The lines that a program prints, until the block ends and stops it."""
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout is not None
        try:
            yield process.stdout
        finally:
            process.terminate()


def seconds_to_window(program: Path, environment: dict[str, str]) -> float:
    """From the launch until the X server reports that a window is on the screen."""
    watch = ["timeout", "60", "xev", "-root", "-event", "substructure"]
    with running(watch, environment) as events:
        time.sleep(0.3)  # for xev to connect
        start = time.perf_counter()
        with running([str(program)], environment):
            if not any(line.startswith("MapNotify") for line in events):
                raise SystemExit(f"{program} opened no window.")
            return time.perf_counter() - start


def main() -> None:
    folder = Path(sys.argv[1] if len(sys.argv) > 1 else ROOT / "dist" / "phonoscope")
    if not (folder / "phonoscope").is_file():
        raise SystemExit(f"There is no program in {folder}. Run `pyinstaller build.spec` first.")
    size = sum(path.lstat().st_size for path in folder.rglob("*") if not path.is_dir())
    print(f"Unpacked size: {size / 1e6:.0f} MB")
    programs = {"Bare Qt window": build_bare_window(), "Phonoscope": folder / "phonoscope"}
    server = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1280x720x24"]
    with tempfile.TemporaryDirectory() as home, running(server, dict(os.environ)) as display:
        environment = {"DISPLAY": f":{next(display).strip()}", "HOME": home, "LANG": "C.UTF-8"}
        environment["PATH"] = os.defpath
        runs = [
            [seconds_to_window(each, environment) for each in programs.values()]
            for _ in range(RUNS + 1)
        ]
    # The first run fills the disk's cache.
    medians = [statistics.median(own) for own in zip(*runs[1:], strict=True)]
    for name, seconds in zip(programs, medians, strict=True):
        print(f"{name}: {seconds:.3f} s to its first window (median of {RUNS})")
    print(f"Ratio: {medians[1] / medians[0]:.2f}")


if __name__ == "__main__":
    main()
