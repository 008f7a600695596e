"""The shipped detector and policy. README.md beside them is their model card."""

from pathlib import Path

DETECTOR = Path(__file__).with_name("detector.onnx")
POLICY = Path(__file__).with_name("policy.safetensors")
