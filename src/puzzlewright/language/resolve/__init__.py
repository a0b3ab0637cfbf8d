"""Names get their meanings, and everything but the rules takes its final form."""
