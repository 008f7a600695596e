"""The dataset format: a picture and a JSON file for each frame. docs/formats.md describes it."""

import hashlib
import json
import re
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from ...basics.errors import InputError
from ...basics.files import write_atomically
from ...basics.frame import Frame, Pixels
from ...perception.boxes import Box, Kind
from ..media.reading import read_picture
from .metadata import orientation_of, without_metadata

FORMAT_KEY = "timbertap_dataset"
FORMAT_VERSION = 2
OPENED_VERSIONS = 1, 2
"""Version 2 only adds keys to a label, each with a default."""

FRAME_ID = re.compile(r"[0-9a-f]{16}")
_JPEG = cv2.IMWRITE_JPEG_QUALITY, 95, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444


@dataclass(frozen=True)
class Origin:
    name: str
    """For people: the file, and the frame's number in it."""
    recording: str
    """Frames that share this are too alike to test on each other."""
    order: float
    """Within that recording."""
    folder: str = ""
    """For people too: where the file lay, from the folder that was given on."""

    @classmethod
    def of_picture(cls, path: Path, top: Path) -> Origin:
        """`run07-0012.jpg` and `a (12).png` are frame 12. The hashes of Roboflow and Label Studio say nothing."""
        stem = re.sub(r"^([0-9a-f]{8}-)+|(_(png|jpe?g))?\.rf\.[0-9a-f]+$", "", path.stem)
        prefix, number = re.fullmatch(r"(.*?)(\d{0,15})\)?", stem, re.DOTALL).groups()  # pyright: ignore
        return cls(path.name, f"{top.resolve().name}/{prefix}", float(number or 0), folder_name(path, top))

    def __str__(self) -> str:
        folder = self.folder or self.recording.rpartition("/")[0]  # Version 1 has it only there.
        return f"{folder}/{self.name}" if folder else self.name


def folder_name(file: Path, top: Path) -> str:
    """The folders from `top` down to a file. Those above would give away a user's name."""
    return Path(top.resolve().name, file.parent.relative_to(top)).as_posix()


@dataclass(frozen=True)
class Label:
    picture: str
    """Its file's name, from a hash of the pixels."""
    size: tuple[int, int]
    origin: Origin
    boxes: tuple[Box, ...] = ()
    """Every one counts. A confidence under 1 only tells that no person has placed it."""
    covers: frozenset[Kind] = frozenset(Kind)
    """The classes that were looked for. Another tool's data may lack some, and that does not mean they are absent."""
    reviewed: bool = False
    revision: int = 0
    """How often a person has changed it."""
    doubt: float = 0.0
    dropped: bool = False
    dismissed: tuple[str, ...] = ()
    """Problems that a person has ruled to be none."""
    warning: str = ""
    """Why an import did not take these boxes at face value."""

    @property
    def id(self) -> str:
        return self.picture[:16]

    @property
    def labelled_kinds(self) -> frozenset[Kind]:
        """A class counts as looked for while it has a box, so deleting that box again claims nothing."""
        return self.covers | {box.kind for box in self.boxes}

    @property
    def is_untouched(self) -> bool:
        """Whether a program may change its boxes, since no person's work is in them."""
        return not (self.reviewed or self.revision or (self.warning and self.boxes))


