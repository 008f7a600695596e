"""Importing and exporting."""

import json
import shutil
from dataclasses import replace

import cv2
import numpy as np
import pytest
from command import in_process
from PIL import Image, PngImagePlugin

from timbertap.datasets.labels.store import Dataset, Label, Origin, id_of
from timbertap.perception.boxes import Box, Kind

ANY = "--class", "*=branch"
FORMS = "yolo", "coco", "voc"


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
@pytest.mark.slow
def test_real_exports_import(label_exports, tmp_path, name, images, boxes):
    said = label("import", label_exports / name, "--into", tmp_path, *ANY).succeeded().out
    (report,) = label("check", tmp_path, "--json").succeeded().lines
    assert (report["images"], report["boxes"]) == (images, boxes)
    assert ("Skipped 2 zero-area boxes" in said) == (name == "labelimg-voc")
    assert report["reviewed"] == images - (name == "labelstudio-yolo-obb")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["roboflow-yolov8-boxes", "cvat-darknet", "cvat-coco", "cvat-voc"])
def test_the_way_files_are_saved_changes_nothing(label_exports, tmp_path, name, encoding):
    shutil.copytree(label_exports / name, tmp_path / "saved", copy_function=shutil.copyfile)  # Wine has no other.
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
def imported(tmp_path):
    def imported(source, *options):
        said = label("import", source, "--into", tmp_path / "set", *options).succeeded().out
        return said, {each.origin.name: each for each in Dataset(tmp_path / "set").labels()}

    return imported


@pytest.mark.parametrize(
    ("case", "reviewed", "boxes", "words"),
    [
        ("coco-other-size", 1, 1, ""),
        ("coco-some-unlabelled", 1, 2, "3 of them are unreviewed"),
        ("yolo-and-voc", 4, 14, ""),
        ("blank-first-class", 1, 4, ""),
        ("reordered-classes", 0, 15, "do not fit their class names"),
        ("boxes-before-rotation", 0, 15, "do not fit their class names"),
    ],
)
def test_exports_that_mislead(label_cases, imported, case, reviewed, boxes, words):
    said, labels = imported(label_cases / case)
    assert words in said
    assert sum(each.reviewed for each in labels.values()) == reviewed
    assert sum(len(each.boxes) for each in labels.values()) == boxes
    if case == "coco-other-size":
        assert labels["a.jpg"].boxes == (Box(Kind.PLAYER, 100, 1040, 300, 1300),)
    if case == "boxes-before-rotation":
        assert labels["f0.jpg"].boxes[0][1:5] == pytest.approx((261, 393, 337, 523), abs=1)


