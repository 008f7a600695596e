"""The loop and the command line: the only package that knows all the others."""

import os

# pygame greets on standard output, which belongs to `--json`.
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
