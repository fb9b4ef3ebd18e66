"""Choose and shrink the libraries of the standalone program on Linux. build.spec calls this."""

import ctypes
import re
import struct
import subprocess
from pathlib import Path

from PyInstaller.depend.bindepend import resolve_library_path
from PySide6.QtCore import QLibraryInfo

Entry = tuple[str, str, str]  # PyInstaller's: the name in the bundle, the source, the kind

# A desktop has these, and its own are the ones that match its other libraries.
ON_EVERY_DESKTOP = re.compile(r"lib(mvec|stdc\+\+|gcc_s|X11|systemd|gcrypt|gpg-error|lz4|cap)\.so")
# Qt links to these, though nothing here draws with OpenGL, and a plain desktop may lack them.
OPENGL = ("libEGL.so.1", "libGL.so.1", "libGLX.so.0", "libGLdispatch.so.0")
# Qt has its own data on locales, and asks ICU only to sort, and for time zones.
UNUSED_ICU_DATA = re.compile(
    r"/(brkitr|curr|lang|rbnf|region|translit|unit)/|\.(cnv|cfu|spp)$|/unames|"
    r"/(?!en[._]|res_)[a-z]{2,3}(_\w*)?\.res$"
)


def choose(binaries: list[Entry]) -> list[Entry]:
    added = {name: resolve_library_path(name) for name in OPENGL}
    # QtMultimedia links to libva, for video. Qt's own stand-ins let it load wherever it was built.
    qt = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.LibrariesPath))
    added |= {f"lib{name}": qt / f"libQt6FFmpegStub-{name}" for name in ("va.so.2", "va-drm.so.2")}
    kept = [
        entry
        for entry in binaries
        if entry[0] not in added and not ON_EVERY_DESKTOP.match(entry[0])
    ]
    return kept + [(name, str(source), "BINARY") for name, source in added.items()]


def shrink(binaries: list[Entry], work: Path) -> list[Entry]:
    """The same libraries, with smaller sources that are written under `work`."""
    shrunk: list[Entry] = []
    in_wheels: dict[str, str] = {}
    for name, source, kind in sorted(binaries):
        target = work / name
        target.parent.mkdir(parents=True, exist_ok=True)
        if kind == "SYMLINK":
            shrunk.append((name, source, kind))
        elif ".libs/" in name and in_wheels.setdefault(target.name, name) != name:
            # NumPy and SciPy carry some of the same files, whose names hold their checksums.
            shrunk.append((name, f"../{in_wheels[target.name]}", "SYMLINK"))
        elif target.name.startswith("libicudata"):
            _trim_icu(Path(source), target)
            shrunk.append((name, str(target), kind))
        elif _can_strip(name, Path(source)):
            subprocess.run(["strip", "-o", target, source], check=True)
            shrunk.append((name, str(target), kind))
        else:
            shrunk.append((name, source, kind))
    return shrunk


def _can_strip(name: str, source: Path) -> bool:
    """Not what was patched to find a wheel's own libraries: strip can break that."""
    is_python = name.startswith("libpython") or ".cpython-" in name
    return is_python and b".libs\0" not in source.read_bytes()


def _trim_icu(source: Path, target: Path) -> None:
    """Link ICU's 32 MB data library again with only the items that Qt uses."""
    symbol = f"icudt{source.suffix[1:]}_dat"
    header, items = _read_icu_package(source, symbol)
    kept = {name: data for name, data in items.items() if not UNUSED_ICU_DATA.search(name)}
    (target.parent / "icu.dat").write_bytes(header + _icu_contents(kept, len(header)))
    assembly = f""".section .rodata
        .globl {symbol}
        .type {symbol}, %object
        .balign 16
        {symbol}: .incbin "icu.dat"
        .size {symbol}, . - {symbol}
    """
    subprocess.run(["as", "-o", "icu.o"], input=assembly, text=True, cwd=target.parent, check=True)
    link = ["ld", "-shared", "-z", "noexecstack", "-soname", target.name, "-o", target.name]
    subprocess.run([*link, "icu.o"], cwd=target.parent, check=True)


def _read_icu_package(library: Path, symbol: str) -> tuple[bytes, dict[str, bytes]]:
    """ICU's "CmnD" format: a header, a count, then each item's offsets of name and of data."""
    content = library.read_bytes()
    loaded = ctypes.addressof(ctypes.c_char.in_dll(ctypes.CDLL(library), symbol))
    package = content[content.index(ctypes.string_at(loaded, 1024)) :]
    (header_size,) = struct.unpack_from("=H", package)
    header, body = package[:header_size], package[header_size:]
    if header[12:16] != b"CmnD":
        raise SystemExit(f"{library} holds its data in a format that is new to this script.")
    (count,) = struct.unpack_from("=I", body)
    entries = list(struct.iter_unpack("=II", body[4 : 4 + 8 * count]))
    ends = [start for _, start in entries[1:]] + [len(body)]
    return header, {
        body[name : body.index(0, name)].decode(): body[start:end]
        for (name, start), end in zip(entries, ends, strict=True)
    }


def _icu_contents(items: dict[str, bytes], header_size: int) -> bytes:
    table, rest = struct.pack("=I", len(items)), bytearray()
    start = 4 + 8 * len(items)
    for name, data in items.items():
        name_at = start + len(rest)
        rest += name.encode() + b"\0"
        rest += bytes(-(header_size + start + len(rest)) % 16)
        table += struct.pack("=II", name_at, start + len(rest))
        rest += data
    return table + rest
