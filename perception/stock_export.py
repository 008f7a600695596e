"""Runs a detector that ultralytics itself has exported, as if it were one of ours."""

import ast
from pathlib import Path
from typing import cast

import cv2
import numpy as np
import onnxruntime
from numpy.typing import NDArray

from ..basics.errors import InputError
from ..basics.frame import Pixels

PADDING_GREY = 114
"""What ultralytics pads its training pictures with."""


class StockExport:
    def __init__(self, session: onnxruntime.InferenceSession, path: Path) -> None:
        metadata, self._input = session.get_modelmeta().custom_metadata_map, session.get_inputs()[0]
        if (metadata.get("task"), metadata.get("batch"), self._input.type) != ("detect", "1", "tensor(float)"):
            raise InputError(
                f"{path} is not a float32 detector of single pictures: use plain `yolo export format=onnx`."
            )
        self._session = session
        self.names = list(ast.literal_eval(metadata["names"]).values())
        self._size: list[int] = ast.literal_eval(metadata["imgsz"])
        self._has_fixed_size = isinstance(self._input.shape[2], int)
        self._stride = int(metadata["stride"])

    def run(self, picture: Pixels) -> NDArray[np.float32]:
        """Left, top, right, bottom and a score for each class, by anchor."""
        # It was trained on whole frames that fill its input, and a view shows about as much as such a frame.
        scale = min(side / seen for side, seen in zip(self._size, picture.shape, strict=False))
        height, width = (max(1, round(side * scale)) for side in picture.shape[:2])
        size = self._size if self._has_fixed_size else [side + -side % self._stride for side in (height, width)]
        padded = np.full((*size, 3), PADDING_GREY, np.uint8)
        padded[:height, :width] = cv2.resize(picture, (width, height))
        batch = cv2.dnn.blobFromImage(padded, 1 / 255, swapRB=True)
        output = cast(NDArray[np.float32], self._session.run(None, {self._input.name: batch})[0])[0]
        if output.shape[1] == 6:  # Exported end to end: a row of corners, score and class for each box.
            corners, scores = output.T[:4], output[:, 4] * (output[:, 5] == np.arange(len(self.names))[:, None])
        else:
            centres, halves = output[:2], output[2:4] / 2
            corners, scores = np.vstack([centres - halves, centres + halves]), output[4:]
        return np.vstack([corners / scale, scores])
