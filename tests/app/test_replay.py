"""`timbertap replay`: what it says of each kind of input, and that its report says the same."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from random import Random

import cv2
import numpy as np
import pytest
from command import PROGRAM, in_process
from footage import Saboteur, at_rest, contrary_policy, log_of, played, virtual_run, write_video
from PIL import Image
from reports import reported

from timbertap import weights
from timbertap.app.replay.report import digest

pytestmark = pytest.mark.slow
SAMPLES = Path(__file__).parents[1] / "samples"


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs") / "녹화"
    virtual_run(games=2, record=folder, bench=Saboteur, lost_share=0.02)
    return folder


@pytest.fixture(scope="module")
def footage():
    """Two seconds at 20 chops a second, and the score in each picture."""
    return tuple(zip(*((picture, game.score) for picture, game in played(3, 150, chop_every=3)), strict=True))


@pytest.fixture
def html(tmp_path):
    return tmp_path / "report.html"


def results_of(run):
    return [(each["score"], each["end"]) for each in run["rounds"]]


def logged_results(folder):
    return [(line["ended"]["score"], line["ended"]["end"]) for line in log_of(folder) if "ended" in line]


def rewritten(recording, folder, lines):
    shutil.copytree(recording, folder, ignore=shutil.ignore_patterns("deaths"), dirs_exist_ok=True)
    (folder / "log.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    return folder


def test_a_recording_is_told_as_it_was_logged_and_reproduced(recording, html):
    run, said = reported(html, recording)
    taps = sum("tap" in line for line in log_of(recording))
    assert f"{taps} recorded taps: all reproduced" in said
    assert (taps > 24, results_of(run)) == (True, logged_results(recording))
    assert all((end["screen"], run["frames"][end["number"] - 1]["screen"]) == ("over", "play") for end in run["ends"])
    assert len(run["frames"]) == run["frameCount"]
    assert html.stat().st_size / run["frameCount"] < 5e6 / (20 * 60)
    plotted = max(step.get("delayMs", 0) for step in run["series"]["steps"])
    assert plotted == max(tap["delayMs"] or 0 for tap in run["taps"]) > 30


def test_each_saved_death_is_a_round(recording, html):
    run, _ = reported(html, recording / "deaths")
    assert results_of(run) == logged_results(recording)
    assert all("seekS" in end for end in run["ends"])


def test_a_recordings_own_video_ends_each_round_at_its_death(recording, html):
    run, _ = reported(html, *sorted(recording.glob("*.mp4")))
    assert [score for score, _ in results_of(run)] == [score for score, _ in logged_results(recording)]
    assert [end["screen"] for end in run["ends"]] == ["over"] * 2


def test_a_log_that_ends_just_after_a_death_has_that_round(recording, tmp_path, html):
    lines = log_of(recording)
    death = next(place for place, line in enumerate(lines) if line.get("sight", {}).get("screen") == "over")
    run, _ = reported(html, rewritten(recording, tmp_path / "cut", lines[: death + 3]))
    assert results_of(run) == logged_results(recording)[:1]


def test_a_long_run_is_thinned_but_keeps_its_ends(recording, html, monkeypatch):
    monkeypatch.setattr(digest, "FIRST_FRAMES", 10)
    monkeypatch.setattr(digest, "ALLOWANCES", dict.fromkeys(digest.ALLOWANCES, 0))
    run, _ = reported(html, recording)
    assert len(run["frames"]) < 10 + run["frameCount"] / 30 + 6
    assert all("seekS" in end for end in run["ends"])


def test_other_weights_mark_the_frames_that_differ(recording, tmp_path, html):
    contrary = contrary_policy(tmp_path / "contrary.safetensors")
    lines = in_process("replay", recording, "--json", "--policy", contrary).succeeded().lines
    assert all(("differs" in line) == bool(line["state"]) for line in lines)
    run, said = reported(html, recording, "--policy", contrary)
    assert ["trial" in frame for frame in run["frames"].values()] == ["differs" in line for line in lines]
    assert f"these weights, {sum('differs' in line for line in lines)} frames differ" in said
    assert "these weights, 0 frames differ" in in_process("replay", recording, "--policy", weights.POLICY).out


def test_another_detector_is_compared_too(html):
    run, _ = reported(html, SAMPLES / "recording-1", "--detector", SAMPLES / "detector-1.onnx")
    assert run["frames"][0]["trial"]["words"] == "the detector sees other, not play"


def test_another_version_is_told_from_damage(recording, tmp_path):
    header, *lines = log_of(recording)
    next(line for line in lines if "tap" in line)["tap"]["side"] *= -1
    assert "damaged" in in_process("replay", rewritten(recording, tmp_path, [header, *lines])).succeeded().out
    said = in_process("replay", rewritten(recording, tmp_path, [header | {"program": "0.0.9"}, *lines])).out
    assert ("another version recorded them (0.0.9)" in said, "damaged" in said) == (True, False)


@pytest.mark.parametrize("seed", range(2))
def test_no_value_in_a_log_gives_a_traceback(recording, tmp_path, html, seed):
    rng, lines = Random(seed), log_of(recording)
    for line in lines[1::3]:
        holder, key = None, None
        while isinstance(line, dict | list) and line and (holder is None or rng.random() < 0.8):
            holder, key = line, rng.choice(list(line) if isinstance(line, dict) else range(len(line)))
            line = holder[key]
        holder[key] = rng.choice([None, "dragon", 0, -5, 1e300, float("nan"), [], {}])
    folder = rewritten(recording, tmp_path / "damaged", lines)
    said = in_process("replay", folder, "--report", html, "--video", tmp_path / "a.mp4").succeeded()
    assert "damaged lines" in said.err


def test_a_run_with_no_frames_says_so(recording, tmp_path, html):
    run, _ = reported(html, rewritten(recording, tmp_path / "empty", log_of(recording)[:1]))
    assert "no frame" in run["verdict"]


def test_a_recording_is_never_overwritten(recording):
    before = log_of(recording)
    in_process("demo", "--record", recording).refused("not empty")
    in_process("replay", recording, "--video", recording / "video-1.mp4").refused("video-1.mp4", "exists")
    assert log_of(recording) == before


@pytest.mark.parametrize(("option", "name"), [("--video", "holiday.mp4"), ("--report", "thesis.html")])
def test_an_output_replaces_only_an_earlier_one(tmp_path, option, name):
    command = "replay", next(SAMPLES.rglob("*.png")), option, tmp_path / name
    in_process(*command).succeeded()
    in_process(*command).succeeded()
    (tmp_path / name).write_text("mine")
    in_process(*command).refused(name, "exists")
    assert (tmp_path / name).read_text() == "mine"


@pytest.mark.linux
@pytest.mark.parametrize(
    "command",
    [
        ["replay", SAMPLES / "recording-1", "--video", "out.mp4"],
        pytest.param(
            ["label", "export", SAMPLES / "dataset-1", "--format", "yolo", "--out", "out"], marks=pytest.mark.torch
        ),
    ],
)
def test_a_full_disk_is_blamed_on_the_output(tmp_path, command):
    limited = ["sh", "-c", 'ulimit -f 16; exec "$@"', "sh", PROGRAM, *command]
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    done = subprocess.run(limited, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (done.returncode, "Traceback" in done.stderr, list(tmp_path.iterdir())) == (1, False, [])
    assert f"{command[-1]} (" in done.stderr


def test_the_report_is_written_even_if_nobody_reads_the_lines(recording, html):
    with subprocess.Popen([PROGRAM, "replay", recording, "--json", "--report", html], stdout=subprocess.PIPE) as replay:
        replay.stdout.readline()
        replay.stdout.close()
    assert (replay.returncode, html.exists()) == (0, True)


def test_several_cut_and_variable_rate_videos_give_the_counters_scores(footage, tmp_path, html):
    pictures, scores = footage
    ticks = [tick for tick in range(len(pictures)) if tick % 7 in (0, 2) or tick == len(pictures) - 1]
    write_video(tmp_path / "1.mkv", [pictures[tick] for tick in ticks], times_ms=[round(tick / 0.06) for tick in ticks])
    write_video(tmp_path / "2.mp4", [*pictures[100:130], *pictures[40:70]])
    first, *rest = (Image.fromarray(picture[..., ::-1]) for picture in pictures[5::6])
    first.save(tmp_path / "3.gif", save_all=True, append_images=rest, duration=100)
    run, said = reported(html, tmp_path)
    assert [each["score"] for each in run["rounds"]] == [scores[-1], scores[129], scores[69], scores[-1]]
    assert [end["name"] for end in run["ends"]] == ["1.mkv", "2.mp4", "2.mp4", "3.gif"]
    assert (run["ends"][1]["index"], "about" in said) == (29, False)


def test_without_a_counter_the_count_is_called_an_estimate(tmp_path, monkeypatch):
    monkeypatch.setattr("timbertap.perception.hud.read_score", lambda *_: None)
    pictures, scores = zip(*((picture, game.score) for picture, game in played(3, 240)), strict=True)
    video = write_video(tmp_path / "plain.mp4", pictures)
    said = in_process("replay", video, "--json", "--video", tmp_path / "out.mp4").succeeded()
    assert (len(said.lines), said.lines[-1]["estimated"], "Round 1: about" in said.err) == (len(pictures), True, True)
    assert said.lines[-1]["chops"] == pytest.approx(scores[-1], abs=1)
    assert cv2.VideoCapture(str(tmp_path / "out.mp4")).get(cv2.CAP_PROP_FRAME_COUNT) >= len(pictures)


def test_screenshots_are_read_each_on_its_own_unless_they_make_a_film(footage, tmp_path, html):
    truths = list(at_rest(0, 30))[::5]
    for name, pictures in (("shots", [each for each, _, _ in truths]), ("film", footage[0][60:72])):
        (tmp_path / name).mkdir()
        for index, picture in enumerate(pictures):
            cv2.imwrite(str(tmp_path / name / f"{index}.png"), picture)
    lines = in_process("replay", tmp_path / "shots", "--json").succeeded().lines
    for line, (_, state, player) in zip(lines, truths, strict=True):
        assert (line["screen"], line["state"][1:], line["player"]) == ("play", list(state[1:]), player)
        assert {"left": -1, "right": 1}[line["action"]] not in state[-2:]
    run, _ = reported(html, tmp_path / "shots")
    assert (run["verdict"].startswith("The bot can read"), run["rounds"], run["doubts"]) == (True, [], 0)
    assert results_of(reported(html, tmp_path / "film")[0]) == [(footage[1][71], "stopped")]


def test_a_report_shows_no_more_of_a_desktop_once_the_game_is_found(footage, tmp_path, html):
    desktops = [np.pad(each, ((0, 0), (0, 600), (0, 0)), constant_values=99) for each in footage[0][:3]]
    run, _ = reported(html, write_video(tmp_path / "desktop.mp4", [*desktops, np.full_like(desktops[0], 99)]))
    assert (run["frames"][3]["screen"], run["frames"][3]["size"]) == ("other", run["frames"][2]["size"])


def test_a_video_with_no_game_gets_a_verdict_and_its_pictures(tmp_path, html):
    run, _ = reported(html, write_video(tmp_path / "wall.mp4", [np.full((90, 160, 3), 99, np.uint8)] * 5))
    assert (run["verdict"].startswith("The bot cannot read"), run["doubts"]) == (True, 0)
    assert all("seekS" in frame for frame in run["frames"].values())
