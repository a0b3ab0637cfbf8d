"""The language server. `server.py` lists its features, and `document.py` is what they all read."""
