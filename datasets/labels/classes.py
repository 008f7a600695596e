"""Which class of ours each of another tool's is. They go by name, never by position."""

import shlex
from collections import Counter

from ...basics.errors import InputError
from ...perception.boxes import CLASS_NAMES, Kind
from .layouts import Export

SKIP = "skip"
_CHOICES = f"one of {', '.join(CLASS_NAMES)} or {SKIP}"


class Classes:
    """Ours for each of theirs. `rules` are THEIRS=OURS, as typed."""

    def __init__(self, export: Export, rules: list[str]) -> None:
        ours: dict[str, Kind | None] = {kind.label: kind for kind in Kind}
        ids = {str(number): name for number, name in export.names.items()}
        self._known = dict(ours)
        for rule in rules:
            theirs, _, name = (part.strip() for part in rule.rpartition("="))
            if not theirs or _plain(name) not in (*ours, SKIP):
                raise InputError(f"--class {rule} is not THEIRS=OURS: OURS is {_CHOICES}.")
            self._known[_plain(ids.get(theirs, theirs))] = ours.get(_plain(name))
        counts = Counter(box.name for sheets in export.sheets.values() for sheet in sheets for box in sheet.boxes)
        unknown = [name for name in counts if _plain(name) not in self._known]
        if unknown and "*" not in self._known:
            listed = ", ".join(f"{name!r} ({counts[name]} boxes)" for name in unknown)
            typed = (" ".join(name.split()) or "*" for name in unknown)
            flags = " ".join(f"--class {shlex.quote(f'{name}=OURS')}" for name in typed)
            raise InputError(f"No class of ours is known for {listed}: add {flags}, with OURS {_CHOICES}.")
        self.with_boxes = self.kinds(list(counts))
        self.lumped = self.kinds(unknown)
        """Kinds that `*` fills with whatever is left, on the user's word."""

    def __getitem__(self, name: str) -> Kind | None:
        """None skips it."""
        return self._known.get(_plain(name), self._known.get("*"))

    def kinds(self, names: list[str]) -> frozenset[Kind]:
        return frozenset(kind for name in names if (kind := self[name]) is not None)


def _plain(name: str) -> str:
    return "_".join(name.casefold().replace("-", " ").split())
