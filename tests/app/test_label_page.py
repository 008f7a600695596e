"""The labeling page, in Chromium."""

import http.client
import json
import re
import shutil
from contextlib import ExitStack, closing
from dataclasses import replace
from random import Random
from unittest import mock

import cv2
import pytest
from blocks import blocks_game
from command import in_process, wait_for
from footage import at_rest
from label_page import COUNT, Served, drag, draw, is_at, on_disk, on_screen, opened, point, press, saved
from playwright.sync_api import expect

from timbertap.app.labeling.proposer import Proposer
from timbertap.datasets.labels.meaning import labelled_reading
from timbertap.datasets.labels.store import Dataset
from timbertap.perception.boxes import Box, Kind

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    (folder / "shots").mkdir()
    for index, (picture, _, _) in enumerate(at_rest(0, COUNT)):
        cv2.imwrite(str(folder / f"shots/&lt;{index}.png"), picture)
    in_process("label", "add", folder / "shots", "--into", folder / "set").succeeded()
    dataset = Dataset(folder / "set")
    for label in dataset.labels():
        dataset.save(replace(label, doubt=0, revision=1))  # In the order of their names, and safe from proposals.
    return dataset.folder


@pytest.fixture
def serve():
    with ExitStack() as stack:

        def serve(folder):
            stack.callback((served := Served(folder)).stop)
            return served

        yield serve


@pytest.fixture
def served(serve, template, tmp_path):
    return serve(shutil.copytree(template, tmp_path / "set"))


@pytest.fixture
def fixed_order(monkeypatch):
    """The proposals that follow an acceptance end by sorting the strip anew, at a moment of their own."""
    monkeypatch.setattr(Proposer, "ask", lambda _: None)


@pytest.fixture
def tab(page, served):
    return opened(page, served)


@pytest.fixture
def other_tab(browser, served):
    with browser.new_page(viewport={"width": 1400, "height": 900}) as page:
        yield opened(page, served)


def sure_branch(label):
    return max((box for box in label.boxes if box.kind is Kind.BRANCH), key=lambda box: box.confidence)


def full_disk():
    return mock.patch("timbertap.datasets.labels.store.write_atomically", side_effect=OSError(28, "No space left"))


def test_by_mouse(tab, served):
    before = served[0].boxes
    assert tab.inner_text("#name") == "shots/&lt;0.png"
    tab.click("#draw")
    drag(tab, (20, 560), (80, 600))
    expect(tab.locator("#problems")).to_contain_text("off the trunk")
    drag(tab, (50, 580), (60, 590))
    drag(tab, (90, 610), (120, 630))
    tab.select_option("#kind", "smoke")
    saved(tab)
    assert served[0].boxes[-1][:5] == pytest.approx((Kind.SMOKE, 30, 570, 120, 630), abs=1.5)
    edited = served[0].boxes
    tab.click("#remove")
    for button, times, boxes in (("#undo", 5, before), ("#redo", 4, edited)):
        for _ in range(times):
            tab.click(button)
        saved(tab)
        assert served[0].boxes == boxes


@pytest.mark.usefixtures("fixed_order")
def test_by_keyboard(tab, served):
    before, rows = served[0], tab.locator("#rows i.on").count()
    place = before.boxes.index(sure_branch(before))
    press(tab, *["e"] * (place + 1), "Shift+ArrowDown", "ArrowUp")
    saved(tab)
    assert served[0].boxes[place].top == pytest.approx(before.boxes[place].top + 9)
    press(tab, "Delete")
    expect(tab.locator("#rows i.on")).to_have_count(rows - 1)
    for number in (2, 3):
        press(tab, "Space")
        is_at(tab, number)
    expect(tab.locator("#done")).to_have_text("2 of 4 reviewed")
    assert [served[place].reviewed for place in range(COUNT)] == [True, True, False, False]


