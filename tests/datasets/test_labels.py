import os
import shutil
import signal
import subprocess
import sys
from dataclasses import replace

import cv2
import pytest
from command import in_process, wait_for
from footage import at_rest, played, write_video

from timbertap.datasets.labels.meaning import labelled_reading
from timbertap.datasets.labels.splits import split
from timbertap.datasets.labels.store import Dataset, Label, Origin
from timbertap.perception.boxes import Kind

ANY = "--class", "*=branch"


def label(*arguments):
    return in_process("label", *arguments)


def boxes_in(folder):
    return {each.id: sorted(box[:5] for box in each.boxes) for each in Dataset(folder).labels()}


@pytest.mark.parametrize(
    ("name", "images", "boxes"),
    [
        ("labelimg-yolo-timberman", 4, 9),
        ("labelimg-voc", 3, 44),
        ("roboflow-yolov8-boxes", 4, 24),
        ("roboflow-yolov8-polygons", 3, 19),
        ("labelstudio-yolo-obb", 3, 2),
        ("cvat-darknet", 3, 6),
        ("cvat-coco", 3, 6),
        ("cvat-voc", 3, 6),
    ],
)
def test_real_exports_import(label_exports, tmp_path, name, images, boxes):
    said = label("import", label_exports / name, "--into", tmp_path, *ANY).succeeded().out
    (report,) = label("check", tmp_path, "--json").succeeded().lines
    assert (report["images"], report["boxes"]) == (images, boxes)
    assert ("Skipped 2 zero-area boxes" in said) == (name == "labelimg-voc")
    assert report["reviewed"] == images - (name == "labelstudio-yolo-obb")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["roboflow-yolov8-boxes", "cvat-darknet", "cvat-coco", "cvat-voc"])
def test_the_way_files_are_saved_changes_nothing(label_exports, tmp_path, name, encoding):
    shutil.copytree(label_exports / name, tmp_path / "saved")
    for path in (tmp_path / "saved").rglob("*.*"):
        if path.suffix in (".txt", ".yaml", ".json", ".xml", ".names"):
            lines = [
                line + " 0.9" * (line[:1].isdigit() and line.count(" ") == 4) for line in path.read_text().splitlines()
            ]
            path.write_bytes("\r\n\r\n".join([*lines, ""]).encode(encoding, "replace"))
    for source, into in ((label_exports / name, "clean"), (tmp_path / "saved", "other")):
        label(
            "import", source, "--into", tmp_path / into, *ANY, "--class", "Agent=player", "--class", "CAT=player"
        ).succeeded()
    assert boxes_in(tmp_path / "other") == boxes_in(tmp_path / "clean")


def test_an_unmapped_class_is_refused_with_the_flag_to_type(label_exports, tmp_path):
    source, into = label_exports / "labelimg-yolo-timberman", ("--into", tmp_path / "new")
    label("import", source, *into).refused("--class timberman=OURS", "--class 3=OURS")
    assert not (tmp_path / "new").exists()
    rules = "--class", "0=player", "--class", "3=skip", *ANY
    assert "Skipped 1 boxes of class '3'" in label("import", source, *into, *rules).succeeded().out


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


@pytest.mark.parametrize("form", ["yolo", "coco", "voc"])
def test_export_and_import_keep_every_box_within_a_pixel(dataset, tmp_path, form):
    label("export", dataset.folder, "--format", form, "--out", tmp_path / "out").succeeded()
    label("export", dataset.folder, "--format", form, "--out", tmp_path / "out").refused("not empty")
    label("import", tmp_path / "out", "--into", tmp_path / "again").succeeded()
    before, after = boxes_in(dataset.folder), boxes_in(tmp_path / "again")
    assert after == {name: [pytest.approx(box, abs=1) for box in boxes] for name, boxes in before.items()}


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


def test_the_tracker_fills_in_hidden_branches_and_doubt_comes_first(tmp_path):
    footage = [(picture, game.state) for picture, game in played(0, 400, chop_every=7)]
    label(
        "add", write_video(tmp_path / "a.mp4", [picture for picture, _ in footage]), "--into", tmp_path / "set"
    ).succeeded()
    labels = Dataset(tmp_path / "set").labels()
    filled = [each for each in labels if any(box.confidence == 0.3 for box in each.boxes)]
    assert filled
    assert max(map(labels.index, filled)) < len(labels) / 2
    at_rest_frames = [each for each in filled if int(each.origin.name.split()[-1]) % 7 == 5]
    assert at_rest_frames
    for each in at_rest_frames:
        sure = [box._replace(confidence=1) for box in each.boxes]
        assert labelled_reading(sure).state[2:5] == footage[int(each.origin.name.split()[-1])][1][2:5]


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (lambda box: [box, box._replace(left=360 - box.right, right=360 - box.left)], "both sides"),
        (lambda box: [box, box._replace(kind=Kind.PLAYER)], "more than one player"),
        (lambda box: [box._replace(left=2, right=40)], "off the trunk"),
        (lambda box: [box, box._replace(top=box.top + 1)], "two boxes"),
        (lambda box: [], "sure of a branch"),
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


def test_a_kill_during_add_loses_nothing(dataset, timbertap, tmp_path):
    before = boxes_in(dataset.folder)
    video = write_video(tmp_path / "a.mp4", [picture for picture, _ in played(1, 600)])
    adding = timbertap.start("label", "add", video, "--into", dataset.folder)
    wait_for(lambda: len(list(dataset.folder.glob("labels/*.json"))) > 20)
    adding.signal(signal.SIGKILL)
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


@pytest.mark.parametrize("model", [(), ("--model", "yolo26n")], ids=["shipped", "stock"])
def test_training_on_a_dataset_gives_weights_that_load(dataset, tmp_path, model):
    command = "train", "detector", dataset.folder, "--out", tmp_path / "weights", "--steps", 3, *model
    said = in_process(*command).succeeded().out
    assert all(words in said for words in ("Before", "After", "mAP"))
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
