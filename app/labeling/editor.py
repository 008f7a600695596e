"""What the labeling page may ask of a dataset. Frames go by their ids, so no request ever names a file."""

import io
import math
from dataclasses import replace
from pathlib import Path
from typing import Any

import flask
from PIL import Image

from ...basics.errors import InputError
from ...datasets.labels.checker import Checker
from ...datasets.labels.checks import Problem
from ...datasets.labels.meaning import filled_in, labelled_reading
from ...datasets.labels.store import Dataset, Label, by_doubt
from ...perception.boxes import CLASS_NAMES, Box
from ...perception.reading import SURE
from .catalogue import Catalogue
from .proposer import Proposer

THUMBNAIL_SIZE = 160, 160
PICTURE_LIFE_S = 3600
"""A picture never changes, since it is named after its pixels."""

type Json = dict[str, Any]


class Editor:
    def __init__(self, dataset: Dataset, detector_file: Path) -> None:
        self._dataset, self._catalogue, self.checker = dataset, Catalogue(dataset), Checker(dataset, detector_file)
        self._proposer = Proposer(dataset, self._catalogue, self.checker.detector)

    def overview(self) -> Json:
        """The list of frames is left out if the page has this `edition` of it."""
        catalogue, dataset, proposer = self._catalogue, self._dataset, self._proposer
        with catalogue.lock:
            catalogue.refresh()
            answer: Json = {"name": dataset.folder.resolve().name, "key": dataset.key, "classes": CLASS_NAMES}
            answer |= {"proposed": proposer.looked_at, "proposals_done": proposer.runs_done}
            answer |= {"failure": proposer.failure, "guess_below": SURE}
            if flask.request.args.get("edition") != catalogue.edition:
                frames = list(map(_summary, sorted(catalogue.labels.values(), key=by_doubt)))
                frames += [{"id": each, "name": f"labels/{each}.json"} for each in sorted(catalogue.damaged)]
                answer |= {"frames": frames, "edition": catalogue.edition}
        return answer

    def frame(self, frame_id: str) -> Json:
        return self._described(self._catalogue.read(frame_id))

    def save(self, frame_id: str) -> tuple[Json, int]:
        """Takes all that the page shows of a frame. If somebody else has changed it since, theirs is the answer."""
        edit = flask.request.get_json()
        with self._catalogue.lock:
            label = self._catalogue.read(frame_id)
            edited = _edited(label, edit)
            if edited.revision == label.revision + 1:
                self._catalogue.save(edited)
                if edited.reviewed and not label.reviewed and self._is_worth_copying(label):
                    self._proposer.ask()
                label = edited
        # An edit whose answer got lost comes again, and is found stored.
        return self._described(label), 200 if edited == label else 409

    def propose(self) -> Json:
        self._proposer.ask()
        return {}

    def picture(self, frame_id: str) -> flask.Response:
        path = self._dataset.path_of(self._catalogue.read(frame_id))
        return flask.send_file(path.absolute(), max_age=PICTURE_LIFE_S)

    def thumbnail(self, frame_id: str) -> flask.Response:
        with Image.open(self._dataset.path_of(self._catalogue.read(frame_id))) as picture:
            picture.thumbnail(THUMBNAIL_SIZE)
            picture.convert("RGB").save(jpeg := io.BytesIO(), "JPEG")
        return flask.send_file(io.BytesIO(jpeg.getvalue()), "image/jpeg", max_age=PICTURE_LIFE_S)

    def first_with_a_problem(self) -> Json:
        """Among a few `ids`, so that the page can show progress, and give up."""
        self._catalogue.refresh()
        for frame_id in flask.request.args.get("ids", "").split(","):
            label = self._catalogue.labels.get(frame_id)
            if frame_id in self._catalogue.damaged or (label and self._problems(label)):
                return {"found": frame_id}
        return {}

    def _is_worth_copying(self, accepted: Label) -> bool:
        """A frame that needed no correction teaches the matching nothing, unless it is the first."""
        return accepted.revision > 0 or sum(label.reviewed for label in self._catalogue.kept()) == 1

    def _problems(self, label: Label) -> list[Problem]:
        return self.checker.problems(label, self._catalogue.footage(label))

    def _described(self, label: Label) -> Json:
        content = {"reviewed": label.reviewed, "dropped": label.dropped, "dismissed": label.dismissed}
        content["boxes"] = [box.as_row() for box in label.boxes]
        answer = {"name": str(label.origin), "size": label.size, "revision": label.revision, "content": content}
        try:
            extra = filled_in(label, self.checker.reading(label))
        except InputError as error:
            return answer | {"error": str(error)}
        reading = labelled_reading([*label.boxes, *extra])
        grid, trunk = reading.grid, reading.trunk
        return answer | {
            "filled_in": [box.as_row() for box in extra],
            "screen": reading.doubt or "play",
            "state": reading.state,
            "grid": {"x": grid.x, "half": 1.5 * trunk.width, "edges": grid.edges} if grid and trunk else None,
            "problems": [_problem(problem, [*label.boxes, *extra]) for problem in self._problems(label)],
        }


def _problem(problem: Problem, boxes: list[Box]) -> Json:
    place = problem.place
    where = {"box": place.as_row(), "lacks_box": place not in boxes} if place else {}
    return {"text": problem.text, "key": problem.key} | where


def _summary(label: Label) -> Json:
    flags = {"reviewed": label.reviewed, "dropped": label.dropped}
    flags["guessed"] = any(box.confidence < SURE for box in label.boxes)
    return {"id": label.id, "name": str(label.origin)} | {name: True for name, holds in flags.items() if holds}


def _edited(label: Label, edit: Json) -> Label:
    try:
        content = edit["content"]
        boxes = list(map(Box.of_row, content["boxes"]))
        if not all(math.isfinite(sum(box)) for box in boxes):
            flask.abort(400)
        return replace(
            label,
            boxes=tuple(box for box in (box.clipped(*label.size) for box in boxes) if min(box.width, box.height) > 0),
            reviewed=content["reviewed"] is True,
            dropped=content["dropped"] is True,
            dismissed=tuple(map(str, content["dismissed"])),
            revision=int(edit["revision"]) + 1,
        )
    except KeyError, TypeError, ValueError, AttributeError, IndexError, OverflowError:
        flask.abort(400)
