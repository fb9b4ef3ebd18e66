"""Write results as text, tables, TextGrids and reports."""
