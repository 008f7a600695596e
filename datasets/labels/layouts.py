"""Finds the pictures and labels in another tool's export, and which belong together."""

import shutil
import tempfile
import unicodedata
import zipfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath

from ...basics.errors import InputError
from ..media.reading import is_picture, natural_order
from . import manifest
from .formats import Sheet, Yolo, naming, read_json, read_xml, text_of


@dataclass
class Export:
    folder: Path
    sheets: dict[Path, list[Sheet]]
    """For every picture, all that is said about it. Usually that is one sheet."""
    names: dict[int, str]
    """Of the classes, by YOLO's numbers."""
    entries: dict[str, manifest.Entry]
    """Empty unless timbertap wrote the export."""
    skipped: Counter[str] = field(default_factory=Counter)


@contextmanager
def opened_export(source: Path) -> Iterator[Export]:
    """From a folder or a zip."""
    if source.is_dir():
        yield _read_export(source)
        return
    with tempfile.TemporaryDirectory(prefix="timbertap-") as scratch:
        folder = Path(scratch, source.name)
        _unzip(source, folder)
        try:
            yield _read_export(folder)
        except InputError as error:
            raise InputError(str(error).replace(str(folder), str(source))) from error


def _unzip(source: Path, folder: Path) -> None:
    if not zipfile.is_zipfile(source):
        raise InputError(f"{source} is neither a folder nor a whole zip: give one with pictures and their labels.")
    try:
        with zipfile.ZipFile(source) as archive:
            needed = sum(member.file_size for member in archive.infolist())
            if needed > shutil.disk_usage(folder.parent).free / 2:
                raise InputError(f"{source} holds {needed >> 20} MB, too much to unzip here: unzip it elsewhere.")
            archive.extractall(folder)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise InputError(f"{source} is damaged or has a password: unzip it, and give the folder.") from error


def _read_export(source: Path) -> Export:
    files = [path for path in source.rglob("*") if not any(part[0] == "." for part in path.parts[len(source.parts) :])]
    files = sorted(filter(Path.is_file, files), key=natural_order)
    pictures, yolo = _Pictures(list(filter(is_picture, files))), Yolo(files)
    if not pictures.all:
        raise InputError(f"{source} holds no picture: export again, with the pictures included.")
    export = Export(source, {picture: [] for picture in pictures.all}, yolo.names, {})
    for file in files:
        suffix, sheets = file.suffix.lower(), []
        if file.name == manifest.FILE_NAME:
            with naming(file, "timbertap's list of frames"):
                export.entries |= manifest.read_manifest(file, text_of(file))
        elif suffix == ".txt":
            sheets = yolo.read(file, has_picture=bool(pictures.named(file.stem, file)))
        elif suffix in (".json", ".xml"):
            sheets = read_json(file) if suffix == ".json" else read_xml(file)
        for sheet in sheets:
            if picture := pictures.of(sheet):
                export.sheets[picture].append(sheet)
            else:
                export.skipped["labels whose picture is missing"] += 1
    if not any(export.sheets.values()):
        raise InputError(
            f"{source} holds no YOLO, COCO or Pascal VOC labels for its pictures: use `label add` for bare frames."
        )
    return export


class _Pictures:
    def __init__(self, paths: list[Path]) -> None:
        self.all = paths
        self._by_name: defaultdict[str, list[Path]] = defaultdict(list)
        self._by_stem: defaultdict[str, list[Path]] = defaultdict(list)
        for path in paths:
            self._by_name[_plain(path.name)].append(path)
            self._by_stem[_plain(path.stem)].append(path)
        self._folders = {path.parent for path in paths}

    def of(self, sheet: Sheet) -> Path | None:
        first, *others = [found for name in sheet.picture_names if (found := self.named(name, sheet.file))] or [[]]
        # Of `a.jpg` and `a.png`, VOC's `<filename>` says which.
        agreed = [path for path in first if all(path in found for found in others)]
        if first and not agreed:
            sheet.warning = "its label file names another picture of the export"
        if len(best := agreed or first) > 1:
            raise InputError(f"{sheet.file} could belong to {best[0]} or to {best[1]}: remove or rename one of them.")
        return best[0] if best else None

    def named(self, name: str, label_file: Path) -> list[Path]:
        """The pictures of that name whose path is most like the label's. Paths inside exports are often stale."""
        wanted = PureWindowsPath(name)  # Which splits at both kinds of slash.
        hints, plain = {*label_file.parent.parts, *wanted.parts}, _plain(wanted.name)
        found = self._by_name.get(plain) or self._by_stem.get(plain)
        if not found and is_picture(Path(wanted.name)):  # It may have been converted since.
            found = self._by_stem.get(_plain(wanted.stem))
        if not found:
            return []

        def likeness(folder: Path) -> int:
            return sum(part in hints for part in folder.parts)

        most = max(likeness(path.parent) for path in found)
        found = [path for path in found if likeness(path.parent) == most]
        # `train/labels/7.txt` is not about `valid/images/7.jpg`, even when `train/images/7.jpg` is missing.
        depth = len(found[0].parts) - 1
        if found[0].parent != label_file.parent and any(
            len(folder.parts) == depth and likeness(folder) > most for folder in self._folders
        ):
            return []
        return [path for path in found if wanted.name in (path.name, path.stem)] or found


def _plain(name: str) -> str:
    """macOS stores an accent apart from its letter."""
    return unicodedata.normalize("NFC", name).casefold()
