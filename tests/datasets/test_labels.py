import os
import subprocess
import sys
from dataclasses import replace
from unittest import mock

import cv2
import numpy as np
import pytest
from blind_game import ScriptedPolicy
from blocks import blocks_game
from command import in_process, wait_for
from footage import SIZE, at_rest, played, write_video

from timbertap.basics.frame import Frame
from timbertap.basics.side import Side
from timbertap.datasets.labels.footage import GUESSED, Footage
from timbertap.datasets.labels.lattice import fit_lattice
from timbertap.datasets.labels.meaning import detected
from timbertap.datasets.labels.proposing import moved_with_the_tree
from timbertap.datasets.labels.splits import split
from timbertap.datasets.labels.store import Dataset, Label, Origin, id_of
from timbertap.games.timberman.machine import Machine
from timbertap.games.timberman.renderer import Renderer
from timbertap.perception.boxes import Box, Kind
from timbertap.perception.reading import Reading, Screen
from timbertap.perception.watcher import Watcher


def label(*arguments):
    return in_process("label", *arguments)


def boxes_in(folder):
    return {each.id: sorted(box[:5] for box in each.boxes) for each in Dataset(folder).labels()}


@pytest.fixture
def dataset(tmp_path):
    """Eight reviewed frames of the built-in game."""
    (tmp_path / "frames").mkdir()
    for index, (picture, _, _) in enumerate(at_rest(0, 8)):
        cv2.imwrite(str(tmp_path / f"frames/shot{index}.png"), picture)
    label("add", tmp_path / "frames", "--into", tmp_path / "set").succeeded()
    store = Dataset(tmp_path / "set")
    for each in store.labels():
        store.save(replace(each, reviewed=True))
    return store


def test_adding_again_leaves_a_persons_work_alone(dataset, tmp_path):
    emptied = replace(dataset.labels()[0], boxes=())
    dataset.save(emptied)
    assert "0 frames added" in label("add", tmp_path / "frames", "--into", dataset.folder).succeeded().out
    assert dataset.label(emptied.id) == emptied


def test_near_duplicates_go_and_a_frame_with_one_more_branch_stays(tmp_path):
    pictures = [picture for picture, _ in played(0, 30)]
    extra = pictures[-1].copy()
    extra[330:340, 240:350] = 30, 60, 90  # Too thin for the detector.
    for index, picture in enumerate([*pictures[:12:3], extra]):
        cv2.imwrite(str(tmp_path / f"{index}.jpg"), picture)
    label("add", tmp_path, "--into", tmp_path / ".set").succeeded()
    assert sorted(each.origin.name for each in Dataset(tmp_path / ".set").labels()) == ["0.jpg", "4.jpg"]


@pytest.mark.slow
@pytest.mark.parametrize("chop_every", [3, 7])
def test_hidden_branches_are_guessed_rightly_and_do_not_come_first(tmp_path, chop_every):
    machine, renderer, pictures, truth = Machine(0, drain=0), Renderer(), [], []
    for tick in range(200):
        if tick % chop_every == 0:
            machine.tap(0.5 + ScriptedPolicy().choose(machine.round.state) / 4, 0.6)
        truth.append(machine.tick())
        pictures.append(cv2.cvtColor(renderer.pixels(truth[-1], SIZE), cv2.COLOR_BGRA2BGR))
    label("add", write_video(tmp_path / "a.mp4", pictures), "--into", tmp_path / "set").succeeded()
    labels = Dataset(tmp_path / "set").labels()
    guesses = [(each, box) for each in labels for box in each.boxes if box.confidence == GUESSED]
    assert guesses or chop_every == 3
    for each, box in guesses:
        snapshot = truth[int(each.origin.name.split()[-1])]
        height = (471 - box.y) / 85.5 - snapshot.lift  # Row 6's middle, and a row's height, at this size.
        assert (abs(height - round(height)) < 0.3, round(height) >= 0) == (True, True)
        assert snapshot.rows[round(height)] == Side.of(box.x - SIZE[0] / 2)
    problems = label("check", tmp_path / "set", "--json").lines[0]["problems"]
    assert sum("sure of a branch" in each["problem"] for each in problems) == 0
    assert len({each.id for each, _ in guesses if each in labels[:10]}) <= 3


@pytest.fixture
def blocks(tmp_path):
    """Twelve frames of a game that the detector does not know, rightly labelled."""
    store = Dataset(tmp_path / "blocks", create=True)
    for number, (picture, boxes) in enumerate(blocks_game(1, 12)):
        new = Label("", picture.shape[1::-1], Origin(str(number), "run", number), tuple(boxes), reviewed=True)
        store.add(id_of(picture), picture, None, new)
    return store


