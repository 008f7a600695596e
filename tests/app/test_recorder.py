"""What a run stores, and what it must not."""

import threading
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest
from command import in_process, wait_for
from footage import SIZE, Saboteur, log_of, virtual_run

from timbertap import weights
from timbertap.app.play.bench import Bench
from timbertap.app.play.session import Plan, Session
from timbertap.app.replay.moments import Moment
from timbertap.app.replay.vetting import vetted
from timbertap.basics.frame import Frame
from timbertap.bot.pace import Pace
from timbertap.control.clocks import VirtualClock
from timbertap.control.rig import Rig
from timbertap.datasets import recording
from timbertap.datasets.recording import NoPicture, Picture, Recording, RecordingWriter
from timbertap.games.timberman.machine import Machine
from timbertap.perception.boxes import Box, Kind
from timbertap.perception.reading import Reading, Screen
from timbertap.perception.watcher import Sight

pytestmark = pytest.mark.slow


def test_without_record_a_death_is_kept_as_readings_alone(private_home, capsys):
    machine, _ = virtual_run(games=1, bench=Saboteur)
    (log,) = (file for file in private_home.rglob("*") if file.is_file() and file.name != "history.jsonl")
    assert (log.name, log.parent.parent) == ("log.jsonl", private_home / "timbertap" / "deaths")
    assert str(log.parent.parent) in capsys.readouterr().err
    header, *lines = log_of(log.parent)
    assert (header["round"], lines[-1]["ended"]["end"]) == (1, machine.finished[0].end)
    assert sum(bool(line.get("state")) for line in lines) > 30


def test_a_slow_save_of_one_death_costs_the_next_round_no_picture(tmp_path, monkeypatch):
    write_png, filmed = recording.write_png, threading.Event()
    write = RecordingWriter.write

    def noting(self, line, *rest):
        write(self, line, *rest)
        self.endings = getattr(self, "endings", 0) + ("ended" in line)
        if self.endings == 2:
            filmed.set()

    monkeypatch.setattr(RecordingWriter, "write", noting)
    monkeypatch.setattr(recording, "write_png", lambda *what: filmed.wait(20) and write_png(*what))
    virtual_run(games=2, record=tmp_path, bench=Saboteur)
    first, _ = sorted((tmp_path / "deaths").iterdir())
    assert sum(frame is not None for _, frame in Recording(first).entries(pytest.fail)) > 30


@pytest.mark.parametrize(("top", "is_over_the_game"), [(20, True), (-90, False)])
def test_no_frame_near_a_cover_is_stored(top, is_over_the_game):
    """It slides in from 1.6 s and out by 3.4 s, and is recognised only from 2 s to 3 s."""
    play = Reading(Screen.PLAY, [], trunk=Box(Kind.TRUNK, 30, 60, 60, 100))
    covered = replace(play, covers=(Box(Kind.COVER, 0, top, 90, top + 30),))
    frame, times_s = Frame(np.zeros((160, 90, 3), np.uint8)), [tick / 20 for tick in range(100)]
    moments = (Moment(t, Sight(covered if 2 <= t <= 3 else play, t, True), frame, frame.area) for t in times_s)
    pictures = {each.moment.time_s: each.picture for each in vetted(moments)}
    assert list(pictures) == times_s
    assert all((pictures[t] is NoPicture.COVERED) == is_over_the_game for t in times_s if 1.6 <= t <= 3.4)
    assert all(isinstance(pictures[t], Picture) for t in times_s if t < 1.4 or 3.6 < t < 4.7)
    assert pictures[times_s[-1]] is NoPicture.UNCHECKED


def test_a_cover_that_the_guard_notices_late_is_not_recorded(tmp_path):
    clock = VirtualClock()
    bench = Bench(Machine(0, 0), clock, 0.03, size=SIZE)
    session = Session(Plan(None, 3, Pace.CAREFUL, tmp_path, True, weights.DETECTOR, weights.POLICY))
    session.play(Rig(clock, bench, bench, guard=lambda area: "covered" * (clock.now() > 2.1)))
    times_s = [line["t"] for line, frame in Recording(tmp_path).entries(pytest.fail) if frame]
    assert 1.5 < max(times_s) < 1.9


def test_only_the_game_is_stored(tmp_path):
    class OnAPinkDesktop(Bench):
        def next_frame(self, area, timeout_s):
            if frame := super().next_frame(area, timeout_s):
                pixels = cv2.copyMakeBorder(frame.pixels, 0, 200, 0, 300, cv2.BORDER_CONSTANT, value=(255, 0, 255, 0))
                pixels[: 640 * (1.5 < self._clock.now() < 2)] = 255, 0, 255, 0
                return Frame(pixels)
            return None

    virtual_run(seconds=3, record=tmp_path / "run", bench=OnAPinkDesktop)
    pictures = [frame.pixels for _, frame in Recording(tmp_path / "run").entries(print) if frame]
    assert len(pictures) > 20
    assert not any(cv2.inRange(picture, (225, 0, 225), (255, 30, 255)).any() for picture in pictures)


def test_a_full_disk_stops_the_recording_and_not_the_game(tmp_path, monkeypatch, capsys):
    write = RecordingWriter.write
    monkeypatch.setattr(
        RecordingWriter,
        "write",
        lambda self, line, *rest: (
            Path("/dev/full").write_text("x") if line.get("t", 0) > 1 else write(self, line, *rest)
        ),
    )
    machine, _ = virtual_run(seconds=4, record=tmp_path / "run")
    assert machine.round.score > 40
    assert capsys.readouterr().err.count("Recording has stopped") == 1


def test_a_stalled_disk_costs_pictures_but_neither_chops_nor_lines(tmp_path, monkeypatch):
    write, recovered = RecordingWriter.write, threading.Event()

    class Recovering(Bench):
        def tap(self, tap):
            super().tap(tap)
            if self._machine.round.score >= 30:
                recovered.set()

    def stalled(self, line, *rest):
        assert "t" not in line or recovered.wait(30), "the game waited for the disk"
        write(self, line, *rest)

    monkeypatch.setattr("timbertap.app.replay.recorder.MOST_WAITING_PICTURES", 8)
    monkeypatch.setattr(RecordingWriter, "write", stalled)
    virtual_run(seconds=4, record=tmp_path / "run", bench=Recovering)
    stalled_lines = [line for line in log_of(tmp_path / "run") if "sight" in line and 15 < line["chops"] < 25]
    assert {line.get("no_picture") for line in stalled_lines} == {"behind"}
    assert "all reproduced" in in_process("replay", tmp_path / "run").succeeded().out
    assert sum("tap" in line for line in log_of(tmp_path / "run")) > 30


def test_a_killed_recording_opens(timbertap, tmp_path):
    demo = timbertap.start("demo", "--no-timer", "--record", tmp_path / "run")
    wait_for(lambda: (tmp_path / "run/log.jsonl").exists() and (tmp_path / "run/log.jsonl").stat().st_size > 80_000)
    demo.kill()
    entries = list(Recording(tmp_path / "run").entries(print))
    assert entries[-1][0]["t"] - max(line["t"] for line, frame in entries if frame) < 1
    assert "all reproduced" in in_process("replay", tmp_path / "run").succeeded().out
