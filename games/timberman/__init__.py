"""The built-in Timberman."""
