"""The report, in Chromium."""

import cv2
import numpy as np
import pytest
from command import in_process
from footage import Saboteur, at_rest, contrary_policy, virtual_run, write_video
from playwright.sync_api import expect
from reports import reported

PHONE, LAPTOP = {"width": 390, "height": 720}, {"width": 1280, "height": 720}
BRIGHTNESS = """() => {
    const canvas = document.querySelector('#frame canvas');
    const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((_, index) => index % 4 == 1).reduce((sum, value) => sum + value) / (data.length / 4);
}"""


@pytest.fixture(scope="module")
def report(tmp_path_factory, browser):
    folder = tmp_path_factory.mktemp("runs")
    recording = folder / "<img src=x onerror=alert(1)> 녹화"
    virtual_run(games=1, record=recording, bench=Saboteur)
    run, _ = reported(folder / "report.html", recording, "--policy", contrary_policy(folder / "contrary.safetensors"))
    return (folder / "report.html").as_uri(), run


def shows(page, number):
    expect(page.locator("#frame")).to_have_attribute("data-number", str(number))


def test_it_works_offline_and_keeps_names_as_text(report, page):
    address, run = report
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address)
    shows(page, 0)
    assert page.inner_text("h1") == run["title"] == "<img src=x onerror=alert(1)> 녹화"
    assert page.locator("#frame rect.player").count() == 1
    assert all(url.startswith(("file:", "data:", "blob:")) for url in requests)


def test_moving_about(report, page):
    address, run = report
    (end,), last = run["ends"], run["frameCount"] - 1
    page.goto(address)
    page.click("#play")
    page.click("#rounds button")
    page.wait_for_timeout(100)
    shows(page, end["number"])
    assert page.inner_text("#play") == "Play"
    page.reload()
    shows(page, end["number"])
    page.fill("#number", "12")
    page.keyboard.press("Enter")
    page.click("#forward")
    shows(page, 13)
    assert len({choice.split()[0] for choice in page.locator("tfoot td").all_inner_texts()[1:]}) == 2
    page.keyboard.press("End")
    shows(page, last)
    assert (
        page.evaluate("() => (document.getElementById('play').click(), document.getElementById('number').value)") == "0"
    )


@pytest.mark.parametrize("size", [LAPTOP, PHONE])
def test_picture_tree_and_reason_are_in_view_together(report, page, size):
    address, run = report
    page.set_viewport_size(size)
    page.goto(address)
    page.click("#next-end")
    expect(page.locator("#note")).to_contain_text(run["rounds"][0]["why"])
    for part in ("#frame", "#rows", "#note", "#forward"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]


def test_each_frame_shows_its_own_picture(tmp_path, page):
    levels = [40 + 60 * (index % 3) + index for index in range(45)]
    video = write_video(tmp_path / "wall.mp4", [np.full((90, 160, 3), level, np.uint8) for level in levels])
    reported(tmp_path / "a.html", video)
    for number in (44, 0, 19, 20, 21):
        page.goto(f"{(tmp_path / 'a.html').as_uri()}#frame={number}")
        shows(page, number)
        assert page.evaluate(BRIGHTNESS) == pytest.approx(levels[number], abs=12)


def test_screenshots_get_a_verdict_and_a_sheet(tmp_path, page):
    cv2.imwrite(str(tmp_path / "game.png"), next(at_rest(0, 1))[0])
    cv2.imwrite(str(tmp_path / "wall.png"), np.full((90, 160, 3), 99, np.uint8))
    reported(tmp_path / "a.html", tmp_path / "game.png", tmp_path / "wall.png")
    page.goto((tmp_path / "a.html").as_uri())
    expect(page.locator("#verdict")).to_contain_text("1 of 2")
    page.click("#sheet li:last-child button")
    shows(page, 1)
    expect(page.locator("#frame img")).to_be_visible()
    expect(page.locator("#scrub")).to_be_hidden()


def test_a_death_without_pixels_is_drawn(private_home, tmp_path, page):
    virtual_run(games=1, bench=Saboteur)
    in_process("replay", private_home / "timbertap" / "deaths", "--report", tmp_path / "a.html").succeeded()
    page.goto((tmp_path / "a.html").as_uri())
    expect(page.locator("#frame")).to_contain_text("without --record")
    assert page.locator("#frame rect.trunk").count() == 1


def test_no_frames_are_no_script_error(tmp_path, page):
    (tmp_path / "log.jsonl").write_text('{"timbertap_recording": 2, "round": 1}\n')
    reported(tmp_path / "a.html", tmp_path)
    page.goto((tmp_path / "a.html").as_uri())
    expect(page.locator("#verdict")).to_contain_text("no frame")
