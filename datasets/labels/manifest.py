"""What an export says of its frames that YOLO, COCO and VOC cannot. Other tools pass this file over."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from ...basics.errors import InputError
from .store import Label, class_names

FILE_NAME = "timbertap.jsonl"
FORMAT_KEY, FORMAT_VERSION = "timbertap_export", 1


@dataclass(frozen=True)
class Entry:
    covers: list[str]
    recording: str
    order: float

    @classmethod
    def of(cls, label: Label) -> Entry:
        """An export may be published, so it holds no name of a user's file or folder."""
        recording = hashlib.sha256(ascii(label.origin.recording).encode()).hexdigest()[:8]
        return cls(class_names(label.labelled_kinds), recording, label.origin.order)


def write_manifest(folder: Path, labels: list[Label]) -> None:
    entries = ({"id": label.id} | vars(Entry.of(label)) for label in labels)
    lines = map(json.dumps, ({FORMAT_KEY: FORMAT_VERSION}, *entries))
    (folder / FILE_NAME).write_text("\n".join(lines) + "\n", encoding="utf-8")


def read_manifest(file: Path, text: str) -> dict[str, Entry]:
    """By the frames' ids."""
    header, *entries = map(json.loads, filter(str.strip, text.splitlines()))
    if header[FORMAT_KEY] != FORMAT_VERSION:
        raise InputError(f"{file} is in export format {header[FORMAT_KEY]}: upgrade timbertap to import it.")
    return {
        entry["id"]: Entry(list(entry["covers"]), str(entry["recording"]), float(entry["order"])) for entry in entries
    }
