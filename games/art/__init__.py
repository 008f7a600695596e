"""Sprites drawn from a seed. The built-in game asks for tasteful ones, training for wild ones."""
