"""One module a command. Each parses, calls and prints, and imports heavy libraries only when run."""