@pytest.mark.parametrize("trouble", ["server", "disk"])
@pytest.mark.usefixtures("fixed_order")
def test_what_is_on_the_screen_is_stored_or_the_page_refuses(tab, served, trouble):
    before = served[0]
    with ExitStack() as stack:
        stack.enter_context(full_disk()) if trouble == "disk" else (served.stop(), stack.callback(served.start))
        draw(tab)
        expect(tab.locator("#saved")).to_have_text("not saved")
        press(tab, "Space")
        expect(tab.locator("#alert")).to_contain_text("No space left" if trouble == "disk" else "server has stopped")
        assert served[0] == before
    saved(tab)
    expect(tab.locator("#alert")).to_be_hidden()
    press(tab, "Space")
    is_at(tab, 2)
    assert (served[0].reviewed, len(served[0].boxes)) == (True, len(before.boxes) + 1)


def test_a_save_whose_answer_is_lost_is_no_clash(tab, served):
    tab.route("**/frames/*", lambda route: (route.fetch(), route.abort()))
    draw(tab)
    expect(tab.locator("#saved")).to_have_text("not saved")
    press(tab, "Shift+ArrowUp")
    tab.unroute_all(behavior="wait")
    saved(tab)
    assert served[0].boxes[-1].top == pytest.approx(550, abs=1)


@pytest.mark.usefixtures("fixed_order")
def test_undo_never_crosses_anothers_edit(tab, other_tab, served):
    press(tab, "e", "ArrowDown")
    wait_for(lambda: on_screen(other_tab)[2] == on_screen(tab)[2])
    draw(other_tab)
    expect(other_tab.locator("#problems")).to_contain_text("off the trunk")
    press(other_tab, "Space")
    is_at(other_tab, 2)
    theirs = served[0]
    for key, number in (("d", 2), ("a", 1)):
        press(tab, key)
        is_at(tab, number)
    press(tab, "e", "ArrowDown", "Control+z", "Control+z")
    expect(tab.locator("#alert")).to_contain_text("another tab")
    saved(tab)
    assert (served[0].boxes, served[0].reviewed) == (theirs.boxes, True)


def test_two_tabs_cannot_overwrite_each_other(tab, other_tab, served):
    tab.route("**/frames?*", lambda route: route.abort())  # So that it does not hear of the change in time.
    expect(tab.locator("#alert")).to_be_visible()
    press(other_tab, "e", "Delete")
    saved(other_tab)
    theirs = served[0]
    press(tab, "Space")
    wait_for(lambda: on_screen(tab)[1:] == (True, on_disk(theirs)))
    tab.unroute_all()
    expect(tab.locator("#alert")).to_contain_text("another tab")
    assert served[0] == theirs


@pytest.mark.usefixtures("fixed_order")
def test_space_accepts_only_the_frame_that_was_shown_once_a_press(tab, served):
    served.change(2, boxes=())
    waiting = []
    tab.route("**/problem?*", lambda route: waiting.append(route))
    press(tab, "p", "Space")
    wait_for(lambda: tab.inner_text("#work") and waiting)[0].continue_()
    is_at(tab, 3)
    tab.focus("#previous")
    press(tab, "Space")
    is_at(tab, 2)
    assert not any(served[place].reviewed for place in range(COUNT))
    tab.locator("#previous").blur()
    tab.wait_for_timeout(400)  # Until the frame that the search found could have been looked at.
    tab.keyboard.down("Space")
    is_at(tab, 3)
    for _ in range(5):
        tab.keyboard.down("Space")
    tab.keyboard.up("Space")
    press(tab, "a")
    is_at(tab, 2)
    assert [served[place].reviewed for place in range(COUNT)] == [False, True, False, False]


