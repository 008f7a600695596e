"""Frames and taps over ADB."""
