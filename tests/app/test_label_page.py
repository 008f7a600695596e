import http.client
import re
from contextlib import closing

import cv2
import pytest
from command import in_process, wait_for
from footage import at_rest
from playwright.sync_api import expect

from timbertap.datasets.labels.store import Dataset
from timbertap.perception.boxes import Kind


@pytest.fixture
def served(timbertap, tmp_path):
    for index, (picture, _, _) in enumerate(at_rest(0, 3)):
        cv2.imwrite(str(tmp_path / f"<b>{index}.png"), picture)
    in_process("label", "add", tmp_path, "--into", tmp_path / ".set").succeeded()
    server = timbertap.start("label", "serve", tmp_path / ".set")
    server.says("Labeling at")
    return re.search(r"http://\S+", server.err)[0], Dataset(tmp_path / ".set")


def opened(page, address):
    page.goto(address)
    expect(page.locator("#position")).to_have_text("1 of 3")
    return page


def settled(page, dataset):
    expect(page.locator("#saved")).to_have_text("saved")
    return dataset.labels()[0]


def drag(page, start, end):
    """In the picture's pixels."""
    picture = page.locator("#picture").bounding_box()
    for (x, y), button in ((start, page.mouse.down), (end, page.mouse.up)):
        page.mouse.move(picture["x"] + x * picture["width"] / 360, picture["y"] + y * picture["height"] / 640, steps=3)
        button()


def test_by_mouse(page, served):
    address, dataset = served
    before = settled(opened(page, address), dataset)
    assert page.inner_text("#name").startswith("<b>")
    page.keyboard.press("w")
    drag(page, (20, 560), (80, 600))
    assert settled(page, dataset).boxes[-1][:5] == pytest.approx((Kind.BRANCH, 20, 560, 80, 600), abs=1)
    expect(page.locator("#problems")).to_contain_text("off the trunk")
    drag(page, (50, 580), (60, 590))
    drag(page, (90, 610), (120, 630))
    page.click("#classes [data-kind=smoke]")
    assert settled(page, dataset).boxes[-1][:5] == pytest.approx((Kind.SMOKE, 30, 570, 120, 630), abs=1.5)
    width = page.locator("#picture").bounding_box()["width"]
    page.mouse.move(700, 400)
    page.mouse.wheel(0, -100)
    wait_for(lambda: page.locator("#picture").bounding_box()["width"] > width)
    for _ in range(4):
        page.keyboard.press("Control+z")
    assert [box[:5] for box in settled(page, dataset).boxes] == [box[:5] for box in before.boxes]


def test_by_keyboard(page, served):
    address, dataset = served
    before = settled(opened(page, address), dataset)
    rows = page.locator("#rows i.on").count()
    place = [box.kind for box in before.boxes].index(Kind.BRANCH)
    for key in ["e"] * (place + 1) + ["Shift+ArrowDown", "ArrowUp"]:
        page.keyboard.press(key)
    assert settled(page, dataset).boxes[place].top == pytest.approx(before.boxes[place].top + 9)
    page.keyboard.press("Delete")
    expect(page.locator("#rows i.on")).to_have_count(rows - 1)
    for key in ("Space", "Space"):
        page.keyboard.press(key)
    expect(page.locator("#done")).to_have_text("2 of 3 reviewed")
    expect(page.locator("#position")).to_have_text("3 of 3")
    assert [each.reviewed for each in dataset.labels()] == [True, True, False]
    for key in ("w", "Enter", "a", "a", "p"):
        page.keyboard.press(key)
    settled(page, dataset)
    expect(page.locator("#position")).to_have_text("3 of 3")
    assert page.locator("#problems li").count() > 0


def test_two_tabs_cannot_overwrite_each_other(browser, page, served):
    address, dataset = served
    opened(page, address)
    with browser.new_page() as other:
        opened(other, address).keyboard.press("e")
        other.keyboard.press("Delete")
        theirs = settled(other, dataset)
    page.keyboard.press("Space")
    expect(page.locator("#alert")).to_contain_text("another tab")
    assert dataset.labels()[0] == theirs


def test_other_sites_and_other_files_are_out_of_reach(served):
    for method, path, headers, status in [
        ("GET", "/frames/0", {}, 200),
        ("GET", "/frames/0", {"Host": "rebound.example"}, 403),
        ("PUT", "/frames/0", {"Origin": "http://other.example"}, 403),
        ("GET", "/frames/0/picture", {"Sec-Fetch-Site": "cross-site"}, 403),
        ("GET", "/../server.py", {}, 404),
        ("GET", "/frames/..%2f..%2fdataset.json/picture", {}, 404),
        ("GET", "/frames/3", {}, 404),
    ]:
        with closing(http.client.HTTPConnection(served[0].split("/")[2])) as connection:
            connection.request(method, path, headers=headers)
            with connection.getresponse() as response:
                assert response.status == status, (path, headers)