def test_one_frame_among_1400_is_found_dropped_and_unaccepted(page, serve, template, tmp_path):
    dataset = Dataset(shutil.copytree(template, tmp_path / "many"))
    model = dataset.labels()[0]
    for number in range(1400 - COUNT):
        origin = replace(model.origin, name=f"{number}.png", folder=f"day{number % 2}", recording="z", order=number)
        dataset.save(replace(model, picture=f"{number:016x}.png", origin=origin, reviewed=number == 1235))
    shutil.copy(dataset.path_of(model), dataset.folder / f"images/{(wanted := f'{1235:016x}')}.png")
    opened(page, serve(dataset.folder))
    assert page.locator("#cells button").count() < 30
    page.fill("#search", "DAY1/1235")
    expect(page.locator("#found")).to_have_text("1 shown")
    page.click("#cells button")
    expect(page.locator("#name")).to_have_text("day1/1235.png")
    wait_for(lambda: page.evaluate("document.querySelector('#cells img').naturalWidth"))
    dataset.save(replace(dataset.label(wanted), doubt=1))  # It moves in the list, and its address stays.
    page.reload()
    expect(page.locator("#name")).to_have_text("day1/1235.png")
    for key, reviewed, dropped in [
        ("u", 0, 0),
        ("Control+z", 1, 0),
        ("x", 1, 1),
        ("Control+z", 1, 0),
        ("Control+y", 1, 1),
    ]:
        press(page, key)
        saved(page)
        assert (dataset.label(wanted).reviewed, dataset.label(wanted).dropped) == (reviewed, dropped)
    page.select_option("#filter", "dropped")
    expect(page.locator("#found")).to_have_text("1 shown")
    assert wanted not in {label.id for label in dataset.labels()}


@pytest.mark.usefixtures("fixed_order")
def test_a_guess_is_marked_and_reads_the_same_before_and_after_a_save(page, served):
    branch = sure_branch(served[0])
    faint = branch._replace(top=branch.top + 85, bottom=branch.bottom + 85, confidence=0.3)
    served.change(0, boxes=(*served[0].boxes, faint))
    expect(opened(page, served).locator("#boxes .guess text")).to_have_text("branch? (guess)")
    expect(page.locator("#cells .guessed")).to_have_count(1)
    rows = page.locator("#rows b").all_inner_texts()
    assert page.locator("#rows i.on").count() == sum(box.kind is Kind.BRANCH for box in served[0].boxes)
    press(page, "Space")
    is_at(page, 2)
    press(page, "a")
    is_at(page, 1)
    assert page.locator("#rows b").all_inner_texts() == rows
    assert labelled_reading(served[0].boxes).state == tuple(map(int, rows))


def test_a_problem_shows_before_the_frame_is_accepted(page, served):
    for place in (0, 1):
        branch = sure_branch(served[place])
        served.change(place, boxes=tuple(box for box in served[place].boxes if box != branch), revision=0)
    expect(opened(page, served).locator("#problems")).to_contain_text("sure of a branch")
    expect(page.locator("#marks rect")).to_have_count(1)
    page.click("text=Dismiss")
    expect(page.locator("#marks rect")).to_have_count(0)
    (report,) = in_process("label", "check", served.dataset.folder, "--json").lines
    assert {problem["id"] for problem in report["problems"]} == {served.ids[1]}
    press(page, "d", "d", "d")
    is_at(page, 4)
    press(page, "p")
    is_at(page, 2)
    page.click("text=Add the box")
    expect(page.locator("#problems li")).to_have_count(0)
    press(page, "p")
    expect(page.locator("#alert")).to_have_text("No other frame has a problem.")
    press(page, "e")
    expect(page.locator("#alert")).to_be_hidden()


def test_a_problem_that_the_last_edit_made_holds_the_frame_back(tab, served):
    waiting = []
    tab.route(
        "**/frames/*", lambda route: waiting.append(route) if route.request.method == "PUT" else route.continue_()
    )
    press(tab, *["e"] * (served[0].boxes.index(sure_branch(served[0])) + 1), "Delete", "Space")
    wait_for(lambda: tab.title() and waiting)[0].continue_()
    expect(tab.locator("#alert")).to_contain_text("Not accepted yet")
    assert not served[0].reviewed


