"""What an export says of its frames that YOLO, COCO and VOC cannot. Other tools pass this file over."""

import json
from dataclasses import dataclass
from pathlib import Path

from ...basics.errors import InputError
from .store import Label, Origin, class_names

FILE_NAME = "timbertap.jsonl"
FORMAT_KEY, FORMAT_VERSION = "timbertap_export", 1


@dataclass(frozen=True)
class Entry:
    covers: list[str]
    origin: Origin


def write_manifest(folder: Path, labels: list[Label]) -> None:
    entries = (
        {"id": label.id, "covers": class_names(label.labelled_kinds), "origin": vars(label.origin)} for label in labels
    )
    lines = map(json.dumps, ({FORMAT_KEY: FORMAT_VERSION}, *entries))
    (folder / FILE_NAME).write_text("\n".join(lines) + "\n", encoding="utf-8")


def read_manifest(file: Path, text: str) -> dict[str, Entry]:
    """By the frames' ids."""
    header, *entries = map(json.loads, filter(str.strip, text.splitlines()))
    if header[FORMAT_KEY] != FORMAT_VERSION:
        raise InputError(f"{file} is in export format {header[FORMAT_KEY]}: upgrade timbertap to import it.")
    return {entry["id"]: Entry(list(entry["covers"]), Origin(**entry["origin"])) for entry in entries}
