"""The detector in torch: building it with ultralytics, and saving it for play and for fine-tuning."""

import copy
import io
import os
import tempfile
import warnings
from pathlib import Path
from types import SimpleNamespace

import onnx
import safetensors.torch
import torch

from ..basics.files import write_atomically
from .boxes import CLASS_NAMES
from .detector import FORMAT_KEY, FORMAT_VERSION

# Unless told before its import, ultralytics sends analytics, runs pip and writes global settings.
_settings_folder = tempfile.TemporaryDirectory(prefix="timbertap-")
os.environ.update(YOLO_OFFLINE="1", YOLO_AUTOINSTALL="0", YOLO_VERBOSE="0", YOLO_CONFIG_DIR=_settings_folder.name)
os.environ.pop("ULTRALYTICS_API_KEY", None)

from ultralytics.nn.tasks import DetectionModel  # noqa: E402

__all__ = ["DetectionModel", "as_input", "build_network", "save_network"]


def build_network() -> DetectionModel:
    layout = Path(__file__).with_name("network.yaml")
    network = DetectionModel(str(layout), verbose=False)
    # The loss's gains. Classes weigh more than ultralytics' 0.5: a wrong box kills, a loose one does not.
    vars(network)["args"] = SimpleNamespace(box=5.0, cls=1.5, dfl=1.5)
    return network


class _ForPlay(torch.nn.Module):
    """Takes one BGR picture as OpenCV holds it, so that play spends no time on conversion."""

    def __init__(self, network: DetectionModel) -> None:
        super().__init__()
        self.network = copy.deepcopy(network).cpu().eval().fuse(verbose=False)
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
    write_atomically(folder / "detector.safetensors", safetensors.torch.save(tensors, metadata))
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
    write_atomically(folder / "detector.onnx", model.SerializeToString())
