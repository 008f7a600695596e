"""The whole bot from pixels, on the virtual clock."""

import numpy as np
import pytest
from command import in_process
from footage import Dropout, Hiccuping, Saboteur, virtual_run
from PIL import Image

from timbertap.app.play.bench import Bench
from timbertap.basics.errors import TimbertapError
from timbertap.basics.frame import Frame
from timbertap.bot.pace import Pace


@pytest.mark.parametrize(
    ("seed", "delay_s", "lost_share", "seconds", "least_per_s"),
    # The first losses are waited out in full, so the lossiest link needs a longer run to show its rate.
    [(0, 0.03, 0, 10, 16), (1, 0.1, 0.02, 10, 8), (2, 0.25, 0.1, 20, 2)],
)
@pytest.mark.slow
def test_it_plays_fast_and_meets_no_branch(seed, delay_s, lost_share, seconds, least_per_s):
    machine, pilot = virtual_run(seed, seconds, delay_s=delay_s, lost_share=lost_share, timed=False)
    assert machine.round.end is None
    assert machine.round.score >= least_per_s * seconds
    assert pilot.finished[0].score == pytest.approx(machine.round.score, abs=6)


@pytest.mark.parametrize(("bench", "end"), [(Saboteur, "branch"), (Dropout, "timer")])
@pytest.mark.slow
def test_it_reads_how_each_round_ended_and_starts_the_next(bench, end):
    machine, pilot = virtual_run(games=4, bench=bench)
    assert [game.end for game in pilot.finished] == [each.end for each in machine.finished] == [end] * 4


@pytest.mark.parametrize("interruption", ["black", "noise", "frozen"])
@pytest.mark.slow
def test_it_waits_out_an_interruption(interruption):
    taps_s = []

    class Interrupted(Bench):
        def next_frame(self, area, timeout_s):
            frame = super().next_frame(area, timeout_s)
            if frame is None or not 3 < self._clock.now() < 7:
                self.last = frame or getattr(self, "last", None)
                return frame
            noise = np.random.default_rng(0).integers(0, 256, frame.pixels.shape, np.uint8)
            return self.last if interruption == "frozen" else Frame(noise * (interruption == "noise"))

        def tap(self, tap):
            taps_s.append(self._clock.now())
            super().tap(tap)

    machine, _ = virtual_run(0, 10, timed=False, bench=Interrupted)
    assert machine.round.end is None
    assert not [time_s for time_s in taps_s if 3.1 < time_s < 7]
    assert sum(time_s > 7 for time_s in taps_s) > 10


@pytest.mark.slow
def test_no_hiccup_kills():
    machine, _ = virtual_run(0, 25, timed=False, bench=Hiccuping)
    assert (machine.round.end, machine.round.score > 100) == (None, True)


def test_it_stops_when_taps_have_no_effect():
    with pytest.raises(TimbertapError, match="no effect"):
        virtual_run(0, 30, lost_share=1)


@pytest.mark.slow
def test_demo_prints_json_and_leaves_an_animation(timbertap, tmp_path):
    (line,) = timbertap("demo", "--seconds", 3, "--json", "--animation", tmp_path / "a.gif").succeeded().lines
    assert (line["games"][0]["end"], set(line["frame_to_action_ms"])) == ("stopped", {"median", "p99"})
    assert line["games"][0]["score"] > 0
    with Image.open(tmp_path / "a.gif") as animation:
        assert animation.n_frames > 1


def test_an_animation_never_replaces_another_kind_of_file(tmp_path):
    in_process("demo", "--animation", tmp_path / "notes.txt").refused("notes.txt", ".gif")


@pytest.mark.slow
def test_flat_out_does_not_trust_one_faint_box_on_a_cloud():
    machine, _ = virtual_run(1, 3.2, pace=Pace.FLAT_OUT, size=(900, 1600))
    assert (machine.finished, machine.round.score > 45) == ([], True)


@pytest.mark.slow
def test_only_a_runs_first_round_opens_slowly():
    machine, _ = virtual_run(games=3, bench=Saboteur, delay_s=0.15)
    first, *later = (each.played_s for each in machine.finished)
    assert max(later) < 0.85 * first
