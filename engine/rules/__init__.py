"""Turn a network into if-then rules, score them, and put them into words."""
