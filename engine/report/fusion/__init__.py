"""A fusion, for people and for other programs."""
