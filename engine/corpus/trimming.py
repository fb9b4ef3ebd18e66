"""Keep a cache folder within its size."""

from contextlib import suppress
from pathlib import Path


def trim_folder(folder: Path, most_bytes: float) -> int:
    """Delete the oldest files until the rest fit, and return the size of the rest."""
    files: list[tuple[int, int, Path]] = []
    for path in folder.glob("*"):
        with suppress(OSError):  # another run may be trimming too
            status = path.stat()
            files.append((status.st_mtime_ns, status.st_size, path))
    total = sum(size for _, size, _ in files)
    for _, size, path in sorted(files):
        if total <= most_bytes:
            break
        with suppress(OSError):
            path.unlink()
            total -= size
    return total
