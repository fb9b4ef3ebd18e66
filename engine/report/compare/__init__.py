"""Comparisons, sweeps and applications, for people and for other programs."""
