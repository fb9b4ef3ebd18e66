"""Test, build and self-test the Windows program on Linux, under Wine.

    python -m tools.wine                       every step
    python -m tools.wine test -- tests/window  one step; the words after -- go to pytest
    python -m tools.wine build self-test compare

Run it where Phonoscope is installed, with micromamba on the path, after
`apt-get install wine wine64 gcc-mingw-w64-x86-64-win32 xvfb xauth`. It sets itself up on first
use, and again when pyproject.toml changes.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from tools.same_results import compare_folders

ROOT = Path(__file__).resolve().parents[1]
PYTHON_VERSION = "3.12"
# pip reads requirements' markers for the system that it runs on, so it would miss these.
ONLY_ON_WINDOWS = ("colorama", "pefile", "pywin32-ctypes", "tzdata")
SWITCHED_OFF = "mscoree,mshtml,winedbg.exe,winemenubuilder.exe"  # they would wait for a click
MINGW = "x86_64-w64-mingw32"
STEPS = ("test", "build", "self-test", "compare")
# Wine's DirectWrite is so slow that a page of text takes seconds, so FreeType draws it.
REAL_WINDOWS = "windows:fontengine=freetype"
COMPARED = {
    "measure": ["measure", "--class", "s", "--class", "sh"],
    "token-rules": ["rules", "--unit", "token", "--class", "r", "--class", "l"],
    "frame-rules": ["rules"],
}


class Wine:
    """A folder that holds Wine's drive, a Windows Python, and all that they make."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.python = self.folder / "python"
        self.packages = self.python / "Lib" / "site-packages"
        self.program = self.folder / "dist" / "phonoscope" / "phonoscope.exe"
        self.system = self.folder / "drive" / "drive_c" / "windows" / "system32"

    def set_up(self) -> None:
        project, stamp = (ROOT / "pyproject.toml").read_text("utf-8"), self.folder / "installed.txt"
        listed = tomllib.loads(project)["project"]
        wanted = [*listed["dependencies"], *listed["optional-dependencies"]["test"], "pyinstaller"]
        if stamp.exists() and stamp.read_text() == str(wanted):
            return
        if not self.python.exists():
            create = ["micromamba", "create", "-yq", "-c", "conda-forge", "--platform", "win-64"]
            call(*create, "-p", self.python, f"python={PYTHON_VERSION}", "icu", "ucrt")
        shutil.copyfile(self.python / "LICENSE_PYTHON.txt", self.python / "LICENSE.txt")
        shutil.rmtree(self.packages)
        pip = [sys.executable, "-m", "pip", "install", "-q", "--no-compile", "--only-binary=:all:"]
        windows = ["--platform", "win_amd64", "--python-version", PYTHON_VERSION]
        call(*pip, *windows, "--target", self.packages, *wanted, *ONLY_ON_WINDOWS)
        # Python calls two functions that Wine 8 lacks, but has other ways if they are not there.
        (self.python / "DLLs" / "_wmi.pyd").unlink(missing_ok=True)
        (self.packages / "sitecustomize.py").write_text("import _winapi\ndel _winapi.CopyFile2\n")
        self.run("wineboot", "--init")
        self.run("winecfg", "-v", "win10")
        self._supply_system_libraries()
        stamp.write_text(str(wanted))

    def run(self, *words: object, with_python: bool = False, platform: str = "offscreen") -> None:
        """Run a Windows program on a virtual screen, from the top of the checkout."""
        environment = {name: value for name, value in os.environ.items() if "PYTHON" not in name}
        environment |= {
            "WINEPREFIX": str(self.folder / "drive"),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": f"ucrtbase,mscms=n,b;{SWITCHED_OFF}=",
            "WINEPATH": on_z(self.python / "Library" / "bin") if with_python else "",
            "PHONOSCOPE_HOME": on_z(self.folder / "home"),
            "WINEQT_QPA_PLATFORM": platform,  # Wine passes on QT_ variables only with this prefix
        }
        screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1366x768x24"]
        # Python under Wine starts only if all three streams are pipes. The server must go with
        # the screen, or the next program would look for its windows on a screen that has gone.
        piped = 'true | wine "$@" 2>&1 | cat; status=${PIPESTATUS[1]}; wineserver -w; exit $status'
        call(*screen, "bash", "-c", piped, "wine", *words, environment=environment)

    def test(self, words: list[str]) -> None:
        python = self.python / "python.exe"
        self.run(python, "-m", "pytest", "-q", *words, with_python=True, platform=REAL_WINDOWS)

    def build(self) -> None:
        places = [
            "--distpath",
            on_z(self.folder / "dist"),
            "--workpath",
            on_z(self.folder / "work"),
        ]
        build = ["-m", "PyInstaller", "--noconfirm", "--log-level", "WARN", *places, "build.spec"]
        self.run(self.python / "python.exe", *build, with_python=True)

    def self_test(self) -> None:
        pictures = self.folder / "screenshots"
        self.run(self.program, "self-test", "--screenshots", on_z(pictures), platform=REAL_WINDOWS)
        print(f"Its pictures are in {pictures}.")

    def compare(self, corpus: Path) -> None:
        """Stop unless the Windows program and the source on Linux write the same, to rounding."""
        results = self.folder / "results"
        for old in (results, self.folder / "home"):
            shutil.rmtree(old, ignore_errors=True)
        for name, words in COMPARED.items():
            linux, windows = results / f"{name}-linux", results / f"{name}-windows"
            call(sys.executable, "-m", "app", *words, "--out", linux, corpus)
            self.run(self.program, *words, "--out", on_z(windows), on_z(corpus))
            print(f"{name}: {compare_folders(linux, windows)}")

    def _supply_system_libraries(self) -> None:
        """Windows 10 has two libraries that Qt needs, and that Wine 8 lacks wholly or in part."""
        qt, libraries = self.packages / "PySide6", self.python / "Library" / "bin"
        (icu,) = libraries.glob("icuuc[0-9]*.dll")
        version = icu.stem.removeprefix("icuuc")
        for each in (icu, libraries / f"icudt{version}.dll", self.python / "ucrtbase.dll"):
            shutil.copyfile(each, self.system / each.name)
        (libraries / "icuuc.dll").unlink(missing_ok=True)  # its names end in the version
        names = imported(qt / "Qt6Core.dll", "icuuc.dll")
        forwarded = "".join(f"{name} = {icu.stem}.{name}_{version}\n" for name in names)
        self._link("icuuc.def", f"EXPORTS\n{forwarded}")
        names = imported(qt / "plugins" / "platforms" / "qwindows.dll", "mscms.dll")
        self._link(
            "mscms.c", "".join(f"long long {name}(void) {{ return 0; }}\n" for name in names)
        )

    def _link(self, name: str, text: str) -> None:
        source = self.folder / name
        source.write_text(text)
        call(f"{MINGW}-gcc", "-shared", "-o", self.system / f"{source.stem}.dll", source)