class Dataset:
    def __init__(self, folder: Path, create: bool = False) -> None:
        self.folder, self._marker, self.label_folder = folder, folder / "dataset.json", folder / "labels"
        if create and not self._marker.exists():
            if folder.is_file() or any(folder.glob("[!.]*")):
                raise InputError(f"{folder} is neither a timbertap dataset nor empty: give --into a new folder.")
            self._mark()
        try:
            self._version = json.loads(self._marker.read_bytes())[FORMAT_KEY]
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise InputError(
                f"{folder} is not a timbertap dataset: make one by `label add` or `label import`."
            ) from error
        if self._version not in OPENED_VERSIONS:
            raise InputError(f"{folder} is in dataset format {self._version}: upgrade timbertap to open it.")

    @property
    def key(self) -> str:
        """Tells this dataset from others on the same computer."""
        return hashlib.sha256(bytes(self.folder.resolve())).hexdigest()[:16]

    def label_files(self) -> list[Path]:
        return [path for path in self.label_folder.glob("*.json") if FRAME_ID.fullmatch(path.stem)]

    def labels(self) -> list[Label]:
        """All but the dropped ones, the most doubtful first."""
        return sorted((label for label in map(read_label, self.label_files()) if not label.dropped), key=by_doubt)

    def reviewed(self) -> tuple[list[Label], int]:
        """Those that a person has accepted, and how many are not."""
        labels = self.labels()
        if not (reviewed := [label for label in labels if label.reviewed]):
            raise InputError(f"{self.folder} has no reviewed frame: accept some in `timbertap label serve`.")
        return reviewed, len(labels) - len(reviewed)

    def label(self, frame_id: str) -> Label | None:
        path = self.label_folder / f"{frame_id}.json"
        return read_label(path) if FRAME_ID.fullmatch(frame_id) and path.exists() else None

    def path_of(self, label: Label) -> Path:
        path = self.folder.joinpath("images", label.picture)
        if not path.exists():
            raise InputError(
                f"The picture of {label.origin} is missing: put {path} back, or drop the frame in `label serve`."
            )
        return path

    def frame_of(self, label: Label) -> Frame:
        return Frame(read_picture(self.path_of(label)))

    def save(self, label: Label) -> None:
        if self._version != FORMAT_VERSION:
            self._mark()
        record = vars(label) | {
            "origin": vars(label.origin),
            "boxes": [box.as_row() for box in label.boxes],
            "covers": class_names(label.covers),
        }
        write_atomically(self.label_folder / f"{label.id}.json", json.dumps(record).encode())

    def save_proposal(self, label: Label) -> bool:
        """Unless a person has got to the frame meanwhile. Returns whether anything changed."""
        known = self.label(label.id)
        if changes := bool(known and known.is_untouched and known != label):
            self.save(label)
        return changes

    def add(self, frame_id: str, pixels: Pixels, file: Path | None, label: Label) -> Label:
        """Store a new frame. `file` is the picture that the pixels came from, if any."""
        suffix, data = _encoded(pixels, file)
        label = replace(label, picture=frame_id + suffix)
        write_atomically(self.folder / "images" / label.picture, data)  # First, so that no label lacks its picture.
        self.save(label)
        return label

    def _mark(self) -> None:
        write_atomically(self._marker, json.dumps({FORMAT_KEY: FORMAT_VERSION}).encode())
        self._version = FORMAT_VERSION


def id_of(pixels: Pixels) -> str:
    return hashlib.sha256(np.ascontiguousarray(pixels).data).hexdigest()[:16]


def by_doubt(label: Label) -> tuple[float, str, float, str]:
    return -label.doubt, label.origin.recording, label.origin.order, label.id


def class_names(kinds: frozenset[Kind]) -> list[str]:
    return sorted(kind.label for kind in kinds)


def read_label(path: Path) -> Label:
    try:
        record = json.loads(path.read_bytes())
        if record["picture"] not in (f"{path.stem}.jpg", f"{path.stem}.png"):
            raise ValueError(record["picture"])
        record |= {
            "size": tuple(record["size"]),
            "origin": Origin(**record["origin"]),
            "boxes": tuple(map(Box.of_row, record["boxes"])),
            "covers": frozenset(Kind[name.upper()] for name in record["covers"]),
            "dismissed": tuple(record.get("dismissed", ())),
        }
        return Label(**record)
    except (ValueError, KeyError, TypeError, AttributeError, IndexError) as error:
        raise InputError(f"{path} is damaged: mend it, or delete it to drop that frame.") from error


def _encoded(pixels: Pixels, file: Path | None) -> tuple[str, bytes]:
    """A picture that every tool shows alike is kept as it is, less its metadata."""
    if file is None:
        return ".jpg", cv2.imencode(".jpg", pixels, _JPEG)[1].tobytes()
    with Image.open(file) as picture:
        suffix = {"JPEG": ".jpg", "PNG": ".png"}.get(picture.format or "")
        if suffix and picture.mode == "RGB" and orientation_of(picture) == 1:
            return suffix, without_metadata(file.read_bytes())
    return ".png", cv2.imencode(".png", pixels)[1].tobytes()
