"""Write a file whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from engine.errors import PhonoscopeError


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Open a hidden file that takes the place of `path` once the block has succeeded."""
    draft = path.with_name(f".phonoscope-{os.urandom(6).hex()}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    except OSError as error:
        raise PhonoscopeError(
            f"Could not write {path}: {error.strerror or error}. "
            "Choose another folder, or make room in this one."
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def write_text(path: Path, text: str, encoding: str = "utf-8") -> None:
    with replacing(path) as stream:
        stream.write(text.encode(encoding))
