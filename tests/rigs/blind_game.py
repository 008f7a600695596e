"""The built-in game without pixels: what the bot sees comes straight from its state, through a bad link."""

from collections import deque
from dataclasses import dataclass, field
from random import Random

from timbertap.basics.side import Side
from timbertap.bot.chopper import Chopper
from timbertap.bot.pace import Pace
from timbertap.bot.pacer import Pacer
from timbertap.bot.rules import Rules
from timbertap.control.android.feed import TAPS_SHOW_S
from timbertap.games.timberman.machine import TICK_S, Machine
from timbertap.perception.tracking.evidence import DEBRIS_HEIGHT, Measurement, View

CLEAR_HEIGHT = 4.3
HICCUPS = "held taps", "lagging picture", "stuck picture"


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
    hiccups: float = 0.0
    """The same for one of `HICCUPS`, of 0.3 to 2.5 s."""
    screenshot_s: float = 0.0
    """If set, each picture is asked for once the taps have had time to show, and takes this long."""
    missed_boxes: float = 0.0
    false_boxes: float = 0.0
    """Both are among the debris."""
    error_frames: int = 1
    """A false box stays for up to this many frames."""
    clear_misses: float = 0.0
    """The chance that a frame misses a branch in the clear rows."""
    counter: float = 1.0
    """The share of frames in which the score is read."""
    wrong_scores: float = 0.0
    has_bar: bool = True
    falls: bool = True
    """Otherwise the tree jumps to its next place."""
    bar_height: float | None = None
    """A bar across the tree hides the branches there."""
    confidence: tuple = (0.6, 1)
    stripes: float = 0.0
    """The chance that a branch repeats the side of the last one, on top of the even chance."""
    least_gap_s: float = 0.0
    """The game ignores a tap that follows a chop sooner than this."""
    one_a_frame: bool = False
    """Of the taps that arrive within one frame, the game takes only the first."""
    polls: bool = False
    """The game sees only a tap that is down at one of its frames."""
    quirks: tuple = field(default=())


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


class Eyes:
    def __init__(self, link, rng):
        self._link, self._rng, self._false = link, rng, []

    def view(self, snapshot):
        link, rng, found = self._link, self._rng, []
        for row, side in enumerate(snapshot.rows):
            height = row + snapshot.lift * link.falls
            missed = 0.2 if height > CLEAR_HEIGHT + 0.1 else link.clear_misses
            if link.bar_height and abs(height - link.bar_height) < 0.3:
                continue
            if side and height < 5.3 and rng.random() >= (link.missed_boxes if height < DEBRIS_HEIGHT else missed):
                found.append(Measurement(height + rng.gauss(0, 0.03), Side(side), rng.uniform(*link.confidence)))
        self._false = [(frames - 1, box) for frames, box in self._false if frames > 1]
        while rng.random() < link.false_boxes / link.error_frames:
            height = rng.choice((rng.uniform(-0.3, 2.4), rng.randrange(3)))
            box = Measurement(height, rng.choice(list(Side)), rng.uniform(0.2, 1))
            self._false.append((rng.randint(1, link.error_frames), box))
        score = snapshot.score + rng.choice((-2, -1, 1, 2, 6, 60)) * (rng.random() < link.wrong_scores)
        score, timer = score if rng.random() < link.counter else None, snapshot.timer + rng.gauss(0, 0.005)
        boxes, hidden = [*found, *(box for _, box in self._false)], [(link.bar_height,) * 2] * bool(link.bar_height)
        return View(boxes, CLEAR_HEIGHT, 0, score=score, timer=timer if link.has_bar else None, hidden=hidden)


