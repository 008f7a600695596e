"""What a release has stored opens in every later one. The samples are never regenerated."""

import json
import shutil
from pathlib import Path

import pytest
from command import in_process
from reports import reported

from timbertap.datasets.media.writing import write_png
from timbertap.datasets.recording import Recording

SAMPLES = Path(__file__).with_name("samples")


def test_a_version_1_recording(tmp_path):
    said = in_process("replay", SAMPLES / "recording-1", "--video", tmp_path / "a.mp4").succeeded()
    assert "Round 1: 6 chops" in said.out
    assert "damaged" not in said.out + said.err
    assert "cut off" not in said.err
    lines = in_process("replay", SAMPLES / "recording-1", "--json").lines
    assert len(lines) == (SAMPLES / "recording-1/log.jsonl").read_text().count('"sight"')


def test_a_version_1_death(tmp_path):
    """It was a recording's own lines, less the header and the pictures' places, beside numbered pictures."""
    pictured = [each for each in Recording(SAMPLES / "recording-1").pictured(pytest.fail) if each[1]][-30:]
    for index, (line, picture) in enumerate(pictured):
        write_png(tmp_path / f"{index:03}.png", picture.pixels)
        del line["picture"]
    (tmp_path / "notes.jsonl").write_text("".join(json.dumps(line) + "\n" for line, _ in pictured))
    run, _ = reported(tmp_path / "a.html", tmp_path)
    assert [(each["score"], each["end"]) for each in run["rounds"]] == [(6, "branch")]
    assert ["seekS" in frame for frame in run["frames"].values()] == [True] * 30
    for (_, stored), (_, found) in zip(pictured, Recording(tmp_path).pictured(pytest.fail), strict=True):
        assert found.area == pytest.approx(stored.area, abs=2)


def test_a_version_1_dataset():
    (report,) = in_process("label", "check", SAMPLES / "dataset-1", "--json").succeeded().lines
    assert (report["images"], report["reviewed"], report["boxes"] > 6) == (2, 1, True)


@pytest.mark.torch
def test_a_version_1_policy(tmp_path):
    shutil.copy(SAMPLES / "recording-1/policy.safetensors", tmp_path)
    resumed = in_process("train", "policy", "--out", tmp_path, "--resume", "--steps", 410_000, "--json")
    assert resumed.succeeded().lines[-1]["mean_score"] == 175


def test_a_version_1_detector():
    """It has the format's inputs, outputs and metadata, and a network too small to see anything."""
    lines = (
        in_process("replay", SAMPLES / "dataset-1", "--json", "--detector", SAMPLES / "detector-1.onnx")
        .succeeded()
        .lines
    )
    assert [line["screen"] for line in lines] == ["other"] * 2


@pytest.mark.parametrize(
    ("sample", "file", "command"),
    [("recording-1", "log.jsonl", ["replay"]), ("dataset-1", "dataset.json", ["label", "check"])],
)
def test_a_later_version_is_refused(tmp_path, sample, file, command):
    shutil.copytree(SAMPLES / sample, tmp_path / sample)
    path = tmp_path / sample / file
    path.write_text(path.read_text().replace("1", "9", 1))
    in_process(*command, tmp_path / sample).refused("format 9", "upgrade")
