"""The dataset format: a picture and a JSON file for each frame. docs/formats.md describes it."""

import hashlib
import json
import re
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
from PIL import ExifTags, Image

from ...basics.errors import InputError
from ...basics.files import write_atomically
from ...basics.frame import Frame, Pixels
from ...perception.boxes import Box, Kind
from ..media.reading import read_picture

FORMAT_KEY = "timbertap_dataset"
FORMAT_VERSION = 1
_PICTURE_NAME = re.compile(r"[0-9a-f]{16}\.(jpg|png)")
_JPEG = cv2.IMWRITE_JPEG_QUALITY, 95, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444


@dataclass(frozen=True)
class Origin:
    name: str
    """For people: the file, and the frame's number in it."""
    recording: str
    """Frames that share this are too alike to test on each other."""
    order: float
    """Within that recording."""

    @classmethod
    def of_picture(cls, path: Path, folder: Path) -> "Origin":
        """`run07-0012.jpg` and `a (12).png` are frame 12. The hashes of Roboflow and Label Studio say nothing."""
        stem = re.sub(r"^([0-9a-f]{8}-)+|(_(png|jpe?g))?\.rf\.[0-9a-f]+$", "", path.stem)
        prefix, number = re.fullmatch(r"(.*?)(\d{0,15})\)?", stem, re.DOTALL).groups()  # pyright: ignore
        return cls(path.name, f"{folder.resolve().name}/{prefix}", float(number or 0))


@dataclass(frozen=True)
class Label:
    picture: str
    """Its file's name, from a hash of the pixels."""
    size: tuple[int, int]
    origin: Origin
    boxes: tuple[Box, ...] = ()
    covers: frozenset[Kind] = frozenset(Kind)
    """The classes that were looked for. Another tool's data may lack some, and that does not mean they are absent."""
    reviewed: bool = False
    revision: int = 0
    """How often a person has changed it."""
    doubt: float = 0.0

    @property
    def id(self) -> str:
        return self.picture[:16]


class Dataset:
    def __init__(self, folder: Path, create: bool = False) -> None:
        self.folder, marker = folder, folder / "dataset.json"
        if create and not marker.exists():
            if folder.is_file() or any(folder.glob("[!.]*")):
                raise InputError(f"{folder} is neither a timbertap dataset nor empty: give --into a new folder.")
            write_atomically(marker, json.dumps({FORMAT_KEY: FORMAT_VERSION}).encode())
        try:
            version = json.loads(marker.read_bytes())[FORMAT_KEY]
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise InputError(
                f"{folder} is not a timbertap dataset: make one by `label add` or `label import`."
            ) from error
        if version != FORMAT_VERSION:
            raise InputError(f"{folder} is in dataset format {version}: upgrade timbertap to open it.")

    def labels(self) -> list[Label]:
        """The most doubtful first."""
        labels = [_read(path) for path in (self.folder / "labels").glob("?" * 16 + ".json")]
        return sorted(labels, key=lambda label: (-label.doubt, label.origin.recording, label.origin.order, label.id))

    def reviewed(self) -> tuple[list[Label], int]:
        """Those that a person has accepted, and how many are not."""
        labels = self.labels()
        if not (reviewed := [label for label in labels if label.reviewed]):
            raise InputError(f"{self.folder} has no reviewed frame: accept some in `timbertap label serve`.")
        return reviewed, len(labels) - len(reviewed)

    def label(self, frame_id: str) -> Label | None:
        path = self.folder / "labels" / f"{frame_id}.json"
        return _read(path) if path.exists() else None

    def path_of(self, label: Label) -> Path:
        return self.folder / "images" / label.picture

    def frame_of(self, label: Label) -> Frame:
        return Frame(read_picture(self.path_of(label)))

    def save(self, label: Label) -> None:
        record = vars(label) | {
            "origin": vars(label.origin),
            "boxes": [box.as_row() for box in label.boxes],
            "covers": sorted(kind.label for kind in label.covers),
        }
        write_atomically(self.folder / "labels" / f"{label.id}.json", json.dumps(record).encode())

    def add(self, pixels: Pixels, file: Path | None, label: Label) -> bool:
        """Returns whether it was stored: nothing replaces a person's work, and only that replaces a pre-label."""
        frame_id = hashlib.sha256(pixels.data if pixels.flags.c_contiguous else pixels.copy().data).hexdigest()[:16]
        if known := self.label(frame_id):
            if known.reviewed or known.revision or not label.reviewed:
                return False
            picture = known.picture
        else:
            suffix, data = _encoded(pixels, file)
            picture = frame_id + suffix
            write_atomically(self.folder / "images" / picture, data)  # First, so that no label lacks its picture.
        self.save(replace(label, picture=picture))
        return True


def _read(path: Path) -> Label:
    try:
        record = json.loads(path.read_bytes())
        if not _PICTURE_NAME.fullmatch(record["picture"]) or record["picture"][:16] != path.stem:
            raise ValueError(record["picture"])
        record |= {"size": tuple(record["size"]), "origin": Origin(**record["origin"])}
        record |= {"boxes": tuple(map(Box.of_row, record["boxes"]))}
        return Label(**record | {"covers": frozenset(Kind[name.upper()] for name in record["covers"])})
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{path} is damaged: mend it, or delete it to drop that frame.") from error


def _encoded(pixels: Pixels, file: Path | None) -> tuple[str, bytes]:
    """A picture that every tool shows alike is kept as it is."""
    if file is None:
        return ".jpg", cv2.imencode(".jpg", pixels, _JPEG)[1].tobytes()
    with Image.open(file) as picture:
        suffix = {"JPEG": ".jpg", "PNG": ".png"}.get(picture.format or "")
        # Pillow decodes all of a PNG to look for more EXIF.
        upright = "exif" not in picture.info or picture.getexif().get(ExifTags.Base.Orientation, 1) == 1
        if suffix and picture.mode == "RGB" and upright:
            return suffix, file.read_bytes()
    return ".png", cv2.imencode(".png", pixels)[1].tobytes()
