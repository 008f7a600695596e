"""Serves the labeling page to this computer's browser, and to no other page in it."""

import logging
import mimetypes
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import flask
from werkzeug.exceptions import HTTPException
from werkzeug.serving import BaseWSGIServer, make_server

from ...basics.errors import InputError
from ...datasets.labels.store import Dataset
from .editor import Editor

LOOPBACK = "127.0.0.1"
USUAL_PORTS = range(20_000, 30_000)
"""Below those that systems hand out by themselves, and browsers block none of them."""

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@contextmanager
def open_server(dataset: Dataset, detector_file: Path, port: int | None) -> Iterator[BaseWSGIServer]:
    """Without a `port`, a dataset gets the same one each time, so that an open page finds it again."""
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    with _listener(dataset, port) as listener:
        editor = Editor(dataset, detector_file)
        try:
            with make_server(LOOPBACK, 0, _app(editor, dataset.key), threaded=True, fd=listener.fileno()) as server:
                yield server
        finally:
            editor.checker.remember()


def _listener(dataset: Dataset, port: int | None) -> socket.socket:
    for each in [port] if port is not None else [*USUAL_PORTS[int(dataset.key, 16) % len(USUAL_PORTS) :][:10], 0]:
        with suppress(OSError):
            return socket.create_server((LOOPBACK, each))
    raise InputError(f"Port {port} is not free: give another --port, or leave it out.")


def _app(editor: Editor, key: str) -> flask.Flask:
    for kind, suffix in (("text/javascript", ".js"), ("text/css", ".css")):  # Windows' registry may say otherwise.
        mimetypes.add_type(kind, suffix)
    app = flask.Flask(__name__, static_url_path="", static_folder=Path(__file__).with_name("page"))
    app.config["MAX_CONTENT_LENGTH"] = 2**18
    app.before_request(lambda: _refuse_other_pages(key))
    app.after_request(lambda response: response.headers.update(_HEADERS) or response)
    # The page keeps an edit and tries again after 500 and above, and gives it up below.
    app.register_error_handler(InputError, lambda error: ({"error": str(error)}, 404))
    app.register_error_handler(OSError, _disk_error)
    app.register_error_handler(HTTPException, lambda error: ({"error": error.description}, error.code))
    app.add_url_rule("/", "page", lambda: app.send_static_file("index.html"))
    app.get("/frames")(editor.overview)
    app.get("/frames/<frame_id>")(editor.frame)
    app.put("/frames/<frame_id>")(editor.save)
    app.get("/frames/<frame_id>/picture")(editor.picture)
    app.get("/frames/<frame_id>/thumbnail")(editor.thumbnail)
    app.get("/problem")(editor.first_with_a_problem)
    app.post("/proposals")(editor.propose)
    return app


def _disk_error(error: OSError) -> tuple[dict[str, str], int]:
    return {"error": f"The dataset's disk failed ({error.strerror or error}): check its space and permissions."}, 500


def _refuse_other_pages(key: str) -> None:
    request = flask.request
    port = request.environ["SERVER_PORT"]
    own_host = request.headers.get("Host") in (f"{LOOPBACK}:{port}", f"localhost:{port}")
    own_origin = request.origin in (None, f"http://{request.host}")
    own_page = request.path == "/" or request.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
    if not (own_host and own_origin and own_page):
        flask.abort(403)
    if request.headers.get("X-Dataset", key) != key:
        flask.abort(
            503, "Another dataset is served at this address now: serve this one again, or reload for the other."
        )
