"""Explains a turn that has been played: why a rule did not fire, and how near it came."""
