"""The shipped detector, readers and policy. README.md beside them is their model card."""

from pathlib import Path

DETECTOR = Path(__file__).with_name("detector.onnx")
COUNTER_READER = Path(__file__).with_name("counter.onnx")
TIMER_READER = Path(__file__).with_name("timer.onnx")
POLICY = Path(__file__).with_name("policy.safetensors")