def test_a_restarted_server_has_the_same_address(page, template, timbertap):
    addresses = []
    for _ in range(2):
        server = timbertap.start("label", "serve", template)
        server.says("Labeling at")
        addresses.append(re.search(r"http://\S+", server.err)[0])
        page.goto(addresses[0]) if len(addresses) == 1 else page.reload()
        is_at(page, 1)
        assert "Traceback" not in server.signal().err
    assert addresses[0] == addresses[1]


@pytest.mark.parametrize(("harm", "words"), [("label", "deleted"), ("picture", "is missing"), ("text", "is damaged")])
@pytest.mark.usefixtures("fixed_order")
def test_a_lost_file_gives_a_plain_message_and_the_way_on_is_open(tab, served, harm, words):
    tab.route("**/frames?*", lambda route: route.fulfill(json={}))  # Or the frame would simply leave the list.
    label_file, picture = served.dataset.label_folder / f"{served.ids[1]}.json", served.dataset.path_of(served[1])
    label_file.write_text("{") if harm == "text" else (picture if harm == "picture" else label_file).unlink()
    served.change(3, boxes=())
    for key, number in (("d", 3), ("Space", 3), ("p", 4)):
        tab.evaluate(f"location.hash = '{served.ids[1]}'")
        expect(tab.locator("#alert")).to_contain_text(words)
        assert "<" not in tab.inner_text("#alert")
        press(tab, key)
        is_at(tab, number)
        expect(tab.locator("#alert")).to_be_hidden()


def test_an_empty_dataset_says_so_until_frames_come(page, serve, template, tmp_path):
    page.goto(serve(Dataset(tmp_path / "empty", create=True).folder).address)
    expect(page.locator("#alert")).to_contain_text("no frames yet")
    press(page, "d", "p", "Space", "x", "w", "Enter", "Control+z")
    in_process("label", "add", template.with_name("shots"), "--into", tmp_path / "empty").succeeded()
    expect(page.locator("#done")).to_have_text(f"0 of {COUNT} reviewed")
    expect(page.locator("#picture")).to_be_visible()


def test_choosing_the_next_class_leaves_the_selected_box_alone(tab, served):
    before = served[0].boxes
    press(tab, "e", "9")
    tab.click("#classes [data-kind=logo]")
    draw(tab)
    saved(tab)
    assert (served[0].boxes[:-1], served[0].boxes[-1].kind) == (before, Kind.LOGO)
    press(tab, "Shift+Digit7")
    saved(tab)
    assert served[0].boxes[-1].kind is Kind.PROMPT


def test_slips_of_the_hand_change_nothing(tab, served):
    before, branch = served[0], sure_branch(served[0])
    drag(tab, (branch.x, branch.y), (branch.x + 1, branch.y + 1))
    expect(tab.locator("#boxes .selected")).to_have_count(1)
    tab.evaluate("document.body.dispatchEvent(new KeyboardEvent('keydown', {key: 'ц', code: 'KeyW', bubbles: true}))")
    expect(tab.locator("#canvas")).to_have_class("drawing")
    tab.mouse.down()
    tab.mouse.move(*point(tab, 200, 600))
    press(tab, "Escape")
    tab.mouse.up()
    width = tab.locator("#picture").bounding_box()["width"]
    tab.evaluate("for (let n = 0; n < 20; n++) canvas.dispatchEvent(new WheelEvent('wheel', {deltaY: -8}))")
    assert 1.1 < tab.locator("#picture").bounding_box()["width"] / width < 2
    saved(tab)
    assert served[0] == before
    press(tab, "e")
    for _ in range(6):
        tab.keyboard.down("ArrowUp")
    saved(tab)
    assert served[0].boxes[0].top == pytest.approx(before.boxes[0].top - 6)
    press(tab, "Control+z")
    saved(tab)
    assert served[0].boxes == before.boxes


