"""Pictures, videos and recordings of the built-in game, with the truth about them."""

import json
from collections import deque
from fractions import Fraction

import av
import cv2
import safetensors.numpy
from blind_game import HICCUPS, ScriptedPolicy

from timbertap import weights
from timbertap.app.play.bench import Bench
from timbertap.app.play.session import Plan, Session
from timbertap.bot.pace import Pace
from timbertap.control.clocks import VirtualClock
from timbertap.control.rig import Rig
from timbertap.games.timberman.machine import Machine
from timbertap.games.timberman.renderer import Renderer

SIZE = (360, 640)


def played(seed, ticks, chop_every=8, size=SIZE):
    """BGR pictures at 60 a second, each with the round as it then stood."""
    machine, renderer = Machine(seed, drain=0), Renderer()
    for tick in range(ticks):
        if tick % chop_every == chop_every - 1 and tick > 30:
            machine.tap(0.5 + ScriptedPolicy().choose(machine.round.state) / 4, 0.6)
        yield cv2.cvtColor(renderer.pixels(machine.tick(), size), cv2.COLOR_BGRA2BGR), machine.round


def at_rest(seed, count, size=SIZE):
    """Pictures with no debris in them, each with its state and the player's side."""
    machine, renderer = Machine(seed, drain=0), Renderer()
    for _ in range(count):
        machine.tap(0.5 + ScriptedPolicy().choose(machine.round.state) / 4, 0.6)
        snapshot = [machine.tick() for _ in range(40)][-1]
        yield cv2.cvtColor(renderer.pixels(snapshot, size), cv2.COLOR_BGRA2BGR), machine.round.state, snapshot.player


def write_video(path, pictures, codec="libx264", times_ms=None, rotation=0, sound=False, pixel_shape=1):
    with av.open(str(path), "w") as file:
        stream = file.add_stream(codec, 60, {"preset": "ultrafast"} if codec == "libx264" else {"deadline": "realtime"})
        stream.codec_context.time_base = Fraction(1, 1000)
        audio = file.add_stream("aac", 8000) if sound else None
        for index, picture in enumerate(pictures):
            if index == 0:
                stream.codec_context.height, stream.codec_context.width = picture.shape[:2]
                stream.codec_context.sample_aspect_ratio = Fraction(pixel_shape)
                stream.set_display_rotation(rotation)
            frame = av.VideoFrame.from_ndarray(picture, "bgr24")
            frame.pts, frame.time_base = times_ms[index] if times_ms else round(index * 1000 / 60), Fraction(1, 1000)
            file.mux(stream.encode(frame))
        file.mux(stream.encode(None))
        if audio:
            silence = av.AudioFrame("fltp", "stereo", 8000 * 6)
            silence.sample_rate, silence.pts = 8000, 0
            for plane in silence.planes:
                plane.update(bytes(plane.buffer_size))
            file.mux([*audio.encode(silence), *audio.encode(None)])
    return path


def virtual_run(seed=0, seconds=None, games=None, record=None, pace=Pace.AUTO, timed=True, bench=Bench, **link):
    """The whole bot against the built-in game, on the virtual clock. Returns the game and the pilot."""
    clock, machine = VirtualClock(), Machine(seed, float(timed))
    session = Session(Plan(games, seconds, pace, record, True, weights.DETECTOR, weights.POLICY))
    connection = bench(machine, clock, **{"delay_s": 0.03, "seed": seed, "size": SIZE} | link)
    session.play(Rig(clock, connection, connection, may_be_video=False))
    return machine, session.pilot


def contrary_policy(path):
    """The shipped policy with every choice turned round."""
    with safetensors.safe_open(weights.POLICY, "numpy") as file:
        tensors, metadata = {name: file.get_tensor(name) for name in file.keys()}, file.metadata()  # noqa: SIM118
    last_layer = max(name for name in tensors if name.startswith("actor")).rpartition(".")[0]
    tensors |= {name: -tensor for name, tensor in tensors.items() if name.startswith(last_layer)}
    safetensors.numpy.save_file(tensors, path, metadata)
    return path


def log_of(folder):
    return [json.loads(line) for line in (folder / "log.jsonl").read_text().splitlines()]


class Saboteur(Bench):
    """Sends each round's 13th tap and all after it to the wrong side, until one kills."""

    def tap(self, tap):
        if tap.side and self._machine.round.score >= 12:
            tap = type(tap)((SIZE[0] - tap.point[0], tap.point[1]), tap.side, tap.hold_s)
        super().tap(tap)


class Dropout(Bench):
    """Loses every tap once a round has 12 chops, so that the timer ends it."""

    def tap(self, tap):
        self._machine.round.timer = min(self._machine.round.timer, 0.1 if self._machine.round.score >= 12 else 1)
        if not tap.side or self._machine.round.score < 12:
            super().tap(tap)


class Hiccuping(Bench):
    """Now and then holds the taps, lets the picture fall behind, or leaves it stuck, for 0.3 to 2.5 s.

    One starts only while the bar is above half, and never sooner than a second after the last.
    """

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.hiccups, self._kind, self._until_s = 0, None, 3.0
        self._behind, self._last = deque(), None

    def tap(self, tap):
        if self._kind == "held taps" and self._clock.now() < self._until_s:
            self._taps.append((self._until_s + self._one_way_s, tap))
        else:
            super().tap(tap)

    def next_frame(self, area, timeout_s):
        frame, now_s, game = super().next_frame(area, timeout_s), self._clock.now(), self._machine.round
        if frame is None:
            return None
        if now_s > self._until_s + 1 and game.timer > 0.5 and not game.end and self._rng.random() < 0.1:
            self._kind, self._until_s = HICCUPS[self.hiccups % 3], now_s + self._rng.uniform(0.3, 2.5)
            self.hiccups, self._is_slow = self.hiccups + 1, self._rng.random() < 0.5
        if now_s >= self._until_s or self._kind == "held taps":
            self._behind.clear()
            self._last = frame
        elif self._kind == "lagging picture":  # It runs at half speed, or pauses and then runs 0.6 s late.
            self._behind.extend([frame] * (2 if self._is_slow else 1))
            self._last = self._behind.popleft() if self._is_slow or len(self._behind) > 36 else self._last
        return self._last
