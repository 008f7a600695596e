"""Runs that nobody watches, on the virtual clock: goals, results, reasons, and what must get no tap."""

import json

import numpy as np
import pytest
from command import in_process
from footage import Dropout
from impostors import SIZE, BesideVideo, Pestered, Video, play

from timbertap.app.play.bench import Bench
from timbertap.app.play.ledger import print_table
from timbertap.basics.ending import Ending
from timbertap.basics.errors import TimbertapError
from timbertap.basics.frame import Area, Frame
from timbertap.bot.rounds import RoundResult
from timbertap.control.clocks import VirtualClock
from timbertap.games.timberman.machine import Machine
from timbertap.perception import hud
from timbertap.perception.boxes import Box, Kind
from timbertap.perception.panels import Panels
from timbertap.perception.reading import Reading, Screen
from timbertap.perception.watcher import Sight

slow = pytest.mark.slow


@pytest.fixture
def clock():
    return VirtualClock()


@slow
@pytest.mark.parametrize(("goal", "lost_share"), [(1, 0), (30, 0.05)])
def test_from_the_title_screen_it_stops_at_the_goal_and_replay_agrees(clock, tmp_path, goal, lost_share):
    machine = Machine(1, drain=1.5, title=True)
    play(clock, Bench(machine, clock, 0.03, lost_share, 1, SIZE), 20, record=tmp_path, stop_at=goal)
    assert [(each.score, each.end) for each in machine.finished] == [(goal, "timer")]
    assert "recorded taps: all reproduced" in in_process("replay", tmp_path).succeeded().out


@pytest.mark.slow
def test_a_goal_in_a_game_with_no_timer_ends_the_run(clock, capsys):
    play(clock, Bench(machine := Machine(0, drain=0), clock, 0.03, size=SIZE), 60, stop_at=5)
    assert (machine.round.score, clock.now() < 20) == (5, True)
    assert "the score is 5, so the round is left to end" in capsys.readouterr().err


@slow
def test_lines_history_and_totals_agree(clock, private_home, capsys):
    play(clock, Dropout(machine := Machine(0), clock, 0.03, size=SIZE), games=2)
    scores, (out, err) = [each.score for each in machine.finished], capsys.readouterr()
    history = (private_home / "timbertap" / "history.jsonl").read_text().splitlines()
    assert [json.loads(line)["score"] for line in history] == scores
    assert all(f"Round {number}: {score} chops" in err for number, score in enumerate(scores, 1))
    assert json.loads(out).items() >= {"best": max(scores), "mean": sum(scores) / 2, "total": sum(scores)}.items()


def test_the_table_of_a_thousand_rounds_is_short_and_has_the_best(capsys):
    print_table([RoundResult(999 if number == 7 else 100, Ending.TIMER, 20) for number in range(1, 1001)])
    table = capsys.readouterr().out
    assert len(table.splitlines()) < 20
    assert table.split()[5:7] == ["7", "999"]
    assert "1000 rounds: best 999, mean 100.9, total 100899." in table


def test_a_history_that_cannot_be_written_costs_no_game(clock, tmp_path, capsys):
    (tmp_path / "file").touch()
    play(clock, Bench(Machine(0), clock, size=SIZE), 2, history=tmp_path / "file" / "history.jsonl")
    assert "goes on without a history" in capsys.readouterr().err


def test_it_says_why_it_is_idle_and_fails_at_the_limit(clock, capsys):
    class Dark(Bench):
        def next_frame(self, area, timeout_s):
            return (frame := super().next_frame(area, timeout_s)) and Frame(frame.pixels * (clock.now() < 2))

    with pytest.raises(TimbertapError, match=r"No chop for 3 s \(no tree in sight\)"):
        play(clock, Dark(Machine(0, drain=0), clock, size=SIZE), 10, max_idle_s=3)
    assert capsys.readouterr().err.count("Waiting for the game: no tree in sight.") == 1
    assert clock.now() == pytest.approx(5, abs=0.3)


@slow
@pytest.mark.parametrize(("chops_per_s", "start_s"), [(3, 0), (3, 3), (20, 0)])
def test_a_video_is_left_alone_and_counts_for_nothing(clock, capsys, chops_per_s, start_s):
    video = Video(clock, 0, chops_per_s, start_s)
    with pytest.raises(TimbertapError, match="No game answered"):
        play(clock, video, 12)
    out, err = capsys.readouterr()
    assert (video.taps_while_moving, len(video.taps) <= 6, json.loads(out)["games"]) == (0, True, [])
    assert "a video or somebody else's game" in err


@slow
def test_it_leaves_a_video_for_the_game_beside_it(clock):
    video, machine = Video(clock, 0, 8, start_s=1), Machine(1, drain=0)
    play(clock, BesideVideo(machine, clock, video), 4)
    assert (video.taps, machine.round.score > 10) == ([], True)


