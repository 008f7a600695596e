"""The detector in torch: building it with ultralytics, and saving it for play and for fine-tuning."""

import copy
import os
import re
import tempfile
from pathlib import Path
from types import SimpleNamespace
from typing import Any, cast

import safetensors.torch
import torch
from PIL import Image

from ...basics.errors import InputError
from ...basics.files import write_atomically
from ..boxes import CLASS_NAMES
from ..detector import FORMAT_KEY, FORMAT_VERSION, STRIDE
from .export import as_input, write_onnx

# Unless told before its import, ultralytics sends analytics, runs pip and writes global settings.
_settings_folder = tempfile.TemporaryDirectory(prefix="timbertap-")
os.environ.update(YOLO_OFFLINE="1", YOLO_AUTOINSTALL="0", YOLO_VERBOSE="0", YOLO_CONFIG_DIR=_settings_folder.name)
os.environ.pop("ULTRALYTICS_API_KEY", None)
_open_picture = Image.open

from ultralytics.nn.tasks import DetectionModel, guess_model_scale, yaml_model_load  # noqa: E402
from ultralytics.utils import ROOT  # noqa: E402

Image.open = _open_picture  # ultralytics' stand-in answers a bad picture by importing a missing plug-in.

__all__ = ["DetectionModel", "build_network", "load_weights", "save_network"]

_CLASS_OUTPUT = re.compile(r"\.cv3\.\d+\.2\.(weight|bias)$")
"""In ultralytics' head, the layer with one row for each class."""


def build_network(model: str | None, seed: int) -> DetectionModel:
    """Ours, or one of ultralytics' by its name. Nobody else's layout, since ultralytics runs code from those."""
    torch.manual_seed(seed)
    layout: Any = _stock_layout(model) if model else _layout(Path(__file__).with_name("network.yaml"))
    network = DetectionModel(layout | {"end2end": False, "nc": len(CLASS_NAMES)}, verbose=False)
    if STRIDE % int(network.stride.max()):
        raise _unknown(model)
    # The loss's gains. Classes weigh more than ultralytics' 0.5: a wrong box kills, a loose one does not.
    vars(network)["args"] = SimpleNamespace(box=5.0, cls=1.5, dfl=1.5)
    return network


def load_weights(network: torch.nn.Module, path: Path) -> None:
    """Classes that the file does not know keep the weights that they have."""
    try:
        tensors, present = safetensors.torch.load_file(path), network.state_dict()
        for name in filter(_CLASS_OUTPUT.search, tensors.keys() & present.keys()):
            tensors[name] = torch.cat([tensors[name], present[name][len(tensors[name]) :].cpu()])
        network.load_state_dict(tensors)
    except (RuntimeError, OSError, safetensors.SafetensorError) as error:
        remedy = "delete it to start afresh" if "checkpoint" in path.name else "start from a whole detector.safetensors"
        raise InputError(f"{path} is missing, damaged or from another --model: {remedy}.") from error


def _stock_layout(model: str) -> dict[str, Any]:
    name = model.removesuffix(".yaml")
    unscaled = re.sub(r"(\d+)[nsmlx]", r"\1", name, count=1)
    for stock in (ROOT / "cfg" / "models").rglob("*.yaml"):
        if stock.stem in (name, unscaled):
            # Given the scaled name, ultralytics would also cut a size letter out of a folder named like `env3n`.
            layout = _layout(stock) | {"scale": guess_model_scale(name)}
            if layout["head"][-1][2] == "Detect":
                return layout
    raise _unknown(model)


def _layout(path: Path) -> dict[str, Any]:
    return cast(dict[str, Any], yaml_model_load(str(path)))


def _unknown(model: str | None) -> InputError:
    return InputError(
        f"{model!r} is not a plain detector of ultralytics: give --model yolov3, yolov3-tiny, yolov8n or yolo26n."
    )


class _ForPlay(torch.nn.Module):
    """Takes one BGR picture as OpenCV holds it, so that play spends no time on conversion."""

    def __init__(self, network: DetectionModel) -> None:
        super().__init__()
        self.network: Any = copy.deepcopy(network).cpu().eval().fuse(verbose=False)
        vars(self.network.model[-1]).update(export=True, dynamic=True, format="onnx", xyxy=True)

    def forward(self, picture: torch.Tensor) -> torch.Tensor:
        return self.network(as_input(picture[None]))[0]


def save_network(network: DetectionModel, folder: Path, history: dict[str, str]) -> None:
    """Write detector.onnx and detector.safetensors."""
    metadata = {FORMAT_KEY: FORMAT_VERSION, "classes": ",".join(CLASS_NAMES)} | history
    tensors = {name: tensor.cpu().contiguous() for name, tensor in network.state_dict().items()}
    write_onnx(_ForPlay(network), (192, 128), "boxes", metadata, folder / "detector.onnx")
    write_atomically(folder / "detector.safetensors", safetensors.torch.save(tensors, metadata))