def written(folder, files):
    """An export. A file whose content is a number is a picture of 200 by 100, with that seed."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            (folder / name).write_text(content)
        else:
            coarse = np.random.default_rng(content).integers(0, 255, (4, 8, 3), np.uint8)
            cv2.imwrite(str(folder / name), cv2.resize(coarse, (200, 100)))
    return folder


def voc(size=(200, 100), box=(21, 11, 60, 30), filename="a.png"):
    edges = "<xmin>{}</xmin><ymin>{}</ymin><xmax>{}</xmax><ymax>{}</ymax>".format(*box)
    head = f"<filename>{filename}</filename><size><width>{size[0]}</width><height>{size[1]}</height></size>"
    return f"<annotation>{head}<object><name>branch</name><bndbox>{edges}</bndbox></object></annotation>"


def coco(size=(200, 100), box=(20, 10, 40, 20), name="a.png", **more):
    images = [{"id": 1, "file_name": name, "width": size[0], "height": size[1]}]
    annotations = [{"image_id": 1, "category_id": 7, "bbox": box} | more]
    return json.dumps({"images": images, "categories": [{"id": 7, "name": "branch"}], "annotations": annotations})


ROW = "0 0.2 0.2 0.2 0.2"
PLAIN = {"a.png": 0, "classes.txt": "branch\nplayer\ntrunk"}
CVAT = (
    '<annotations><image name="a.png" width="400" height="200">'
    '<box label="branch" xtl="40" ytl="20" xbr="120" ybr="60"/></image></annotations>'
)


@pytest.mark.parametrize(
    "files",
    [
        {"a.txt": f"{ROW} 17"},
        {"a.txt": f"{ROW} 0.9 17"},
        {"a.txt": "0 0.1 0.1 0.3 0.1 0.3 0.3 0.1 0.3 0.9"},
        {"a.txt": f"{ROW} 0.9 0.9 0.8 0.8", "data.yaml": "names: [branch]\nkpt_shape: [2, 2]"},
        {"a.png.txt": ROW},
        {"a.txt": ROW, "a.xml": voc()},
        {"a.xml": voc((400, 200), (41, 21, 120, 60))},
        {"a.xml": voc((0, 0))},
        {"a.xml": voc(), "a.jpg": 1},
        {"a.json": coco(name="C:\\old\\a.png", image_id="1"), "a.jpg": 1},
        {"a.json": coco(box=(0.1, 0.1, 0.2, 0.2))},
        {"annotations.xml": CVAT},
    ],
    ids=str,
)
def test_what_the_files_explain_is_put_right(imported, tmp_path, files):
    each = imported(written(tmp_path / "export", PLAIN | files))[1]["a.png"]
    assert (each.boxes, each.reviewed) == ((Box(Kind.BRANCH, 20, 10, 60, 30),), True)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.txt": f"{ROW} 0.1"}, "a model guessed"),
        ({"a.json": coco(score=0.1)}, "a model guessed"),
        ({"a.json": coco(size=(100, 100))}, "another shape"),
        ({"a.xml": voc((0, 0), (150, 50, 300, 90))}, "for another size"),
        ({"a.txt": ROW, "a.xml": voc(box=(90, 11, 120, 31))}, "two label files"),
        ({"a.xml": voc(filename="b.png"), "b.png": 1}, "names another picture"),
        ({"a.txt": f"{ROW}\n1 0.5 0.5 0.1 0.1\n1 0.8 0.5 0.1 0.1"}, "another order"),
    ],
)
def test_what_they_leave_open_comes_in_unreviewed(imported, tmp_path, files, cause):
    said, labels = imported(written(tmp_path / "export", PLAIN | files))
    assert (cause in said, labels["a.png"].reviewed) == (True, False)
    assert cause in label("check", tmp_path / "set").out


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"a.txt": f"{ROW}\n{ROW} 0.5 0.5"}, ["Line 2 of", "7 columns"]),
        ({"a.txt": "0 40 20 40 20"}, ["Line 1 of", "not shares"]),
        ({"a.txt": ROW, "classes.txt": "branch\n\nplayer\ntrunk"}, ["Line 2 of", "classes.txt"]),
        ({"a.txt": "2 0.2 0.2 0.2 0.2", "classes.txt": "\nbranch\nplayer"}, ["Line 1 of", "classes.txt"]),
        ({"a.txt": ROW, "a.jpg": 1}, ["could belong to"]),
    ],
)
@pytest.mark.parametrize("zipped", [False, True])
def test_what_cannot_be_read_is_refused_with_the_cause(tmp_path, files, words, zipped):
    source = written(tmp_path / "export", PLAIN | files)
    source = shutil.make_archive(source, "zip", source) if zipped else source
    label("import", source, "--into", tmp_path / "set").refused(source, *words)
    assert not (tmp_path / "set").exists()


def test_a_label_never_goes_to_its_namesake_in_another_split(imported, tmp_path):
    files = {"train/labels/a.txt": ROW, "train/labels/b.txt": ROW, "train/images/b.png": 0, "valid/images/a.png": 1}
    said, labels = imported(written(tmp_path / "export", files), *ANY)
    assert ("1 labels whose picture is missing" in said, labels["a.png"].boxes) == (True, ())
    assert str(labels["b.png"].origin) == "export/train/images/b.png"


def test_a_declared_size_tells_that_boxes_were_drawn_before_the_rotation(imported, tmp_path):
    source = written(tmp_path / "export", {"a.json": coco(name="a.jpg")})
    (exif := Image.Exif())[274] = 6
    Image.new("RGB", (200, 100)).save(source / "a.jpg", exif=exif)
    each = imported(source)[1]["a.jpg"]
    assert (each.boxes, each.reviewed) == ((Box(Kind.BRANCH, 70, 20, 90, 60),), True)


@pytest.mark.parametrize("name", ["roboflow-yolov8-boxes", "cvat-darknet"])
def test_a_zip_imports_as_its_folder_does(label_exports, tmp_path, name):
    archive = shutil.make_archive(tmp_path / name, "zip", label_exports / name)
    for source, into in ((archive, "zipped"), (label_exports / name, "plain")):
        label("import", source, "--into", tmp_path / into, *ANY).succeeded()
    assert boxes_in(tmp_path / "zipped") == boxes_in(tmp_path / "plain") != {}


@pytest.mark.parametrize("suffix", [".jpg", ".png"])
def test_no_metadata_reaches_a_dataset_or_an_export(imported, tmp_path, suffix):
    source = written(tmp_path / "export", {"a.txt": ROW, "b.png": 0})
    (exif := Image.Exif())[315], text = "SECRET", PngImagePlugin.PngInfo()
    text.add_text("Author", "SECRET")
    with Image.open(source / "b.png") as picture:
        picture.save(file := source / f"a{suffix}", exif=exif, comment="SECRET", pnginfo=text, progressive=True)
    file.write_bytes(file.read_bytes() + b"SECRET")
    each = imported(source, *ANY)[1][file.name]
    dataset = Dataset(tmp_path / "set")
    assert (b"SECRET" in dataset.path_of(each).read_bytes(), id_of(dataset.frame_of(each).pixels)) == (False, each.id)
    shutil.copy(file, dataset.path_of(each))  # As the first release stored it.
    label("export", dataset.folder, "--format", "coco", "--out", tmp_path / "out").succeeded()
    assert not any(b"SECRET" in path.read_bytes() for path in (tmp_path / "out").rglob("*.*"))


@pytest.fixture
def dataset(tmp_path):
    """Frames on which different classes were looked for. One has no boxes."""
    store, boxes = Dataset(tmp_path / "ours", create=True), (Box(Kind.BRANCH, 20.4, 10.6, 60, 30),)
    for number, file in enumerate(sorted(written(tmp_path / "in", {f"{n}.png": n for n in range(4)}).iterdir())):
        pixels, origin = cv2.imread(str(file)), Origin(file.name, "run", number)
        own = [(), boxes, boxes, (*boxes, Box(Kind.TIMER, 0, 0, 200, 9))][number]
        covers = frozenset(Kind) if number == 3 else frozenset({Kind.BRANCH})
        store.add(id_of(pixels), pixels, file, Label("", (200, 100), origin, own, covers, reviewed=True))
    return store


@pytest.mark.parametrize("form", FORMS)
def test_export_and_import_keep_every_box_within_a_pixel_and_claim_no_more(dataset, tmp_path, form):
    label("export", dataset.folder, "--format", form, "--out", tmp_path / "out").succeeded()
    label("export", dataset.folder, "--format", form, "--out", tmp_path / "out").refused("not empty")
    label("import", tmp_path / "out", "--into", tmp_path / "again").succeeded()
    before, after = boxes_in(dataset.folder), boxes_in(tmp_path / "again")
    assert after == {name: [pytest.approx(box, abs=1) for box in boxes] for name, boxes in before.items()}
    ours, again = (
        [(each.id, each.covers, each.reviewed, each.origin.order) for each in Dataset(tmp_path / name).labels()]
        for name in ("ours", "again")
    )
    assert "run" not in (tmp_path / "out/timbertap.jsonl").read_text().replace("trunk", "")
    assert again == ours


@pytest.mark.slow
def test_another_tool_reads_our_exports_alike(dataset, tmp_path):
    from supervision import DetectionDataset as Theirs

    for form in FORMS:
        label("export", dataset.folder, "--format", form, "--out", tmp_path / form).succeeded()
    for theirs in (
        Theirs.from_yolo(*(str(tmp_path / "yolo" / part) for part in ("val/images", "val/labels", "data.yaml"))),
        Theirs.from_coco(str(tmp_path / "coco/images"), str(tmp_path / "coco/annotations.json")),
        Theirs.from_pascal_voc(str(tmp_path / "voc/JPEGImages"), str(tmp_path / "voc/Annotations")),
    ):
        (found,) = (found for _, _, found in theirs if len(found) == 2)
        assert [theirs.classes[number] for number in found.class_id] == ["branch", "timer"]
        assert found.xyxy.ravel() == pytest.approx([20.4, 10.6, 60, 30, 0, 0, 200, 9], abs=0.5)


def test_a_corrected_export_replaces_its_older_self_on_request(dataset, tmp_path):
    label("export", dataset.folder, "--format", "yolo", "--out", tmp_path / "out").succeeded()
    before = dataset.labels()
    # As Roboflow hands it back: every picture renamed and compressed anew, and our own list gone.
    (tmp_path / "out/timbertap.jsonl").unlink()
    for picture in (tmp_path / "out").glob("*/images/*"):
        stem, text = f"{picture.stem}_png.rf.0123", picture.parent.with_name("labels") / f"{picture.stem}.txt"
        cv2.imwrite(str(picture.with_name(f"{stem}.jpg")), cv2.imread(str(picture)))
        picture.unlink()
        if picture.stem == before[1].id:
            text.write_text("0 0.5 0.5 0.2 0.2")
        text.rename(text.with_name(f"{stem}.txt"))
    command = "import", tmp_path / "out", "--into", dataset.folder
    assert ("add --replace" in label(*command).succeeded().out, dataset.labels()) == (True, before)
    assert "1 of them replaced" in label(*command, "--replace").succeeded().out
    before[1] = replace(before[1], boxes=(Box(Kind.BRANCH, 80, 40, 120, 60),), revision=1)
    assert dataset.labels() == before
