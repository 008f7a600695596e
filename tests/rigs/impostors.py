"""What passes for the game and must get no tap: videos of it, and dialogs over it. All on the virtual clock."""

from random import Random

import cv2
import numpy as np
from blind_game import ScriptedPolicy

from timbertap import weights
from timbertap.app.play.bench import Bench
from timbertap.app.play.session import Plan, Session
from timbertap.basics.frame import Area, Frame
from timbertap.bot.pace import Pace
from timbertap.control.rig import Rig
from timbertap.games.timberman.machine import TICK_S, Machine
from timbertap.games.timberman.renderer import Renderer

SIZE = (225, 400)


def play(clock, game, seconds=None, games=None, record=None, apps=None, **options):
    """As `timbertap play` does, where `game` is both source and tapper. Returns the pilot."""
    session = Session(Plan(games, seconds, Pace.AUTO, record, True, weights.DETECTOR, weights.POLICY, **options))
    session.play(Rig(clock, game, game, is_local=True, apps=apps))
    return session.pilot


class Video:
    """A round from its first second to its play button, over and over, at 30 pictures a second."""

    busy = False

    def __init__(self, clock, seed, chops_per_s, start_s=0.0, opening_s=1.0, playing_s=6.0):
        machine, every = Machine(seed, drain=0), round(1 / TICK_S / chops_per_s)
        self._clock, self._start_s, self._renderer = clock, start_s, Renderer()
        self._snapshots = [machine.tick() for _ in range(round(opening_s / TICK_S))]
        for tick in range(round(playing_s / TICK_S)):
            if tick % every == 0:
                machine.tap(0.5 + ScriptedPolicy().choose(machine.round.state) / 4, 0.6)
            self._snapshots.append(machine.tick())
        machine.round.timer = -1
        self._snapshots += [machine.tick() for _ in range(100)]
        self.taps, self.taps_while_moving = [], 0

    def next_frame(self, area, timeout_s):
        self._clock.sleep(2 * TICK_S)
        return Frame(self.picture())

    def picture(self):
        self._shown = self._snapshots[round((self._start_s + self._clock.now()) / TICK_S) % len(self._snapshots)]
        return self._renderer.pixels(self._shown, SIZE)

    def tap(self, tap):
        self.taps.append(self._clock.now())
        self.taps_while_moving += bool(self._shown.score and self._shown.dead_s is None)


class BesideVideo(Bench):
    """A screen with a video on its left, and from the first second on a game on its right."""

    def __init__(self, machine, clock, video):
        super().__init__(machine, clock, 0.03, size=SIZE)
        self._video = video

    def next_frame(self, area, timeout_s):
        frame = super().next_frame(area, timeout_s)
        return frame and Frame(np.hstack([self._video.picture(), frame.pixels * (self._clock.now() > 1)]))

    def tap(self, tap):
        x, y = tap.point
        if x < SIZE[0]:
            self._video.tap(tap)
        else:
            super().tap(type(tap)((x - SIZE[0], y), tap.side, tap.hold_s))


class Pestered(Bench):
    """From the third second on, one dialog after another lies over the game, and takes the taps on it."""

    FIRST_S, EVERY_S, SHOWN_S = 3.0, 1.5, 0.5

    def __init__(self, machine, clock, seed, area=None):
        super().__init__(machine, clock, 0.03, size=SIZE)
        self._seed, self._fixed_area, self._dialog = seed, area, None
        self.tapped, self.over_tap_points = set(), set()
        """The numbers of the dialogs that got a tap once a frame had shown them, and of those that could have."""
        self._points = set()

    def next_frame(self, area, timeout_s):
        if (frame := super().next_frame(area, timeout_s)) is None:
            return None
        number, age_s = divmod(self._clock.now() - self.FIRST_S, self.EVERY_S)
        if number < 0 or age_s > self.SHOWN_S:
            self._dialog = None
            return frame
        pixels = frame.pixels.copy()
        self._dialog = number, draw_dialog(pixels, Random(f"{self._seed} {number}"), self._fixed_area)
        if any(map(self._dialog[1].contains, self._points)):
            self.over_tap_points.add(number)
        return Frame(pixels)

    def tap(self, tap):
        self._points.add(tap.point)
        if self._dialog and self._dialog[1].contains(tap.point):
            self.tapped.add(self._dialog[0])
        else:
            super().tap(tap)


def draw_dialog(pixels, rng, area=None):
    """White, grey or any colour; bare, or with a rim and words. Half of them lie low, where the taps go."""
    height, width = pixels.shape[:2]
    size = round(width * rng.uniform(0.2, 1)), round(height * rng.uniform(0.07, 0.4))
    middle = height * rng.choice((rng.uniform(0, 1), rng.uniform(0.55, 0.75)))
    area = area or Area(rng.randint(0, width - size[0]), round(middle - size[1] / 2), *size)
    colour = rng.choice(([255] * 3, [rng.randrange(256)] * 3, *[[rng.randrange(256) for _ in range(3)]] * 2))
    corners, ink = (area[:2], (area.right - 1, area.bottom - 1)), [255 * (sum(colour) < 380)] * 3
    cv2.rectangle(pixels, *corners, colour, -1)
    if rng.random() < 0.6:
        cv2.rectangle(pixels, *corners, ink, 1)
        cv2.putText(
            pixels, "Update?", (area.left + 5, area.top + 18), 0, min(0.5, area.width / 150), ink, 1, cv2.LINE_AA
        )
    return area
