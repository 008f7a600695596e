"""Adding frames to a dataset, and the page on which people correct them."""
