"""From queries to classes of tokens, and from those to rows with their scaling and splits."""
