"""The detector in torch: building it with ultralytics, and saving it for play and for fine-tuning."""

import copy
import io
import os
import re
import tempfile
import warnings
from pathlib import Path
from types import SimpleNamespace
from typing import Any, cast

import onnx
import safetensors.torch
import torch
from PIL import Image

from ...basics.errors import InputError
from ...basics.files import write_atomically
from ..boxes import CLASS_NAMES
from ..detector import FORMAT_KEY, FORMAT_VERSION, STRIDE

# Unless told before its import, ultralytics sends analytics, runs pip and writes global settings.
_settings_folder = tempfile.TemporaryDirectory(prefix="timbertap-")
os.environ.update(YOLO_OFFLINE="1", YOLO_AUTOINSTALL="0", YOLO_VERBOSE="0", YOLO_CONFIG_DIR=_settings_folder.name)
os.environ.pop("ULTRALYTICS_API_KEY", None)
_open_picture = Image.open

from ultralytics.nn.tasks import DetectionModel, yaml_model_load  # noqa: E402
from ultralytics.utils import ROOT  # noqa: E402

Image.open = _open_picture  # ultralytics' stand-in answers a bad picture by importing a missing plug-in.

__all__ = ["DetectionModel", "as_input", "build_network", "load_weights", "save_network"]


def build_network(model: str | None, seed: int) -> DetectionModel:
    """Ours, or one of ultralytics' by its name. Nobody else's layout, since ultralytics runs code from those."""
    torch.manual_seed(seed)
    layout: Any = _stock_layout(model) if model else _layout(Path(__file__).with_name("network.yaml"))
    network = DetectionModel(layout | {"end2end": False}, nc=len(CLASS_NAMES), verbose=False)
    if STRIDE % int(network.stride.max()):
        raise _unknown(model)
    # The loss's gains. Classes weigh more than ultralytics' 0.5: a wrong box kills, a loose one does not.
    vars(network)["args"] = SimpleNamespace(box=5.0, cls=1.5, dfl=1.5)
    return network


def load_weights(network: torch.nn.Module, path: Path) -> None:
    try:
        network.load_state_dict(safetensors.torch.load_file(path))
    except (RuntimeError, FileNotFoundError, safetensors.SafetensorError) as error:
        remedy = "delete it to start afresh" if "checkpoint" in path.name else "reinstall timbertap"
        raise InputError(f"{path} is missing, damaged or from another --model: {remedy}.") from error


def _stock_layout(model: str) -> dict[str, Any]:
    name = model.removesuffix(".yaml")
    unscaled = re.sub(r"(\d+)[nsmlx]", r"\1", name, count=1)
    for stock in (ROOT / "cfg" / "models").rglob("*.yaml"):
        if stock.stem in (name, unscaled):
            layout = _layout(stock.with_stem(name))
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


def as_input(pictures: torch.Tensor) -> torch.Tensor:
    """From bytes in rows of BGR pixels to what the network takes."""
    return pictures.permute(0, 3, 1, 2).float() * (1 / 255)


def save_network(network: DetectionModel, folder: Path) -> None:
    """Write detector.onnx and detector.safetensors."""
    metadata = {FORMAT_KEY: FORMAT_VERSION, "classes": ",".join(CLASS_NAMES)}
    tensors = {name: tensor.cpu().contiguous() for name, tensor in network.state_dict().items()}
    graph = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # The tracer remarks on every shape it sees.
        torch.onnx.export(
            _ForPlay(network),
            (torch.zeros(192, 128, 3, dtype=torch.uint8),),
            graph,  # pyright: ignore[reportArgumentType]
            input_names=["picture"],
            output_names=["boxes"],
            dynamic_axes={"picture": {0: "height", 1: "width"}},
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load_from_string(graph.getvalue())
    onnx.helper.set_model_props(model, metadata)
    write_atomically(folder / "detector.safetensors", safetensors.torch.save(tensors, metadata))
    write_atomically(folder / "detector.onnx", model.SerializeToString())
