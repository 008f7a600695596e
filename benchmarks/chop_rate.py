"""Chops a second against delay, ours beside two peers, on the real clock and from pixels."""

from collections.abc import Callable

from common import PICTURES, heading, row
from matplotlib.figure import Figure

from timbertap import weights
from timbertap.app.play.bench import Bench
from timbertap.basics.tap import Tap
from timbertap.bot.loop import Loop
from timbertap.bot.pace import Mode, Pace
from timbertap.bot.pilot import Pilot
from timbertap.bot.setup import Setup
from timbertap.control.clocks import RealClock
from timbertap.control.rig import Rig
from timbertap.games.timberman.machine import Machine
from timbertap.perception.detector import Detector
from timbertap.perception.watcher import Watcher
from timbertap.policy.actor import Actor

DELAYS_MS = 0, 30, 60, 100, 200
SECONDS, WARM_UP_S = 12, 2
PAPER_CHOPS, PAPER_GAP_S = 5, 0.175

detector, actor, clock = Detector(weights.DETECTOR), Actor.load(weights.POLICY), RealClock()
Bot = Callable[[Bench, Callable[[], bool]], None]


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


def measure(bot: Bot, delay_ms: int) -> tuple[float, bool]:
    """The rate, and whether a branch ended the run."""
    machine, started_s, warm = Machine(seed=delay_ms, drain=0), clock.now(), [0, 0.0]

    def is_done() -> bool:
        if clock.now() - started_s < WARM_UP_S:
            warm[:] = machine.round.score, machine.round.played_s
        return bool(machine.round.end) or clock.now() - started_s > SECONDS

    bot(Bench(machine, clock, delay_ms / 1000), is_done)
    score, played_s = (0, 0.0) if machine.round.end else warm
    return (machine.round.score - score) / (machine.round.played_s - played_s), bool(machine.round.end)


def main() -> None:
    bots = {
        "timbertap, flat-out": piloted(Pace.FLAT_OUT),
        "timbertap, careful": piloted(Pace.CAREFUL),
        "See, tap, see": piloted(Pace.CAREFUL, Mode.LEARN),
        "The paper's loop": papers_loop,
    }
    figure = Figure((7, 4), layout="constrained")
    axes = figure.subplots()
    heading("Chops a second", *(f"{delay} ms" for delay in DELAYS_MS))
    for name, bot in bots.items():
        results = [measure(bot, delay) for delay in DELAYS_MS]
        row(name, *(f"{rate:.1f}{' (died)' * died}" for rate, died in results))
        axes.plot(DELAYS_MS, [rate for rate, _ in results], "o-", label=name)
    axes.axhline(19, color="grey", linestyle=":", label="Fastest other bot, as claimed")
    axes.set(xlabel="Delay from tap to picture, ms", ylabel="Chops a second", ylim=0)
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(PICTURES / "chop-rate.png")


if __name__ == "__main__":
    main()
