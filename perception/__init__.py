"""From pixels to six ternary values."""
