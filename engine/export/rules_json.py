"""`read_rules` under its documented import path."""

from engine.report.rules.rules_json import read_rules

__all__ = ["read_rules"]
