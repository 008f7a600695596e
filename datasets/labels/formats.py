"""Reads the label files of other tools: YOLO, COCO, Pascal VOC and CVAT's own XML."""

import itertools
import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

import charset_normalizer
import yaml
from defusedxml import ElementTree

from ...basics.errors import InputError

LARGEST_FILE = 2**28
TRUSTED_CONFIDENCE = 0.5
"""A label that carries a lower confidence is a model's guess, which no person has confirmed."""

_NAME_LISTS = "classes.txt", "obj.names", "_darknet.labels"
_GUESSED = "its labels carry a low confidence, so a model guessed them"
_SLANTED = "a box was drawn at a slant, and is stored upright"

type Corners = tuple[float, float, float, float]


class ForeignBox(NamedTuple):
    name: str
    """Of its class, or the class's id where no name is known."""
    corners: Corners


@dataclass
class Sheet:
    """What one file says about one picture."""

    file: Path
    picture_names: list[str]
    """What the picture may be called, the likeliest first. A name may lack its suffix."""
    boxes: list[ForeignBox] = field(default_factory=list)
    in_shares: bool = False
    declared_size: tuple[float, float] | None = None
    empty_means_unlabelled: bool = False
    warning: str = ""


def read_json(file: Path) -> list[Sheet]:
    if '"annotations"' not in (text := text_of(file)):
        return []
    with naming(file, "COCO JSON"):
        coco = json.loads(text)
        if not (isinstance(coco, dict) and "images" in coco):
            return []
        names = {str(category["id"]): str(category["name"]) for category in coco["categories"]}
        sheets: dict[str, Sheet] = {}
        for image in coco["images"]:
            size = _size(image.get("width"), image.get("height"))
            # COCO lists every picture, whether or not anybody has looked at it.
            sheet = Sheet(file, [str(image["file_name"])], declared_size=size, empty_means_unlabelled=True)
            if sheets.setdefault(str(image["id"]), sheet) is not sheet:
                raise ValueError(f"two pictures have the id {image['id']}")
        if len(names) < len({(str(each["id"]), str(each["name"])) for each in coco["categories"]}):
            raise ValueError("two classes have the same id")
        for annotation in coco["annotations"]:
            sheet = sheets.setdefault(str(annotation["image_id"]), Sheet(file, []))
            left, top, width, height = map(float, annotation["bbox"])
            kind = str(annotation["category_id"])
            sheet.boxes.append(ForeignBox(names.get(kind, kind), (left, top, left + width, top + height)))
            if float(annotation.get("score") or 1) < TRUSTED_CONFIDENCE:
                sheet.warning = _GUESSED
            if isinstance(more := annotation.get("attributes"), dict) and more.get("rotation"):
                sheet.warning = _SLANTED
    return list(sheets.values())


def read_xml(file: Path) -> list[Sheet]:
    with naming(file, "Pascal VOC or CVAT XML"):
        root = ElementTree.fromstring(text_of(file).strip())
        if root.tag == "annotations" and root.find("track") is not None:
            raise ValueError("it holds the tracks of a video: export as 'CVAT for images'")
        if root.tag == "annotations":
            return [_cvat_sheet(file, image) for image in root.iterfind("image")]
        return [_voc_sheet(file, root)] if root.tag == "annotation" else []


def _voc_sheet(file: Path, root: Element) -> Sheet:
    size = _size(root.findtext("size/width"), root.findtext("size/height"))
    sheet = Sheet(file, [file.stem, root.findtext("filename", "").strip()], declared_size=size)
    for item in root.iterfind("object"):
        edges = (float(item.findtext(f"bndbox/{edge}", "")) for edge in ("xmin", "ymin", "xmax", "ymax"))
        left, top, right, bottom = edges
        if right > left and bottom > top:  # VOC counts pixels from 1, and both edges as inside.
            left, top = left - 1, top - 1
        sheet.boxes.append(ForeignBox(item.findtext("name", "").strip(), (left, top, right, bottom)))
    return sheet


def _cvat_sheet(file: Path, image: Element) -> Sheet:
    size = _size(image.get("width"), image.get("height"))
    sheet = Sheet(file, [image.attrib["name"]], declared_size=size, empty_means_unlabelled=True)
    for shape in image:
        if shape.tag in ("box", "polygon"):
            points = shape.get("points") or ",".join(shape.attrib[edge] for edge in ("xtl", "ytl", "xbr", "ybr"))
            numbers = list(map(float, points.replace(";", ",").split(",")))
            sheet.boxes.append(ForeignBox(shape.attrib["label"], _around(numbers)))
        elif shape.tag != "tag":
            sheet.warning = f"a shape of the kind {shape.tag!r} was left out"
        if float(shape.get("rotation", 0)):
            sheet.warning = _SLANTED
    return sheet


