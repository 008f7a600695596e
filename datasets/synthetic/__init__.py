"""Randomly drawn scenes: all that the shipped detector is trained on."""
