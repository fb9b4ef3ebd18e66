"""Files that ship with the program."""

from pathlib import Path

RESOURCES = Path(__file__).parent
EXAMPLE_CORPUS = RESOURCES / "example"
# Not speakers.csv, which would be found unasked and put saved results on the example out of date.
EXAMPLE_SPEAKERS = "voices.csv"
