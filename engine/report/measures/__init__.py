"""Measures and effects as sentences, tables and files."""
