"""Serves a dataset, and works its labeling page as a person would."""

import threading
from contextlib import ExitStack
from dataclasses import replace

from playwright.sync_api import expect

from timbertap import weights
from timbertap.app.labeling.server import open_server
from timbertap.datasets.labels.store import Dataset

COUNT = 4
"""Frames in the usual dataset."""


class Served:
    """The real server, on a thread, so that it starts and stops in an instant."""

    def __init__(self, folder):
        self.dataset, self._port, self._stack = Dataset(folder), 0, None
        self.ids = [label.id for label in self.dataset.labels()]
        self.start()
        self.address = f"http://127.0.0.1:{self._port}/"

    def start(self):
        if self._stack is None:
            self._stack = ExitStack()
            server = self._stack.enter_context(open_server(Dataset(self.dataset.folder), weights.DETECTOR, self._port))
            self._port = server.socket.getsockname()[1]
            (thread := threading.Thread(target=server.serve_forever, args=(0.01,))).start()
            self._stack.callback(thread.join)
            self._stack.callback(server.shutdown)

    def stop(self):
        if self._stack:
            self._stack.close()
        self._stack = None

    def __getitem__(self, place):
        return self.dataset.label(self.ids[place])

    def change(self, place, **fields):
        self.dataset.save(replace(self[place], **fields))


def opened(page, served):
    page.goto(served.address)
    expect(page.locator("#position")).to_contain_text("1 of")
    return page


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def saved(page):
    expect(page.locator("#saved")).to_have_text("saved")


def is_at(page, number, count=COUNT):
    expect(page.locator("#position")).to_have_text(f"{number} of {count}")


def point(page, x, y):
    """From the picture's pixels to the screen's."""
    picture, width = page.locator("#picture").bounding_box(), float(page.get_attribute("#picture", "width"))
    return picture["x"] + x * picture["width"] / width, picture["y"] + y * picture["width"] / width


def drag(page, start, end):
    for place, button in ((start, page.mouse.down), (end, page.mouse.up)):
        page.mouse.move(*point(page, *place), steps=2)
        button()


def draw(page, start=(20, 560), end=(80, 600)):
    press(page, "w")
    drag(page, start, end)


def on_screen(page):
    """The frame's id, whether it is said to be saved, and all that is shown of it."""
    script = """() => [location.hash.slice(1), saved.textContent == "saved",
      document.getElementById("status").textContent,
      [...document.querySelectorAll("#boxes g")].sort((a, b) => a.dataset.index - b.dataset.index).map((group) =>
        [group.dataset.kind, ...["x", "y", "width", "height"].map((key) => +group.firstChild.getAttribute(key))])]"""
    frame_id, says_saved, status, boxes = page.evaluate(script)
    return frame_id, says_saved, (status, [(kind, *(round(value, 2) for value in rest)) for kind, *rest in boxes])


def on_disk(label):
    status = "Dropped" if label.dropped else "Reviewed" if label.reviewed else "Unreviewed"
    extents = ((box.kind.label, box.left, box.top, box.width, box.height) for box in label.boxes)
    return status, [(kind, *(round(value, 2) for value in rest)) for kind, *rest in extents]
