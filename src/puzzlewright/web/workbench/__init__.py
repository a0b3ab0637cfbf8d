"""The author's side of the game page. It has a socket of its own, and `session` answers it."""