def problems_in(store):
    """Less those of the detector, which may see anything in a strange game."""
    problems = label("check", store.folder, "--json").succeeded().lines[0]["problems"]
    return {(each["name"], each["problem"]) for each in problems if "detector" not in each["problem"]}


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (lambda box: [], "show a branch that has no box"),
        (lambda box: [box._replace(top=box.top + 24, bottom=box.bottom + 24)], "between the rows"),
        (lambda box: [box._replace(left=300 - box.right, right=300 - box.left)], "does not move down"),
    ],
)
@pytest.mark.slow
def test_the_labels_are_checked_against_each_other(blocks, change, problem):
    assert problems_in(blocks) == set()  # Adjacent branches are this game's way.
    victim, branch = next(
        (each, box) for each in blocks.labels()[4:] for box in each.boxes if box.kind is Kind.BRANCH and box.top == 120
    )
    blocks.save(replace(victim, boxes=(*(box for box in victim.boxes if box != branch), *change(branch))))
    found = problems_in(blocks)
    assert {name for name, _ in found} == {victim.origin.name}
    assert any(problem in text for _, text in found)


@pytest.mark.parametrize(("off", "stays"), [(0, True), (0.18, False)])
def test_motion_removes_no_sure_branch_that_lies_just_on_a_row(blocks, off, stays):
    labels = [replace(each, reviewed=False, revision=0) for each in blocks.labels()]
    labels.sort(key=lambda each: each.origin.order)
    row = Footage(labels).lattice.row_height
    victim, box = next((each, box) for each in labels[4:] for box in each.boxes if box.top == 120)
    odd = Box(Kind.BRANCH, 300 - box.right, box.top + off * row, 300 - box.left, box.bottom + off * row, 0.8)
    labels[labels.index(victim)] = replace(victim, boxes=(*victim.boxes, odd))
    (changed,) = (each for each in moved_with_the_tree(labels) if each.id == victim.id)
    assert (odd in changed.boxes) is stays


@pytest.mark.parametrize(("spaced", "is_rare"), [(3, False), (12, True)])
def test_it_takes_many_frames_to_call_adjacent_branches_rare(spaced, is_rare):
    trees = [(1, 3, 6)] * spaced + [(1, 2, 4)]
    frames = [[Box(Kind.BRANCH, 0, 50 * row, 60, 50 * row + 30) for row in rows] for rows in trees]
    assert fit_lattice(frames).adjacent_is_rare is is_rare


@pytest.mark.slow
def test_the_truth_does_not_pass_through_the_bots_grid(blocks):
    from timbertap.app.labeling.trial import Outcome, least_accuracy, truth_of

    first = blocks.labels()[0]
    with mock.patch.object(Reading, "state", (0, 0, 0, 0, 0, 1)):
        truth = truth_of(first, first.boxes, Footage(blocks.labels()).lattice)
        assert truth.state == (-1, 0, 1, 1, 0, 0)
        assert not Outcome(truth, truth.reading).is_right
    assert (round(least_accuracy(6, 6), 2), least_accuracy(0, 6)) == (0.69, pytest.approx(0))


@pytest.mark.slow
def test_proposals_reach_new_frames_and_spare_a_persons_work(blocks, tmp_path):
    before, truth = blocks.labels(), {}
    for number, (picture, boxes) in enumerate(list(blocks_game(1, 20))[12:]):
        (folder := tmp_path / f"day{number // 4}").mkdir(exist_ok=True)
        cv2.imwrite(str(folder / f"{number}.png"), picture)
        truth[f"{folder.name}/{number}.png"] = boxes
    label("add", tmp_path / "day0", tmp_path / "day1", "--into", blocks.folder).succeeded()
    assert blocks.reviewed() == (before, 8)
    for each in set(blocks.labels()) - set(before):
        true = truth[str(each.origin)]
        assert (
            len(each.boxes) == len(true) == sum(a.kind is b.kind and a.iou(b) > 0.7 for a in each.boxes for b in true)
        )


def test_frames_of_an_unknown_game_get_no_boxes_from_the_frame_before(tmp_path, detector):
    from timbertap.app.labeling.adding import Adder

    stale = Reading(Screen.OTHER, [Box(Kind.BRANCH, 0, 0, 9, 9)])
    adder = Adder(Dataset(tmp_path, create=True), detector)
    with mock.patch.object(Watcher, "look", return_value=mock.Mock(reading=stale)):
        list(adder.take([(Frame(np.zeros((90, 60, 3), np.uint8), index=1), Origin("", "", 0))]))
    assert adder.added[0].boxes == ()


