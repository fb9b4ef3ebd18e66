"""Results as sentences, text, tables and TextGrids."""
