"""Labelled frames: the store, its checks, and other tools' formats."""
