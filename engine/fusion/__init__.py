"""Train phone classifiers and fuse them with uninorms."""
