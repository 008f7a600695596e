"""The commands and their pages: the only package that knows all the others."""
