"""Files that ship with the program."""

from pathlib import Path

RESOURCES = Path(__file__).parent
EXAMPLE_CORPUS = RESOURCES / "example"
