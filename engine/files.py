"""Write a file whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from engine.errors import PhonoscopeError


@contextmanager
def replacing(path: Path, *, durable: bool = True) -> Iterator[BinaryIO]:
    """Open a hidden file that takes the place of `path` once the block has succeeded.

    Only a `durable` file waits for the disk, and so is whole after a power cut too.
    """
    draft = path.with_name(f".phonoscope-{os.urandom(6).hex()}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as stream:
            yield stream
            if durable:
                stream.flush()
                os.fsync(stream.fileno())
        try:
            draft.replace(path)
        except PermissionError as error:
            raise in_use(path) from error
    except OSError as error:
        raise PhonoscopeError(
            f"Could not write {path}: {error.strerror or error}. "
            "Choose another folder, or make room in this one."
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def in_use(path: Path) -> PhonoscopeError:
    """Return the error for a file that may not be replaced or moved, as an open one on Windows."""
    return PhonoscopeError(
        f"Could not replace {path}: it is open in another program, such as Excel, or it is "
        "read-only. Close it there and try again, or choose another name."
    )


def write_text(path: Path, text: str, encoding: str = "utf-8") -> None:
    """Write `text` to `path`, whole or not at all, with its line ends as they are."""
    with replacing(path) as stream:
        stream.write(text.encode(encoding))
