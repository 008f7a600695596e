"""Writes a network as ONNX, for play."""

import io
import warnings
from pathlib import Path

import onnx
import torch

from ...basics.errors import TimbertapError
from ...basics.files import write_atomically


def as_input(pictures: torch.Tensor) -> torch.Tensor:
    """From bytes in rows of BGR pixels to what a network takes."""
    return pictures.permute(0, 3, 1, 2).float() * (1 / 255)


def write_onnx(
    network: torch.nn.Module, shape: tuple[int, int], output: str, metadata: dict[str, str], path: Path
) -> None:
    """`network` takes one BGR picture of bytes. `shape` is the height and width of any such picture."""
    graph = io.BytesIO()
    try:
        with warnings.catch_warnings(action="ignore"):  # The tracer remarks on every shape it sees.
            torch.onnx.export(
                network,
                (torch.zeros(*shape, 3, dtype=torch.uint8),),
                graph,  # pyright: ignore[reportArgumentType]
                input_names=["picture"],
                output_names=[output],
                dynamic_axes={"picture": {0: "height", 1: "width"}},
                opset_version=17,
                dynamo=False,  # The newer exporter needs onnxscript, which nothing else does.
            )
    except (TypeError, NotImplementedError, ImportError) as error:
        raise TimbertapError(
            f"torch {torch.__version__} has no TorchScript exporter: install torch 2.16, and run this again."
        ) from error
    model = onnx.load_from_string(graph.getvalue())
    onnx.helper.set_model_props(model, metadata)
    write_atomically(path, model.SerializeToString())
