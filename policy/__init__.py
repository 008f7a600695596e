"""From six ternary values to a side."""
