"""Writes a dataset's reviewed frames for other tools. Pictures are copied, never decoded."""

import itertools
import json
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

import yaml

from ...basics.ahead import map_ahead
from ...basics.errors import InputError
from ...basics.files import errors_naming
from ...perception.boxes import CLASS_NAMES
from .manifest import write_manifest
from .metadata import without_metadata
from .splits import split
from .store import Dataset, Label

COPIED_AT_ONCE = 100


def export_labels(dataset: Dataset, labels: list[Label], form: str, out: Path, report: Callable[[int], None]) -> None:
    """`report` is told how many pictures are written."""
    if out.is_file() or (out.is_dir() and any(out.iterdir())):
        raise InputError(f"{out} is not empty, and an export never overwrites: give --out a new folder.")
    out = out.resolve()
    out.parent.mkdir(parents=True, exist_ok=True)
    hidden = out.with_name(".timbertap-")
    with errors_naming(out, hidden), tempfile.TemporaryDirectory(prefix=hidden.name, dir=out.parent) as scratch:
        folder = _made(Path(scratch, "export"))
        places = {"yolo": _write_yolo, "coco": _write_coco, "voc": _write_voc}[form](labels, folder)

        def copy(batch: tuple[tuple[Label, Path], ...]) -> int:
            for label, images in batch:
                # Datasets of version 1 hold pictures with their metadata.
                (images / label.picture).write_bytes(without_metadata(dataset.path_of(label).read_bytes()))
            return len(batch)

        # The labels are written while the pictures are copied.
        batches = map_ahead(copy, itertools.batched(places, COPIED_AT_ONCE, strict=False), threads=2)
        for copied in itertools.accumulate(batch.result() for batch in batches):
            report(copied)
        write_manifest(folder, labels)
        if out.exists():
            out.rmdir()
        folder.rename(out)


# Each of these writes the labels, and yields every frame with the folder that its picture belongs in.


def _write_yolo(labels: list[Label], folder: Path) -> Iterator[tuple[Label, Path]]:
    held = split(labels)[1]
    held_ids = {label.id for label in held}
    for name, part in (("train", [label for label in labels if label.id not in held_ids]), ("val", held)):
        if not part:
            continue
        images, texts = _made(folder / name / "images"), _made(folder / name / "labels")
        for label in part:
            width, height = label.size
            rows = (
                f"{box.kind:d} {box.x / width:.6f} {box.y / height:.6f} {box.width / width:.6f} "
                f"{box.height / height:.6f}\n"
                for box in label.boxes
            )
            (texts / f"{label.id}.txt").write_bytes("".join(rows).encode())
            yield label, images
    layout = {"train": "train/images", "val": "val/images" if held else "train/images", "names": CLASS_NAMES}
    (folder / "data.yaml").write_text(yaml.safe_dump(layout), encoding="utf-8")


def _write_coco(labels: list[Label], folder: Path) -> Iterator[tuple[Label, Path]]:
    images, pictures, annotations = _made(folder / "images"), [], []
    for number, label in enumerate(labels, 1):
        pictures.append({"id": number, "file_name": label.picture, "width": label.size[0], "height": label.size[1]})
        for box in label.boxes:
            place = [box.left, box.top, round(box.width, 2), round(box.height, 2)]
            shape = {"bbox": place, "area": round(box.width * box.height, 2), "segmentation": [], "iscrowd": 0}
            annotations.append({"id": len(annotations) + 1, "image_id": number, "category_id": box.kind + 1} | shape)
        yield label, images
    categories = [{"id": number, "name": name, "supercategory": ""} for number, name in enumerate(CLASS_NAMES, 1)]
    coco = {"info": {}, "licenses": [], "categories": categories, "images": pictures, "annotations": annotations}
    (folder / "annotations.json").write_text(json.dumps(coco), encoding="utf-8")


def _write_voc(labels: list[Label], folder: Path) -> Iterator[tuple[Label, Path]]:
    images, annotations = _made(folder / "JPEGImages"), _made(folder / "Annotations")
    for label in labels:
        root = _filled(Element("annotation"), folder=images.name, filename=label.picture)
        _filled(SubElement(root, "size"), width=label.size[0], height=label.size[1], depth=3)
        for box in label.boxes:
            left, top, right, bottom = map(round, box[1:5])  # VOC counts pixels from 1, and both edges as inside.
            item = _filled(SubElement(root, "object"), name=box.kind.label, difficult=0)
            _filled(SubElement(item, "bndbox"), xmin=left + 1, ymin=top + 1, xmax=right, ymax=bottom)
        (annotations / f"{label.id}.xml").write_bytes(tostring(root))
        yield label, images


def _filled(element: Element, **children: object) -> Element:
    for tag, value in children.items():
        SubElement(element, tag).text = str(value)
    return element


def _made(folder: Path) -> Path:
    folder.mkdir(parents=True)
    return folder
