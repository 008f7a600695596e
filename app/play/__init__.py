"""Live play and the demo: connects the bot to a game, and tells the user how it goes."""