class Yolo:
    """YOLO's rows mean nothing without the files around them."""

    def __init__(self, files: list[Path]) -> None:
        self._lists: dict[Path, dict[int, str]] = {}
        self._blank_lines: dict[Path, int] = {}
        self._has_keypoints = False
        self._from_label_studio = any(file.name == "notes.json" for file in files)
        for file in files:
            if file.name.lower() in _NAME_LISTS:
                self._read_list(file)
            elif file.suffix.lower() in (".yaml", ".yml"):
                self._read_yaml(file)
        self.names: dict[int, str] = {}
        for names in self._lists.values():
            if any(self.names.setdefault(id_, name).casefold() != name.casefold() for id_, name in names.items()):
                listed = " and ".join(map(str, self._lists))
                raise InputError(f"{listed} name the classes differently: delete the stale one.")

    def read(self, file: Path, has_picture: bool) -> list[Sheet]:
        rows = [(number, line.split()) for number, line in enumerate(text_of(file).splitlines(), 1) if line.strip()]
        if file in self._lists or not (has_picture or (rows and len(rows[0][1]) > 4 and rows[0][1][0].isdigit())):
            return []  # A list of names or paths, or a README.
        # Label Studio writes an empty file for a picture that nobody has looked at.
        sheet = Sheet(file, [file.stem], in_shares=True, empty_means_unlabelled=self._from_label_studio)
        for number, words in rows:
            with naming(f"Line {number} of {file}", "a YOLO label, such as `0 0.5 0.5 0.2 0.1`"):
                corners, confidence = self._shape(words[1:])
                sheet.boxes.append(ForeignBox(self._name(float(words[0])), corners))
            if confidence < TRUSTED_CONFIDENCE:
                sheet.warning = _GUESSED
        return [sheet]

    def _shape(self, words: list[str]) -> tuple[Corners, float]:
        """A box or a polygon. After either may come a confidence, a track's number, or both."""
        count = 4 if len(words) < 8 or self._has_keypoints else len(words) // 2 * 2
        numbers, extras = list(map(float, words[:count])), [] if self._has_keypoints else words[count:]
        if extras and extras[-1].isdigit():
            extras.pop()
        if len(numbers) < 4 or len(extras) > 1 or not all(0 <= float(extra) <= 1 for extra in extras):
            raise ValueError(f"its {len(words) + 1} columns are neither a box nor a polygon")
        if not all(-0.5 <= number <= 1.5 for number in numbers):
            raise ValueError("its numbers are not shares of the picture")
        x, y, width, height = numbers[:4]
        corners = (x - width / 2, y - height / 2, x + width / 2, y + height / 2) if count == 4 else _around(numbers)
        return corners, float(extras[0]) if extras else 1.0

    def _name(self, number: float) -> str:
        if not number.is_integer():
            raise ValueError("it does not start with a class's number")
        if number not in self.names:  # Then whoever wrote the labels may have counted the empty lines.
            for file, line in self._blank_lines.items():
                raise _ambiguous_list(file, line)
        return self.names.get(int(number), str(int(number)))

    def _read_list(self, file: Path) -> None:
        lines = [line.strip() for line in text_of(file).rstrip().splitlines()]
        places = [place for place, line in enumerate(lines) if line]
        self._lists[file] = dict(enumerate(lines[place] for place in places))
        if "" in lines:
            self._blank_lines[file] = lines.index("") + 1
        # Empty lines before the names or after each are an editor's. One among them may be a class that was cleared.
        gaps = {later - place: place for place, later in itertools.pairwise(places)}
        if len(gaps) > 1:
            raise _ambiguous_list(file, gaps[max(gaps)] + 2)

    def _read_yaml(self, file: Path) -> None:
        with naming(file, "YAML"):
            content: Any = yaml.load(text_of(file), yaml.BaseLoader)  # Text only: a class may be called `no`.
            if isinstance(content, dict) and (names := content.get("names")) and not isinstance(names, str):
                pairs = names.items() if isinstance(names, dict) else enumerate(names)
                self._lists[file] = {int(number): str(name) for number, name in pairs}
                self._has_keypoints |= "kpt_shape" in content


def _ambiguous_list(file: Path, line: int) -> InputError:
    return InputError(f"Line {line} of {file} is empty, and may or may not count as a class: name it, or delete it.")


def _around(numbers: list[float]) -> Corners:
    return min(numbers[::2]), min(numbers[1::2]), max(numbers[::2]), max(numbers[1::2])


def _size(width: str | float | None, height: str | float | None) -> tuple[float, float] | None:
    """Tools write 0, or nothing, where they do not know it."""
    size = float(width or 0), float(height or 0)
    return size if all(0 < side < math.inf for side in size) else None


def text_of(file: Path) -> str:
    if file.stat().st_size > LARGEST_FILE:
        raise InputError(f"{file} is over {LARGEST_FILE >> 20} MB: split the export, or move that file out of it.")
    if (text := charset_normalizer.from_bytes(file.read_bytes()).best()) is None:
        raise InputError(f"{file} is not text: mend it or remove it.")
    return str(text)


@contextmanager
def naming(place: Path | str, expected: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, KeyError, TypeError, AttributeError, SyntaxError, RecursionError, yaml.YAMLError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else " ".join(str(error).split())[:100]
        raise InputError(f"{place} is not readable as {expected} ({cause}): mend it or remove it.") from error
