"""Serves the labeling page to this computer's browser, and to no other page in it."""

import logging
import math
import mimetypes
import threading
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import flask
from werkzeug.serving import BaseWSGIServer, make_server

from ...basics.errors import TimbertapError
from ...datasets.labels.checks import problems_of
from ...datasets.labels.meaning import completed, detected, labelled_reading
from ...datasets.labels.store import Dataset, Label
from ...perception.boxes import CLASS_NAMES, Box
from ...perception.detector import Detector
from ...perception.reading import Reading

LOOPBACK = "127.0.0.1"
SEARCHED_AT_ONCE = 40
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}

Json = dict[str, Any]


def open_server(dataset: Dataset, detector: Detector, listener: int) -> BaseWSGIServer:
    """`listener` is the file number of a socket on loopback."""
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    for kind, suffix in (("text/javascript", ".js"), ("text/css", ".css")):  # Windows' registry may say otherwise.
        mimetypes.add_type(kind, suffix)
    editor = _Editor(dataset, detector)
    app = flask.Flask(__name__, static_url_path="", static_folder=Path(__file__).with_name("page"))
    app.config["MAX_CONTENT_LENGTH"] = 2**18
    app.before_request(_refuse_other_sites)
    app.after_request(lambda response: response.headers.update(_HEADERS) or response)
    app.register_error_handler(TimbertapError, lambda error: (str(error), 500))
    app.register_error_handler(OSError, lambda error: (f"{error.strerror}: check the dataset's disk.", 500))
    app.add_url_rule("/", "page", lambda: app.send_static_file("index.html"))
    app.get("/frames")(editor.overview)
    app.get("/frames/<int:index>")(editor.frame)
    app.put("/frames/<int:index>")(editor.save)
    app.get("/frames/<int:index>/picture")(editor.picture)
    app.get("/frames/<int:index>/problem")(editor.next_problem)
    return make_server(LOOPBACK, 0, app, threaded=True, fd=listener)


def _refuse_other_sites() -> None:
    request = flask.request
    port = request.environ["SERVER_PORT"]
    own_host = request.headers.get("Host") in (f"{LOOPBACK}:{port}", f"localhost:{port}")
    own_origin = request.origin in (None, f"http://{request.host}")
    own_page = request.path == "/" or request.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
    if not (own_host and own_origin and own_page):
        flask.abort(403)


class _Editor:
    """Frames go by their place in a list, so no request ever names a file."""

    def __init__(self, dataset: Dataset, detector: Detector) -> None:
        self._dataset, self._detector, self._labels = dataset, detector, dataset.labels()
        self._files = threading.RLock()  # Windows cannot replace a file that is being read.
        self._reading = lru_cache(maxsize=20_000)(self._read)

    def overview(self) -> Json:
        reviewed = [label.reviewed for label in self._labels]
        return {"name": self._dataset.folder.resolve().name, "classes": CLASS_NAMES, "reviewed": reviewed}

    def frame(self, index: int) -> Json:
        label = self._label(index)
        reading = labelled_reading(completed(label, self._reading(index)))
        grid, state = reading.grid, reading.state
        return {
            "id": label.id,
            "name": label.origin.name,
            "size": label.size,
            "boxes": [box.as_row() for box in label.boxes],
            "reviewed": label.reviewed,
            "revision": label.revision,
            "screen": reading.doubt or "play",
            "state": state,
            "grid": {"x": grid.x, "half": 1.5 * reading.trunk.width, "edges": grid.edges}
            if grid and reading.trunk
            else None,
            "problems": problems_of(label, self._reading(index)),
        }

    def save(self, index: int) -> Json:
        edit = flask.request.get_json()
        with self._files:
            label = self._label(index)
            try:
                boxes = tuple(Box.of_row(row[:5]).clipped(*label.size) for row in edit["boxes"])
                stale, reviewed = (edit["id"], edit["revision"]) != (label.id, label.revision), edit["reviewed"] is True
            except (KeyError, TypeError, ValueError, AttributeError):
                flask.abort(400)
            if not all(math.isfinite(sum(box)) and box.width > 0 and box.height > 0 for box in boxes):
                flask.abort(400)
            if stale:
                flask.abort(409)
            covers = label.covers | {box.kind for box in boxes}
            self._labels[index] = replace(
                label, boxes=boxes, covers=covers, reviewed=reviewed, revision=label.revision + 1
            )
            self._dataset.save(self._labels[index])
        return self.frame(index)

    def picture(self, index: int) -> flask.Response:
        return flask.send_file(self._dataset.path_of(self._label(index)).absolute())

    def next_problem(self, index: int) -> Json:
        """Looks a short way on from `index`, so that the page can show progress."""
        for looked in range(index, index + SEARCHED_AT_ONCE):
            if looked < len(self._labels) and problems_of(self._label(looked), self._reading(looked)):
                return {"found": looked}
        return {"next": index + SEARCHED_AT_ONCE}

    def _label(self, index: int) -> Label:
        """From the disk, where another program may have changed it."""
        with self._files:
            label = self._dataset.label(self._labels[index].id) if index < len(self._labels) else None
        return label or flask.abort(404)

    def _read(self, index: int) -> Reading:
        label = self._label(index)
        return detected(self._detector, self._dataset.frame_of(label), label)
