"""Sorts the user's paths into things that each have a timeline of their own."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby
from pathlib import Path

from ...basics.errors import InputError
from ...datasets.media.reading import files_of, is_still, natural_order
from ...datasets.recording import count_frames, recordings_in


class Form(StrEnum):
    RECORDING = "recording"
    VIDEO = "video"
    PICTURES = "pictures"


@dataclass(frozen=True)
class Input:
    path: Path
    form: Form
    files: list[Path]
    is_optional: bool = False
    """It was only found in a folder, so a bad one is named and passed over."""

    @property
    def name(self) -> str:
        return self.path.resolve().name

    def count_frames(self) -> int | None:
        if self.form is Form.RECORDING:
            return count_frames(self.path)
        return len(self.files) if self.form is Form.PICTURES else None


def inputs_of(paths: Iterable[Path]) -> list[Input]:
    return [each for path in paths for each in sorted(_inputs_in(path), key=lambda each: natural_order(each.path))]


def _inputs_in(path: Path) -> Iterator[Input]:
    recordings = recordings_in(path)
    yield from (Input(folder, Form.RECORDING, [], folder != path) for folder in recordings)
    try:
        files = [file for file in files_of(path) if not set(recordings) & set(file.parents)]
    except InputError:
        if recordings:
            return
        raise
    is_folder = path.is_dir()
    for folder, group in groupby(files, lambda file: file.parent if is_still(file) else None):
        if folder:
            yield Input(folder if is_folder else path, Form.PICTURES, list(group), is_folder)
        else:
            yield from (Input(file, Form.VIDEO, [file], is_folder) for file in group)
