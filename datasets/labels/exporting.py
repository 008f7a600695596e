"""Writes a dataset's reviewed frames for other tools, by supervision."""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import yaml
from supervision import DetectionDataset, Detections

from ...basics.errors import InputError
from ...perception.boxes import CLASS_NAMES, Box
from .splits import split
from .store import Dataset, Label


def export_labels(dataset: Dataset, labels: list[Label], form: str, out: Path) -> None:
    if out.is_file() or (out.is_dir() and any(out.iterdir())):
        raise InputError(f"{out} is not empty, and an export never overwrites: give --out a new folder.")
    out = out.resolve()
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".timbertap-", dir=out.parent) as scratch:
        folder = Path(scratch, "export")
        if form == "yolo":
            _write_yolo(dataset, labels, folder)
        elif form == "coco":
            _as_supervision(dataset, labels).as_coco(str(folder / "images"), str(folder / "annotations.json"))
        else:
            # VOC holds whole numbers, and supervision would round down.
            whole = [
                replace(each, boxes=tuple(Box(box.kind, *map(round, box[1:5])) for box in each.boxes))
                for each in labels
            ]
            _as_supervision(dataset, whole).as_pascal_voc(str(folder / "JPEGImages"), str(folder / "Annotations"))
        if out.exists():
            out.rmdir()
        folder.rename(out)


def as_detections(boxes: list[Box] | tuple[Box, ...]) -> Detections:
    table = np.array(boxes, float).reshape(-1, len(Box._fields))
    return Detections(table[:, 1:5], class_id=table[:, 0].astype(int), confidence=table[:, 5])


def _write_yolo(dataset: Dataset, labels: list[Label], folder: Path) -> None:
    held = split(labels)[1]
    held_ids = {label.id for label in held}
    for name, part in (("train", [label for label in labels if label.id not in held_ids]), ("val", held)):
        if part:
            _as_supervision(dataset, part).as_yolo(str(folder / name / "images"), str(folder / name / "labels"))
    layout = {"train": "train/images", "val": "val/images" if held else "train/images", "names": CLASS_NAMES}
    (folder / "data.yaml").write_text(yaml.safe_dump(layout), encoding="utf-8")


def _as_supervision(dataset: Dataset, labels: list[Label]) -> DetectionDataset:
    annotations = {str(dataset.path_of(label)): as_detections(label.boxes) for label in labels}
    return DetectionDataset(CLASS_NAMES, list(annotations), annotations)
