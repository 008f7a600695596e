"""The policy file: safetensors, with one JSON record in its header. It serves for play and to resume."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from ..basics.errors import InputError
from ..basics.files import write_atomically

FORMAT_KEY = "timbertap_policy"
FORMAT_VERSION = 1
_REMEDY = "pass a policy.safetensors from `timbertap train policy`, or reinstall timbertap for the shipped one"

type Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Saved:
    arrays: dict[str, Floats]
    record: dict[str, Any]

    def layers(self, *parts: str) -> list[tuple[Floats, Floats]]:
        """Weights, inputs first, and biases."""
        names = [f"{part}.{index}" for part in parts for index in range(len(self.arrays))]
        found = [name for name in names if f"{name}.weight" in self.arrays]
        return [(self.arrays[f"{name}.weight"], self.arrays[f"{name}.bias"]) for name in found]


def save_policy(path: Path, saved: Saved) -> None:
    header = {FORMAT_KEY: json.dumps({"version": FORMAT_VERSION, **saved.record})}
    write_atomically(path, safetensors.numpy.save(saved.arrays, header))


def load_policy(path: Path) -> Saved:
    if not path.is_file():
        raise InputError(f"There is no policy at {path}: {_REMEDY}.")
    try:
        with safetensors.safe_open(path, "numpy") as file:
            record = json.loads((file.metadata() or {})[FORMAT_KEY])
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except (safetensors.SafetensorError, KeyError, ValueError) as error:
        raise InputError(f"{path} is damaged or is not a policy: {_REMEDY}.") from error
    if record.pop("version") != FORMAT_VERSION:
        raise InputError(f"{path} is not in policy format {FORMAT_VERSION}: upgrade timbertap.")
    return Saved(arrays, record)
