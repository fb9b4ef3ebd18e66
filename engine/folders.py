"""Where Phonoscope keeps its own files. PHONOSCOPE_HOME moves them all."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """For what can be computed again."""
    return _moved("cache") or platformdirs.user_cache_path("Phonoscope", appauthor=False)


def state_folder() -> Path:
    """For autosaves, preferences and the log."""
    return _moved("state") or platformdirs.user_state_path("Phonoscope", appauthor=False)


def _moved(name: str) -> Path | None:
    home = os.environ.get("PHONOSCOPE_HOME")
    return Path(home) / name if home else None
