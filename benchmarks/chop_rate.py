"""Chops a second against delay, from pixels. Parts: peers (on the real clock), shield."""

from collections.abc import Callable
from random import Random
from types import SimpleNamespace

from common import PICTURES, choose_parts, heading, row
from matplotlib.figure import Figure
from tuned_bot import TunedBot

from timbertap import weights
from timbertap.app.play.bench import Bench
from timbertap.basics.frame import FRAME_S, Pixels
from timbertap.basics.side import Side
from timbertap.basics.tap import Tap
from timbertap.bot.loop import Loop
from timbertap.bot.pace import Mode, Pace
from timbertap.bot.pilot import Pilot
from timbertap.bot.setup import Setup
from timbertap.control.clocks import RealClock, VirtualClock
from timbertap.control.rig import Rig
from timbertap.games.timberman.machine import Machine
from timbertap.perception.detector import Detector
from timbertap.perception.watcher import Watcher
from timbertap.policy.actor import Actor

DELAYS_MS = 0, 30, 60, 100, 200
SECONDS, WARM_UP_S = 12, 2
DAY = 0
"""The seed whose theme the tuned bot is tuned to."""
PAPER_CHOPS, PAPER_GAP_S = 5, 0.175

detector, actor, clock = Detector(weights.DETECTOR), Actor.load(weights.POLICY), RealClock()
type Bot = Callable[[Bench, Callable[[], bool]], None]


def piloted(pace: Pace, mode: Mode = Mode.PLAY) -> Bot:
    return lambda bench, is_done: Loop(
        Rig(clock, bench, bench), Watcher(detector), Pilot(actor, Setup(pace, mode))
    ).run(is_done)


def papers_loop(bench: Bench, is_done: Callable[[], bool]) -> None:
    """Two equal readings, then five blind chops. It has our detector, which is far faster than the paper's."""
    watcher, last = Watcher(detector), None
    while not is_done():
        frame = bench.next_frame(None, 0.05)
        state = watcher.look(frame).reading.state if frame else last
        if frame and state and state == last:
            for _ in range(PAPER_CHOPS):
                side = actor.choose(state)
                bench.tap(Tap((450 + side * 225, 1000), side, 0))
                clock.sleep(PAPER_GAP_S)
                state = (0, *state[:-1])
            state = None
        last = state


def tuned(pause_s: float) -> Bot:
    """To the day theme, whose leaves are the only bright green above the ground."""

    def has_branch(picture: Pixels, height: int, side: Side) -> bool:
        y, x = 1170 - 215 * height, 450 + side * 330
        blue, green, red = picture[y - 50 : y + 50 : 5, x - 70 : x + 70 : 5, :3].astype(int).T
        return bool(((green > red + 60) & (green > blue + 60)).mean() > 0.25)

    def play(bench: Bench, is_done: Callable[[], bool]) -> None:
        def look() -> Pixels:
            return next(filter(None, (bench.next_frame(None, 0.05) for _ in range(9)))).pixels

        bot = TunedBot(has_branch, FRAME_S, pause_s)
        bot.play(look, lambda side: bench.tap(Tap((450 + side * 225, 1000), side, 0)), bench.wait, is_done)

    return play


def best_pause_s(delay_ms: int) -> float:
    """The shortest at which the tuned bot lives through a minute, on the virtual clock."""
    for pause_s in (step / 100 for step in range(5, 100)):
        virtual, machine = VirtualClock(), Machine(DAY, drain=0)
        tuned(pause_s)(Bench(machine, virtual, delay_ms / 1000), lambda: bool(machine.round.end) or virtual.now() > 60)  # noqa: B023
        if not machine.round.end:
            return pause_s + FRAME_S  # A frame's room for the real clock.
    raise ValueError(delay_ms)


def measure(bot: Bot, delay_ms: int) -> tuple[float, bool]:
    """The rate, and whether a branch ended the run."""
    machine, started_s, warm = Machine(DAY, drain=0), clock.now(), [0, 0.0]

    def is_done() -> bool:
        if clock.now() - started_s < WARM_UP_S:
            warm[:] = machine.round.score, machine.round.played_s
        return bool(machine.round.end) or clock.now() - started_s > SECONDS

    bot(Bench(machine, clock, delay_ms / 1000), is_done)
    score, played_s = (0, 0.0) if machine.round.end else warm
    return (machine.round.score - score) / (machine.round.played_s - played_s), bool(machine.round.end)


def peers() -> None:
    bots = {
        "timbertap, flat-out": piloted(Pace.FLAT_OUT),
        "timbertap, careful": piloted(Pace.CAREFUL),
        "A bot tuned to this theme": None,
        "See, tap, see": piloted(Pace.CAREFUL, Mode.LEARN),
        "The paper's loop": papers_loop,
    }
    figure = Figure((7, 4), layout="constrained")
    axes = figure.subplots()
    heading("Chops a second", *(f"{delay} ms" for delay in DELAYS_MS))
    for name, bot in bots.items():
        results = [measure(bot or tuned(best_pause_s(delay)), delay) for delay in DELAYS_MS]
        row(name, *(f"{rate:.1f}{' (died)' * died}" for rate, died in results))
        axes.plot(DELAYS_MS, [rate for rate, _ in results], "o-", label=name)
    axes.set(xlabel="Delay from tap to picture, ms", ylabel="Chops a second", ylim=0)
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(PICTURES / "chop-rate.png")


def shield() -> None:
    """On the virtual clock. Without the shield a tap waits for the last one's picture, as in live learning."""
    rng = Random(0)
    heading("At 30 ms, five seeds", "Behind the shield, careful", "With no shield")
    for name, policy in (("A2C", actor), ("A coin toss", SimpleNamespace(choose=lambda _: rng.choice(list(Side))))):
        cells = []
        for mode in (Mode.PLAY, Mode.LEARN):
            games = []
            for seed in range(5):
                virtual, machine = VirtualClock(), Machine(seed, drain=0)
                bench, pilot = Bench(machine, virtual, 0.03, size=(360, 640)), Pilot(policy, Setup(Pace.CAREFUL, mode))
                loop = Loop(Rig(virtual, bench, bench), Watcher(detector), pilot)
                while virtual.now() < SECONDS and not machine.round.end:
                    loop.turn()
                games.append(machine.round)
            chops, deaths = sum(game.score for game in games), sum(bool(game.end) for game in games)
            rate = f"{chops / sum(game.played_s for game in games):.1f} chops a second"
            cells.append(f"{deaths} deaths, after {chops / 5:.0f} chops on average" if deaths else f"{rate}, no death")
        row(name, *cells)


if __name__ == "__main__":
    choose_parts({"peers": peers, "shield": shield})
