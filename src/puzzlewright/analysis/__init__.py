"""Proofs about a game's rules: every argument that may cut a search, or leave work out of a turn."""
