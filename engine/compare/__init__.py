"""Compare the rules of two analyses, follow them into noise, and try them on new speech."""
