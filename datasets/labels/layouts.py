"""Finds the pictures and labels in another tool's export. supervision parses the boxes."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import Any

import charset_normalizer
import yaml
from defusedxml import ElementTree
from supervision import Detections
from supervision.dataset.formats.coco import coco_annotations_to_detections
from supervision.dataset.formats.pascal_voc import detections_from_xml_obj
from supervision.dataset.formats.yolo import yolo_annotations_to_detections

from ...basics.errors import InputError
from ..media.reading import is_picture, natural_order

LARGEST_FILE = 2**28
_NAME_LISTS = "classes.txt", "obj.names", "_darknet.labels"

Corners = tuple[float, float, float, float]


@dataclass(frozen=True)
class Foreign:
    picture: Path
    boxes: list[tuple[str, Corners]] | None
    """Each with its class's name, or its id where no name is known. None if nobody has labelled the picture."""
    in_shares: bool = False


@dataclass
class Export:
    frames: list[Foreign] = field(default_factory=list)
    ids: dict[str, str] = field(default_factory=dict)
    """Class names by their numbers, where the format has numbers."""
    skipped: Counter[str] = field(default_factory=Counter)


def read_export(source: Path) -> Export:
    if not source.is_dir():
        raise InputError(
            f"{source} is not a folder: give the folder that holds the pictures and their labels, unzipped."
        )
    files = [path for path in source.rglob("*") if not any(part[0] == "." for part in path.relative_to(source).parts)]
    files = sorted(filter(Path.is_file, files), key=natural_order)
    pictures = _Pictures([path for path in files if is_picture(path)])
    if not pictures.all:
        raise InputError(f"{source} holds no picture: export again, with the pictures included.")
    for read in (_read_coco, _read_voc, _read_yolo):
        export = Export()
        read(files, pictures, export)
        if export.frames:
            labelled = {frame.picture for frame in export.frames}
            export.frames += [Foreign(path, None) for path in pictures.all if path not in labelled]
            return export
    raise InputError(
        f"{source} holds no YOLO, COCO or Pascal VOC labels for its pictures: use `label add` for bare frames."
    )


class _Pictures:
    def __init__(self, paths: list[Path]) -> None:
        self.all = paths
        self._by_stem: defaultdict[str, list[Path]] = defaultdict(list)
        for path in paths:
            self._by_stem[path.stem.casefold()].append(path)

    def of(self, label_file: Path, name: str) -> Path | None:
        """The picture of that name whose path is most like the label's. Paths inside exports are often stale."""
        wanted = PureWindowsPath(name)  # Which splits at both kinds of slash.
        hints = {*label_file.parts, *wanted.parts}
        likeness = {path: sum(part in hints for part in path.parts) for path in self._by_stem[wanted.stem.casefold()]}
        best = [path for path, score in likeness.items() if score == max(likeness.values())]
        if len(best) > 1:
            raise InputError(f"{label_file} could belong to {best[0]} or to {best[1]}: remove or rename one of them.")
        return best[0] if best else None


def _read_coco(files: list[Path], pictures: _Pictures, export: Export) -> None:
    for file in _with_suffix(files, ".json"):
        if '"annotations"' not in (text := _text(file)):
            continue
        with _naming(file, "COCO JSON"):
            coco = json.loads(text)
            if not (isinstance(coco, dict) and "images" in coco):
                continue
            names = {category["id"]: str(category["name"]) for category in coco["categories"]}
            by_image = defaultdict(list)
            for annotation in coco["annotations"]:
                by_image[annotation["image_id"]].append(annotation)
            for image in coco["images"]:
                found = coco_annotations_to_detections(by_image[image["id"]], (1, 1), False, use_iscrowd=False)
                _note(export, pictures.of(file, image["file_name"]), found, names.get)


