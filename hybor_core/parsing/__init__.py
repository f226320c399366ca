"""From bytes to text and TOML tables, as people save and type them. Nothing here knows a game."""
