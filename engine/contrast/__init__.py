"""From classes of phones to the tokens and frames that stand for them."""
