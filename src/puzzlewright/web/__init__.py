"""The browser page and its server. The engine runs every turn; the page keeps time and draws."""
