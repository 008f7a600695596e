"""Follows the tree from frame to frame, by multiple-hypothesis tracking."""
