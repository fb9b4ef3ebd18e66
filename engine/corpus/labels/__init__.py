"""Read label files of every format into tiers, and find the phones among them."""
