"""Trains the detector, in torch. Playing imports none of this."""