@slow
@pytest.mark.parametrize("area", [Area(20, 215, 185, 70), Area(150, 235, 45, 40)], ids=["wide", "small"])
def test_a_dialog_over_a_tap_point_gets_no_tap(clock, area):
    bench = Pestered(machine := Machine(2, drain=0), clock, 0, area)
    play(clock, bench, bench.FIRST_S + 1.9 * bench.EVERY_S)
    assert (bench.tapped, len(bench.over_tap_points), machine.finished) == (set(), 2, [])


@slow
def test_rows_behind_a_banner_do_not_pass_for_empty(clock):
    bench = Pestered(machine := Machine(3, drain=0), clock, 0, Area(0, 40, 225, 130))
    bench.SHOWN_S = 1.2
    play(clock, bench, bench.FIRST_S + 2 * bench.EVERY_S)
    assert (machine.finished, machine.round.score > 20) == ([], True)


@slow
def test_named_points_chop_and_restart(clock):
    taps = set()

    class Noting(Dropout):
        def tap(self, tap):
            taps.add(tap.point)
            super().tap(tap)

    points, button = ((10, 200), (215, 200)), (100, 370)
    play(clock, Noting(machine := Machine(0), clock, 0.03, size=SIZE), 20, games=2, tap_points=points, restart=button)
    assert (len(machine.finished), taps) == (2, {*points, button})


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (("--screen", "--unattended"), "for Android"),
        (("--adb", "--restart", "enter"), "no key"),
        (("--screen", "--restart", "1,2,3"), "a key or a point"),
        (("--screen", "--tap-at", "1,2"), "two points"),
        (("--tap-at", "1,2,3,4"), "add --screen or --adb"),
        (("--screen", "--history", "notes.txt"), ".jsonl"),
    ],
)
def test_bad_options_get_one_line(options, words):
    in_process("play", *options).refused(words)


def test_scenery_that_the_player_uncovers_is_no_dialog_but_the_same_shape_elsewhere_is():
    panels = Panels()

    def covers(time_s, player_x, *houses_y):
        pixels = np.full((200, 168, 3), 200, np.uint8)
        for y in houses_y:
            pixels[y : y + 40, 10:50] = 0, 0, 255
        pixels[140:190, player_x : player_x + 50] = 50
        reading = Reading(Screen.PLAY, [], figure=Box(Kind.PLAYER, player_x, 140, player_x + 50, 190))
        return panels.added_to(Sight(reading, time_s, True), frame := Frame(pixels), frame.area).reading.covers

    assert covers(0, 5, 145) == covers(0.1, 110, 145) == ()
    assert [cover.contains(30, 40) for cover in covers(0.2, 5, 145, 20)] == [True]


@pytest.mark.parametrize("starts_clear", [False, True])
def test_scenery_behind_flying_logs_is_no_dialog_but_one_that_opens_over_them_is(starts_clear):
    panels, bark, house, dialog = Panels(), (40, 70, 110), (0, 0, 255), (255, 0, 0)

    def covers(time_s, beside_tree):
        pixels = np.full((200, 168, 3), 200, np.uint8)
        pixels[:190, 56:112], pixels[140:190, :56] = bark, beside_tree
        reading = Reading(Screen.PLAY, [], trunk=Box(Kind.TRUNK, 56, 106, 112, 190))
        return panels.added_to(Sight(reading, time_s, True), frame := Frame(pixels), frame.area).reading.covers

    assert covers(0, house if starts_clear else bark) == ()
    assert [covers(second, bark) for second in range(1, 20)] == [()] * 19
    assert [covers(second, house) for second in (20, 21, 22)] == [()] * 3
    assert [covers(second, bark) for second in range(23, 40)] == [()] * 17
    assert len(covers(40, dialog)) == 1


@slow
def test_a_round_that_runs_out_behind_a_stuck_picture_is_not_blamed_on_a_branch(clock):
    class Stuck(Bench):
        def next_frame(self, area, timeout_s):
            frame = super().next_frame(area, timeout_s)
            self.shown = self.shown if 3 < clock.now() < 7 else frame
            return frame and self.shown

    machine = Machine(0, drain=4)
    assert [each.end for each in play(clock, Stuck(machine, clock, size=SIZE), games=1).results] == ["timer"]


@slow
def test_the_score_goes_on_when_the_counter_can_no_longer_be_read(clock, monkeypatch):
    read = hud.read_score
    monkeypatch.setattr(hud, "read_score", lambda *place: read(*place) if clock.now() < 2 else None)
    pilot = play(clock, Bench(machine := Machine(0, drain=0), clock, 0.03, size=SIZE), 5)
    assert pilot.results[0].score == pytest.approx(machine.round.score, abs=4)


@slow
def test_taps_that_have_worked_in_this_round_are_not_given_up_after_a_few_hiccups(clock):
    class Deaf(Bench):
        def tap(self, tap):
            if 2 < clock.now() < 12:
                self.stuck_at = machine.round.score
            else:
                super().tap(tap)

    play(clock, bench := Deaf(machine := Machine(0, drain=0), clock, 0.03, size=SIZE), 18)
    assert (machine.finished, machine.round.score > bench.stuck_at + 5) == ([], True)
