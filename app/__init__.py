"""Phonoscope's window and command line. It shows what the engine computes."""