class BlindGame:
    def __init__(self, link, seed, pace=Pace.CAREFUL, policy=None, timed=False, rules=None, machine=None):
        self.link, self._rng, self.pacer = link, Random(seed), Pacer()
        self.machine = machine or Machine(seed, float(timed), link.quirks)
        if link.stripes:
            luck = StripedLuck(seed)
            luck.stripes = link.stripes
            self.machine.round = type(self.machine.round)(luck, float(timed))
        self.chopper = Chopper(policy or ScriptedPolicy(), self.pacer, rules or Rules(), pace)
        self._eyes, self._taps, self._views, self._last = Eyes(link, self._rng), deque(), deque(), None
        self._until_s = dict.fromkeys(HICCUPS, 0.0)
        self._now_s, self._chopped_s, self._tapped_s, self._shown_s, self._lag_s = 0.0, -1.0, -1.0, -1.0, 0.0
        self.sent = self.hiccups = 0

    def play(self, chops):
        """Until the player dies or has made that many chops. Returns the round."""
        game = self.machine.round
        for step in range(4 * 60 * (2 * chops + 30)):
            self._now_s = step * TICK_S / 4
            if step % 4 == 0:
                self._tick()
                if game.end or game.score >= chops:
                    break
            arrived = [self._views.popleft()[1] for _ in range(sum(due_s <= self._now_s for due_s, _ in self._views))]
            if arrived:
                after_taps = bool(self.link.screenshot_s) and self._tapped_s < arrived[-1].time_s
                changed, self._shown_s = any(view.changed for view in arrived), self._now_s
                self.chopper.see(arrived[-1]._replace(time_s=self._now_s, changed=changed, after_taps=after_taps))
            # As the pilot does, while it measures the rows.
            if choice := self.chopper.choose(self._now_s + 1e-9, one_at_a_time=self.sent < 2):
                self._send(choice.side)
        return game

    def _tick(self):
        link, rng, now_s, until_s = self.link, self._rng, self._now_s, self._until_s
        while self._taps and self._taps[0][0] <= now_s and now_s >= until_s["held taps"]:
            side = self._taps.popleft()[1]
            if now_s - self._chopped_s >= max(link.least_gap_s, link.one_a_frame * TICK_S / 2):
                self.machine.tap(0.5 + side / 4, 0.6)
                self._chopped_s = now_s
        snapshot = self.machine.tick()
        if rng.random() < link.stalls:
            until_s["stuck picture"] = now_s + rng.uniform(0.1, 2)
        if rng.random() < link.hiccups and snapshot.score > 30 and now_s > max(until_s.values()) + 1:
            until_s[rng.choice(HICCUPS)], self.hiccups = now_s + rng.uniform(0.3, 2.5), self.hiccups + 1
        # A lagging picture runs at half speed, and then catches up at once.
        self._lag_s = self._lag_s + TICK_S if now_s < until_s["lagging picture"] else 0
        due_s = max(now_s + min(self._lag_s, max(0, until_s["lagging picture"] - now_s)), self._arrival_s(self._views))
        if link.screenshot_s:
            if not self._views and now_s - self._tapped_s > TAPS_SHOW_S and now_s - self._shown_s > 0.02:
                due_s = max(due_s + link.screenshot_s, until_s["stuck picture"])
                self._views.append((due_s, self._eyes.view(snapshot)._replace(time_s=now_s)))
        elif self._last and (now_s < until_s["stuck picture"] or rng.random() < link.repeated_frames):
            self._views.append((due_s, self._last._replace(changed=False)))
        elif rng.random() >= link.dropped_frames:
            self._last = self._eyes.view(snapshot)
            self._views.append((due_s, self._last))

    def _send(self, side):
        link, rng = self.link, self._rng
        self.sent, self._tapped_s = self.sent + 1, self._now_s
        unseen = link.polls and rng.random() > self.pacer.hold_s / TICK_S
        if not unseen and rng.random() >= link.lost_taps and self.sent != link.lost_tap_number:
            self._taps.append((self._arrival_s(self._taps), side))

    def _arrival_s(self, queue):
        delay_s = self.link.delay_s / 2 * self._rng.uniform(1 - self.link.jitter, 1 + self.link.jitter)
        return max(self._now_s + delay_s, queue[-1][0] if queue else 0)


def play_blind(link, chops, seed, pace=Pace.CAREFUL, policy=None):
    """Returns the round and the pacer."""
    game = BlindGame(link, seed, pace, policy)
    return game.play(chops), game.pacer


def hostile_link(seed):
    """One that loses taps or holds them, but not both: for that, no rule is safe."""
    rng = Random(seed)

    def sometimes(most):
        return rng.choice((0, rng.uniform(0, most), most))

    lost_taps = sometimes(0.1)
    return Link(
        delay_s=sometimes(0.3),
        jitter=sometimes(0.5),
        lost_taps=lost_taps,
        dropped_frames=sometimes(0.3),
        repeated_frames=sometimes(0.3),
        stalls=sometimes(0.002),
        hiccups=0 if lost_taps else sometimes(0.004),
        missed_boxes=sometimes(0.4),
        false_boxes=sometimes(0.3),
        error_frames=rng.choice((1, 1, 4)),
        clear_misses=sometimes(0.002),
        counter=rng.choice((0, 0.7, 1)),
        wrong_scores=sometimes(0.001),
        stripes=sometimes(0.95),
    )
