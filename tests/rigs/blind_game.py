"""The built-in game without pixels: measurements come straight from its state, through a bad link."""

from collections import deque
from dataclasses import dataclass
from random import Random

from timbertap.basics.side import Side
from timbertap.bot.chopper import Chopper
from timbertap.bot.pace import Pace
from timbertap.bot.pacer import Pacer
from timbertap.games.timberman.machine import TICK_S, Machine
from timbertap.perception.tracking.evidence import DEBRIS_HEIGHT, Measurement

CLEAR_HEIGHT = 4.3


@dataclass(frozen=True)
class Link:
    delay_s: float = 0.03
    jitter: float = 0.0
    """Each delay is drawn from this share around its mean."""
    lost_taps: float = 0.0
    lost_tap_number: int = 0
    """One more that is lost, counting from 1."""
    dropped_frames: float = 0.0
    repeated_frames: float = 0.0
    stalls: float = 0.0
    """The chance, each frame, that the picture freezes for up to two seconds."""
    missed_boxes: float = 0.0
    false_boxes: float = 0.0
    stripes: float = 0.0
    """The chance that a branch repeats the side of the last one, on top of the even chance."""
    least_gap_s: float = 0.0
    """The game ignores a tap that follows a chop sooner than this."""
    polls: bool = False
    """The game sees only a tap that is down at one of its frames."""


class ScriptedPolicy:
    """The oracle: stand opposite the nearest branch."""

    def choose(self, state):
        return Side(-next((row for row in reversed(state) if row), 1))


class StripedLuck(Random):
    """Makes long stretches of `L . L . L .`."""

    stripes = 0.0
    _last = 0.1

    def random(self):
        if super().random() >= self.stripes:
            self._last = super().random()
        return self._last if self._last < 0.82 else super().random()


def measurements_of(snapshot, link, rng):
    found = []
    for row, side in enumerate(snapshot.rows):
        height = row + snapshot.lift
        missed = link.missed_boxes if height < DEBRIS_HEIGHT else 0.2 * (height > CLEAR_HEIGHT + 0.1)
        if side and height < 5.3 and rng.random() >= missed:
            found.append(Measurement(height + rng.gauss(0, 0.03), Side(side), rng.uniform(0.6, 1)))
    while rng.random() < link.false_boxes:
        height = rng.choice((rng.uniform(-0.3, 2.4), rng.randrange(3)))
        found.append(Measurement(height, rng.choice(list(Side)), rng.uniform(0.2, 1)))
    return found


def play_blind(link, chops, seed, pace=Pace.CAREFUL, policy=None):
    """Until the player dies or has made that many chops. Returns the round and the pacer."""
    rng, pacer = Random(seed), Pacer()
    machine = Machine(seed, drain=0)
    if link.stripes:
        luck = StripedLuck(seed)
        luck.stripes = link.stripes
        machine.round = type(machine.round)(luck, drain=0)
    chopper = Chopper(policy or ScriptedPolicy(), pacer, pace)
    taps, frames = deque(), deque()
    now_s = frozen_until_s = 0.0
    chopped_s, last, sent = -1.0, None, 0

    def arrival_s(queue):
        delay_s = link.delay_s / 2 * rng.uniform(1 - link.jitter, 1 + link.jitter)
        return max(now_s + delay_s, queue[-1][0] if queue else 0)

    for step in range(4 * 60 * (chops + 30)):
        now_s = step * TICK_S / 4
        if step % 4 == 0:
            while taps and taps[0][0] <= now_s:
                side = taps.popleft()[1]
                if now_s - chopped_s >= link.least_gap_s:
                    machine.tap(0.5 + side / 4, 0.6)
                    chopped_s = now_s
            snapshot = machine.tick()
            if machine.round.end or machine.round.score >= chops:
                break
            if rng.random() < link.stalls:
                frozen_until_s = now_s + rng.uniform(0.1, 2)
            if last is not None and (now_s < frozen_until_s or rng.random() < link.repeated_frames):
                frames.append((arrival_s(frames), last, False))
            elif rng.random() >= link.dropped_frames:
                last = measurements_of(snapshot, link, rng)
                frames.append((arrival_s(frames), last, True))
        arrived = [frames.popleft() for _ in range(sum(frame[0] <= now_s for frame in frames))]
        if arrived:
            chopper.see(arrived[-1][1], CLEAR_HEIGHT, now_s, any(frame[2] for frame in arrived))
        if choice := chopper.choose(now_s + 1e-9):
            unseen = link.polls and rng.random() > pacer.hold_s / TICK_S
            sent += 1
            if not unseen and rng.random() >= link.lost_taps and sent != link.lost_tap_number:
                taps.append((arrival_s(taps), choice.side))
    return machine.round, pacer


def hostile_link(seed):
    rng = Random(seed)

    def sometimes(most):
        return rng.choice((0, rng.uniform(0, most), most))

    return Link(
        delay_s=sometimes(0.3),
        jitter=sometimes(0.5),
        lost_taps=sometimes(0.1),
        dropped_frames=sometimes(0.3),
        repeated_frames=sometimes(0.3),
        stalls=sometimes(0.002),
        missed_boxes=sometimes(0.4),
        false_boxes=sometimes(0.3),
        stripes=sometimes(0.95),
    )
