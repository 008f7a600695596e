"""Errors that the command line shows as one line. Each message names the cause and the remedy."""


class TimbertapError(Exception):
    """A failure while running."""

    exit_code = 1


class InputError(TimbertapError):
    """Bad usage or bad input."""

    exit_code = 2


class Stopped(Exception):
    """The user asked the bot to stop. Not a failure."""
