"""The few things that every other package needs. Imports none of them."""