def _read_voc(files: list[Path], pictures: _Pictures, export: Export) -> None:
    for file in _with_suffix(files, ".xml"):
        with _naming(file, "Pascal VOC XML"):
            root = ElementTree.fromstring(_text(file).strip())
            if root.tag != "annotation":
                continue
            found, names = detections_from_xml_obj(root, [], (1, 1))
            # VOC counts both edges as inside, so a box of no size comes back one pixel large.
            found.xyxy[:, 2:] -= (found.xyxy[:, 2:] - found.xyxy[:, :2] <= 1) * 1.0
            picture = pictures.of(file, file.name) or pictures.of(file, root.findtext("filename") or "")
            _note(export, picture, found, names.__getitem__)


def _read_yolo(files: list[Path], pictures: _Pictures, export: Export) -> None:
    export.ids = _yolo_names(files)
    from_label_studio = any(file.name == "notes.json" for file in files)
    for file in _with_suffix(files, ".txt"):
        picture, lines = pictures.of(file, file.name), [line for line in _text(file).splitlines() if line.strip()]
        if picture is None and not (lines and lines[0].split()[0].isdigit()):
            continue  # A list of names or paths, or a README.
        if from_label_studio and not lines:
            continue  # It writes an empty file for a picture that nobody has looked at.
        with _naming(file, "YOLO labels, such as `0 0.5 0.5 0.2 0.1`"):
            found = yolo_annotations_to_detections(lines, (1, 1), with_masks=False)
            if len(found) and not -0.5 <= found.xyxy.min() <= found.xyxy.max() <= 1.5:
                raise ValueError("its numbers are not shares of the picture")
        _note(export, picture, found, lambda number: export.ids.get(str(number)), in_shares=True)


def _yolo_names(files: list[Path]) -> dict[str, str]:
    lists: dict[Path, dict[str, str]] = {}
    for file in files:
        if file.name.lower() in _NAME_LISTS:
            names = [line.strip() for line in _text(file).splitlines() if line.strip()]
            lists[file] = {str(number): name for number, name in enumerate(names)}
        elif file.suffix.lower() in (".yaml", ".yml"):
            with _naming(file, "YAML"):
                content: Any = yaml.load(_text(file), yaml.BaseLoader)  # Text only: a class may be called `no`.
                if isinstance(content, dict) and (names := content.get("names")):
                    pairs = names.items() if isinstance(names, dict) else enumerate(names)
                    lists[file] = {str(number): str(name) for number, name in pairs}
    merged: dict[str, str] = {}
    for names in lists.values():
        if any(merged.setdefault(number, name).casefold() != name.casefold() for number, name in names.items()):
            raise InputError(f"{' and '.join(map(str, lists))} name the classes differently: delete the stale one.")
    return merged


def _note(
    export: Export,
    picture: Path | None,
    found: Detections,
    name_of: Callable[[int], str | None],
    in_shares: bool = False,
) -> None:
    if picture is None:
        export.skipped["labels whose picture is missing"] += 1
        return
    numbers = [] if found.class_id is None else found.class_id.tolist()
    boxes = [
        (name_of(number) or str(number), tuple(xyxy)) for number, xyxy in zip(numbers, found.xyxy.tolist(), strict=True)
    ]
    export.frames.append(Foreign(picture, boxes, in_shares))


def _with_suffix(files: list[Path], suffix: str) -> list[Path]:
    return [file for file in files if file.suffix.lower() == suffix]


def _text(file: Path) -> str:
    if file.stat().st_size > LARGEST_FILE:
        raise InputError(f"{file} is over {LARGEST_FILE >> 20} MB: split the export, or move that file out of it.")
    return str(charset_normalizer.from_bytes(file.read_bytes()).best() or "")


@contextmanager
def _naming(file: Path, expected: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, KeyError, TypeError, SyntaxError, RecursionError, yaml.YAMLError) as error:
        cause = " ".join(str(error).split())[:100]
        raise InputError(f"{file} is not readable as {expected} ({cause}): mend it or remove it.") from error
