"""The parts of the self-test. Each takes the `Tour`, and returns a line on what it found."""
