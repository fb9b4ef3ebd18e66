"""Phonoscope's analyses, with no window."""
