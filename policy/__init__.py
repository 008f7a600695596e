"""The actor for play, in numpy, and the learners that make it, in torch."""
