"""Quantize the frames, train the network on them, and prune it."""
