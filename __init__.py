"""A bot that plays Timberman from its pixels. `timbertap.api` is the part that programs may rely on."""

import os

# Libraries read these as they are imported, and every module of ours is imported after this one.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # ONNX Runtime would store a device id and report each run to Microsoft.
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # pygame greets on standard output, which is for `--json`.