def imported(program: Path, library: str) -> list[str]:
    """The names of the functions that `program` takes from `library`."""
    listing = subprocess.check_output([f"{MINGW}-objdump", "-p", program], text=True)
    table = listing.split(f"DLL Name: {library}\n")[1].split("\n\n")[0]
    return re.findall(r"^\t[0-9a-f]+\s.*\s(\w+)$", table, re.MULTILINE)


def on_z(path: Path) -> str:
    """The path as Wine's programs see it."""
    return "Z:" + str(path.resolve()).replace("/", "\\")


def call(*words: object, environment: dict[str, str] | None = None) -> None:
    if status := subprocess.call([str(word) for word in words], cwd=ROOT, env=environment):
        raise SystemExit(f"That step failed, with status {status}.")


def main(words: list[str]) -> None:
    split = words.index("--") if "--" in words else len(words)
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("steps", nargs="*", metavar="STEP", help=f"any of {', '.join(STEPS)}")
    parser.add_argument("--folder", type=Path, default=ROOT / "build" / "wine", help="takes 3 GB")
    parser.add_argument(
        "--corpus", type=Path, default=ROOT.parent / "shared" / "corpora" / "timit-sample"
    )
    arguments = parser.parse_args(words[:split])
    if unknown := set(arguments.steps) - set(STEPS):
        parser.error(f"there is no step {unknown.pop()}")
    wine = Wine(arguments.folder)
    wine.set_up()
    for step, act in zip(
        STEPS,
        (
            lambda: wine.test(words[split + 1 :]),
            wine.build,
            wine.self_test,
            lambda: wine.compare(arguments.corpus.resolve()),
        ),
        strict=True,
    ):
        if step in (arguments.steps or STEPS):
            print(f"== {step}", flush=True)
            act()


if __name__ == "__main__":
    main(sys.argv[1:])
