"""Codes and their predictions, in words and in files."""
