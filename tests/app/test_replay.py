import os

import cv2
import pytest
import safetensors.numpy
from command import in_process
from footage import Saboteur, at_rest, log_of, played, virtual_run, write_video

from timbertap import weights
from timbertap.policy.storage import load_policy


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs") / ("&lt; 녹화" if os.name == "nt" else "<img src=x onerror=alert(1)> 녹화")
    virtual_run(games=2, record=folder, bench=Saboteur, lost_share=0.02)
    return folder


def test_a_recording_reproduces_its_decisions(recording):
    taps = sum("tap" in line for line in log_of(recording))
    assert f"{taps} recorded taps: all reproduced" in in_process("replay", recording).succeeded().out
    assert taps > 24


def test_other_weights_list_the_frames_that_differ(recording, tmp_path):
    with safetensors.safe_open(weights.POLICY, "numpy") as file:
        tensors, metadata = {name: file.get_tensor(name) for name in file.keys()}, file.metadata()  # noqa: SIM118
    last_layer = max(name for name in tensors if name.startswith("actor")).rpartition(".")[0]
    tensors |= {name: -tensor for name, tensor in tensors.items() if name.startswith(last_layer)}
    safetensors.numpy.save_file(tensors, tmp_path / "contrary.safetensors", metadata)
    assert load_policy(tmp_path / "contrary.safetensors")
    lines = in_process("replay", recording, "--json", "--policy", tmp_path / "contrary.safetensors").succeeded().lines
    assert all(("differs" in line) == bool(line["state"]) for line in lines)
    assert "these weights, 0 frames differ" in in_process("replay", recording, "--policy", weights.POLICY).out


def test_a_recording_is_never_overwritten(recording):
    before = log_of(recording)
    in_process("demo", "--record", recording).refused("not empty")
    assert log_of(recording) == before


def test_chops_are_counted_in_somebody_elses_video(tmp_path):
    footage = [(picture, game.score) for picture, game in played(3, 900)]
    video = write_video(tmp_path / "plain.mp4", [picture for picture, _ in footage])
    lines = in_process("replay", video, "--json", "--video", tmp_path / "out.mp4").succeeded().lines
    assert len(lines) == len(footage)
    assert lines[-1]["chops"] == pytest.approx(footage[-1][1], rel=0.01)
    assert cv2.VideoCapture(str(tmp_path / "out.mp4")).get(cv2.CAP_PROP_FRAME_COUNT) >= len(footage)


def test_stills_give_the_state_and_a_safe_tap(tmp_path):
    truths = list(at_rest(0, 6))
    for index, (picture, _, _) in enumerate(truths):
        cv2.imwrite(str(tmp_path / f"{index}.png"), picture)
    lines = in_process("replay", tmp_path, "--stills", "--json").succeeded().lines
    for line, (_, state, player) in zip(lines, truths, strict=True):
        assert (line["screen"], line["state"][1:], line["player"]) == ("play", list(state[1:]), player)
        assert {"left": -1, "right": 1}[line["action"]] not in state[-2:]


def test_the_report_works_offline_and_keeps_names_as_text(recording, tmp_path, page):
    in_process("replay", recording, "--report", tmp_path / "report.html").succeeded()
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "report.html").as_uri())
    assert page.inner_text("h1") == recording.name
    start = page.inner_text("#clock")
    page.keyboard.press("End")
    assert page.inner_text("#clock") != start
    page.keyboard.press("Home")
    page.keyboard.press("d")
    assert page.locator("#frame rect.branch").count() >= 1
    assert "branch" in page.inner_text("main")
    assert all(url.startswith(("file:", "data:")) for url in requests)
