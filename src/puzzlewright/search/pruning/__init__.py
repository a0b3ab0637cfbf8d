"""Proofs that let a search skip states. Each gives its argument, and refuses what that does not cover."""
