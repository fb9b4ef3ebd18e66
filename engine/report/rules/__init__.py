"""An analysis and its rules, for people and for other programs."""
