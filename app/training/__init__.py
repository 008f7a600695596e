"""Training policies: which game, which settings, and what the user sees meanwhile."""