def test_a_second_check_asks_the_detector_only_about_what_has_changed(dataset):
    first = label("check", dataset.folder).succeeded().out
    with mock.patch("timbertap.datasets.labels.checker.detected", side_effect=detected) as asked:
        assert (label("check", dataset.folder).out, asked.call_count) == (first, 0)
        dataset.save(replace(dataset.labels()[0], boxes=()))
        assert ("sure of a player" in label("check", dataset.folder).out, asked.call_count) == (True, 1)


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (lambda box: [box, box._replace(left=360 - box.right, right=360 - box.left)], "both sides"),
        (lambda box: [box, box._replace(kind=Kind.PLAYER)], "more than one player"),
        (lambda box: [box._replace(left=2, right=40)], "off the trunk"),
        (lambda box: [box, box._replace(top=box.top + 1)], "two boxes"),
        (lambda box: [], "sure of a branch"),
        (lambda box: [box, box._replace(top=box.top + 85, bottom=box.bottom + 85)], "adjacent rows"),
    ],
)
def test_check_finds_mistakes(dataset, change, problem):
    assert label("check", dataset.folder, "--json").lines[0]["problems"] == []
    victim = dataset.labels()[-1]
    branch = max((box for box in victim.boxes if box.kind is Kind.BRANCH), key=lambda box: box.confidence)
    dataset.save(replace(victim, boxes=(*(box for box in victim.boxes if box != branch), *change(branch))))
    problems = label("check", dataset.folder, "--json").lines[0]["problems"]
    assert {each["id"] for each in problems} == {victim.id}
    assert any(problem in each["problem"] for each in problems)


@pytest.mark.slow
def test_a_kill_during_add_loses_nothing(dataset, timbertap, tmp_path):
    before = boxes_in(dataset.folder)
    video = write_video(tmp_path / "a.mp4", [picture for picture, _ in played(1, 600)])
    adding = timbertap.start("label", "add", video, "--into", dataset.folder)
    wait_for(lambda: len(list(dataset.folder.glob("labels/*.json"))) > 20)
    adding.process.kill()
    adding.wait()
    assert before.items() < boxes_in(dataset.folder).items()
    assert all(dataset.frame_of(each).area.width == 360 for each in dataset.labels())


@pytest.mark.parametrize("recordings", [1, 5])
def test_a_split_keeps_neighbours_together(recordings):
    labels = [Label(f"{index:016x}", (1, 1), Origin("", str(index % recordings), index)) for index in range(100)]
    training, held = split(labels)
    assert 15 <= len(held) <= 40
    for one in held:
        near = [each for each in training if each.origin.recording == one.origin.recording]
        assert all(recordings == 1 and abs(each.origin.order - one.origin.order) > 3 for each in near)


@pytest.mark.torch
@pytest.mark.parametrize("model", [(), ("--model", "yolo26n")], ids=["shipped", "stock"])
def test_training_on_a_dataset_gives_weights_that_load(dataset, tmp_path, model):
    command = "train", "detector", dataset.folder, "--out", tmp_path / "weights", "--steps", 3, *model
    said = in_process(*command).succeeded().out
    assert all(words in said for words in ("Before", "After", "mAP", "prove little"))
    assert cv2.imread(str(tmp_path / "weights/tested.png")).size
    assert ("worse than the shipped" in said) == bool(model)
    in_process(*command).refused("already holds a detector")
    lines = (
        in_process(
            "replay", tmp_path / "frames", "--stills", "--json", "--detector", tmp_path / "weights/detector.onnx"
        )
        .succeeded()
        .lines
    )
    assert {line["screen"] for line in lines} == {"other" if model else "play"}


@pytest.mark.torch
def test_training_makes_no_network_request(dataset, tmp_path):
    """In a clean process, since ultralytics keeps quiet under pytest."""
    script = """
import socket, sys
def watch(event, arguments):
    connects = event == "socket.connect" and arguments[0].family != socket.AF_UNIX
    if connects or event in ("socket.getaddrinfo", "socket.gethostbyname"):
        print("NETWORK", event, arguments)
        raise OSError
sys.addaudithook(watch)
from timbertap.app.cli import main
main()
"""
    arguments = "train", "detector", dataset.folder, "--out", tmp_path / "weights", "--steps", "1"
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("PYTEST", "YOLO", "CI"))}
    said = subprocess.check_output([sys.executable, "-c", script, *arguments], env=environment, text=True)
    assert ("mAP" in said, "NETWORK" in said) == (True, False)
