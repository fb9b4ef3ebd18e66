"""The figures, drawn in pyqtgraph."""
