"""Runs the YOLO on ONNX Runtime."""

from pathlib import Path
from typing import cast

import cv2
import numpy as np
import onnxruntime
from numpy.typing import NDArray

from ..basics.errors import InputError
from ..basics.frame import Pixels
from .boxes import CLASS_NAMES, FEWEST_CLASSES, LEAST_CONFIDENCE, Box, Kind
from .stock_export import StockExport

FORMAT_KEY = "timbertap_detector"
FORMAT_VERSION = "1"
STRIDE = 32
"""A picture's sides must be multiples of this."""

FAINTEST_HINT = 0.1
_HINTS = Kind.BRANCH, Kind.SMOKE, Kind.COUNTER, Kind.PLAY_BUTTON
"""Boxes of these kinds are kept when fainter, as a timer bar, its absence, a reader or a logo can bear them out."""

NMS_IOU = 0.3
_KINDS = list(Kind)
_LEAST = np.array([[FAINTEST_HINT if kind in _HINTS else LEAST_CONFIDENCE] for kind in Kind], np.float32)
_REMEDY = "pass a detector.onnx from `timbertap train detector`, or reinstall timbertap for the shipped one"


def open_network(path: Path, remedy: str) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # A second thread saves little on so small a network, and takes a core from the game.
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    try:
        return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors have no common base.
        raise InputError(f"{path} is damaged or is not an ONNX model: {remedy}.") from error


class Detector:
    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise InputError(f"There is no detector at {path}: {_REMEDY}.")
        self._session = open_network(path, _REMEDY)
        metadata = self._session.get_modelmeta().custom_metadata_map
        names = metadata.get("classes", "").split(",")
        if FORMAT_KEY not in metadata and "names" in metadata:
            stock = StockExport(self._session, path)
            names, self._run = stock.names, stock.run
        elif metadata.get(FORMAT_KEY, FORMAT_VERSION) == FORMAT_VERSION:
            self._run = self._run_our_export
        else:
            raise InputError(f"{path} is not in detector format {FORMAT_VERSION}: upgrade timbertap.")
        if names != CLASS_NAMES[: max(FEWEST_CLASSES, len(names))]:
            raise InputError(f"{path} detects other classes than {', '.join(CLASS_NAMES)}, in that order: {_REMEDY}.")

    def detect(
        self, picture: Pixels, scale: float = 1.0, origin: tuple[float, float] = (0, 0), least: float | None = None
    ) -> list[Box]:
        """Boxes, surest first, in the pixels of a frame that shows in `picture` from `origin` on at `scale`."""
        output = self._run(picture)
        scores = output[4:]
        found = np.flatnonzero(scores > (least or _LEAST[: len(scores)]))
        if not len(found):
            return []
        kinds, anchors = divmod(found, scores.shape[1])
        # With so few boxes, lists are quicker than arrays.
        corners, confidences, classes = output[:4].T[anchors].tolist(), scores.take(found).tolist(), kinds.tolist()
        extents = [(left, top, right - left, bottom - top) for left, top, right, bottom in corners]
        boxes = []
        for index in cv2.dnn.NMSBoxesBatched(extents, confidences, classes, 0, NMS_IOU):
            # Rounded, so that a recording can hold them exactly and briefly.
            place = (round(value / scale + start, 1) for value, start in zip(corners[index], origin * 2, strict=True))
            boxes.append(Box(_KINDS[classes[index]], *place, confidence=round(confidences[index], 2)))
        return boxes

    def _run_our_export(self, picture: Pixels) -> NDArray[np.float32]:
        return cast(NDArray[np.float32], self._session.run(None, {"picture": picture})[0])
