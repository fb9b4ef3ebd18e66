"""Find recordings, read their audio and labels, and split them by speaker."""
