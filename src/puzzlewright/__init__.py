"""Play, solve and check turn-based puzzles."""