def test_one_drawn_frame_gives_the_rest_their_boxes(page, serve, tmp_path):
    truth = {}
    for number, (picture, boxes) in enumerate(blocks_game(0, 12)):
        cv2.imwrite(str(tmp_path / f"{number}.png"), picture)
        truth[f"{number}.png"] = boxes
    in_process("label", "add", tmp_path, "--into", tmp_path / ".set").succeeded()
    served = serve(tmp_path / ".set")
    opened(page, served)
    press(page, *["e", "Delete"] * len(served[0].boxes))
    for box in truth[served[0].origin.name]:
        press(page, str(box.kind + 1))
        draw(page, box[1:3], box[3:5])
    saved(page)
    press(page, "Space")

    def are_all_right():
        pairs = ((label.boxes, truth[label.origin.name]) for label in served.dataset.labels())
        return all(len(ours) == len(true) == sum(a.iou(b) > 0.7 for a in ours for b in true) for ours, true in pairs)

    wait_for(are_all_right)
    wait_for(lambda: on_screen(page)[2] == on_disk(served[1]))


def test_the_page_never_says_saved_while_the_disk_differs(tab, other_tab, served):
    """Two tabs edit, undo and move at random, while the server stops and starts and the disk fills and empties."""
    rng, tabs, history = (
        Random(0),
        (tab, other_tab),
        {served.ids[at]: [on_disk(served[at])] for at in range(COUNT)},
    )
    moves = [("w", "Enter"), ("e", "ArrowUp"), ("e", "Shift+ArrowLeft"), ("e", "Delete"), ("Space",), ("u",), ("x",)]
    moves += [("Control+z",)] * 3 + [("Control+y",), ("a",), ("a",), ("a",), ("d",)]
    save, is_full, unsaved = Dataset.save, False, 0

    def watched_save(dataset, label):
        if is_full:
            raise OSError(28, "No space left")
        save(dataset, label)
        history[label.id].append(on_disk(label))

    def agrees_with_the_disk(page):
        page.evaluate("dispatchEvent(new Event('focus'))")
        frame_id, says_saved, shown = on_screen(page)
        return says_saved and shown == on_disk(served.dataset.label(frame_id))

    with mock.patch.object(Dataset, "save", watched_save):
        for _ in range(4):
            for _ in range(25):
                if (luck := rng.random()) < 0.2:
                    served.stop() if luck < 0.06 else served.start()
                    is_full = luck > 0.16
                page = rng.choice(tabs)
                before = on_screen(page)
                oldest = len(history[before[0]]) - 1 if agrees_with_the_disk(page) else 0
                press(page, *rng.choice(moves))
                frame_id, says_saved, shown = on_screen(page)
                unsaved += not says_saved
                # The other tab may have saved since, and this one hears of it within a second.
                assert not says_saved or shown in history[frame_id][oldest if frame_id == before[0] else 0 :]
            served.start()
            is_full = False
            wait_for(lambda: all([agrees_with_the_disk(page) for page in tabs]))  # noqa: C419
    assert unsaved and sum(map(len, history.values())) > 15


def test_other_sites_and_other_files_are_out_of_reach(served):
    frame = f"/frames/{served.ids[0]}"
    bad_box = {"boxes": [Box(Kind.BRANCH, 0, 0, float("nan"), 1).as_row()], "reviewed": True}
    for method, path, headers, status in [
        ("GET", frame, {}, 200),
        ("GET", frame, {"Host": "rebound.example"}, 403),
        ("PUT", frame, {"Origin": "http://other.example"}, 403),
        ("PUT", frame, {"X-Dataset": "another"}, 503),
        ("PUT", frame, {"Content-Type": "application/json"}, 400),
        ("GET", f"{frame}/picture", {"Sec-Fetch-Site": "cross-site"}, 403),
        ("GET", "/../server.py", {}, 404),
        ("GET", "/frames/..%2f..%2fdataset.json/picture", {}, 404),
        ("GET", "/frames/3", {}, 404),
    ]:
        with closing(http.client.HTTPConnection(served.address.split("/")[2])) as connection:
            body = json.dumps({"revision": 1, "content": bad_box}) if method == "PUT" else None
            connection.request(method, path, body, headers)
            with connection.getresponse() as response:
                assert response.status == status, (path, headers)
