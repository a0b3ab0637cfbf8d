"""PuzzleScript text becomes a `Definition`."""
