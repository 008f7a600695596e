"""Long runs on the virtual clock.

Parts: pixels (31,000 chops in one game), links (a million over bad links), loss (flat out, with one tap lost).
"""

import resource

from common import choose_parts  # isort: split

from blind_game import Link, hostile_link, play_blind

from timbertap import weights
from timbertap.app.play.bench import Bench
from timbertap.bot.loop import Loop
from timbertap.bot.pace import Pace
from timbertap.bot.pilot import Pilot
from timbertap.bot.setup import Setup
from timbertap.control.clocks import VirtualClock
from timbertap.control.rig import Rig
from timbertap.games.timberman.machine import Machine
from timbertap.perception.detector import Detector
from timbertap.perception.watcher import Watcher
from timbertap.policy.actor import Actor

actor = Actor.load(weights.POLICY)


def pixels() -> None:
    clock, machine, pilot = VirtualClock(), Machine(0, drain=0), Pilot(actor, Setup(Pace.CAREFUL))
    bench = Bench(machine, clock, 0.03)
    loop = Loop(Rig(clock, bench, bench), Watcher(Detector(weights.DETECTOR)), pilot)
    for goal in (1_000, 11_000, 21_000, 31_000):
        loop.run(lambda goal=goal: machine.round.score >= goal or bool(machine.round.end))
        peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"{machine.round.score} chops, end: {machine.round.end}, peak memory {peak_mb:.0f} MB", flush=True)


def links() -> None:
    chops = deaths = seed = 0
    while chops < 1_000_000:
        game, _ = play_blind(hostile_link(seed), 1000, seed, policy=actor)
        if game.end or seed % 100 == 99:
            print(f"Seed {seed}: {game.score} chops, end: {game.end}, {hostile_link(seed)}", flush=True)
        chops, deaths, seed = chops + game.score, deaths + bool(game.end), seed + 1
    print(f"{chops} chops over {seed} links, {deaths} deaths")


def loss() -> None:
    for delay_s in (0.03, 0.1):
        link = Link(delay_s, lost_tap_number=200)
        games = [play_blind(link, 260, seed, Pace.FLAT_OUT, actor)[0] for seed in range(60)]
        chops_after = [game.score - link.lost_tap_number + 1 for game in games if game.end]
        print(
            f"{delay_s * 1000:.0f} ms: {len(chops_after)} of 60 died, at most {max(chops_after)} chops after the loss"
        )


if __name__ == "__main__":
    choose_parts({"pixels": pixels, "links": links, "loss": loss})
