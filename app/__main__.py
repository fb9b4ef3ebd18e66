"""The entry point of `python -m app` and of the standalone program."""

import sys

from app.cli import main

sys.exit(main())
