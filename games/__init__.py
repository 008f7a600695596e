"""The built-in game: rules, art and renderer."""
