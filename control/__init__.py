"""Frame sources and tappers."""
