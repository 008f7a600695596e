"""A Unity ML-Agents build as a Gymnasium env."""
