"""Long runs on the virtual clock.

Parts: pixels (31,000 chops in one game), hiccups (500, from pixels), scores (100 rounds with faults, from pixels),
links (CHOPS over bad links, a million by default), both (a link that loses and holds), loss (flat out, one tap lost).
"""

import os
import resource
from collections import Counter

from common import choose_parts  # isort: split

from blind_game import BlindGame, Link, hostile_link, play_blind
from footage import SIZE, Hiccuping, Saboteur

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

actor, detector = Actor.load(weights.POLICY), Detector(weights.DETECTOR)
FIRST_SEED = int(os.environ.get("FIRST_SEED", 10_000))
"""The tests, and the tuning, use lower ones."""


def pixels() -> None:
    clock, machine, pilot = VirtualClock(), Machine(0, drain=0), Pilot(actor, Setup(Pace.CAREFUL))
    bench = Bench(machine, clock, 0.03)
    loop = Loop(Rig(clock, bench, bench), Watcher(detector), pilot)
    for goal in (1_000, 11_000, 21_000, 31_000):
        loop.run(lambda goal=goal: machine.round.score >= goal or bool(machine.round.end))
        peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"{machine.round.score} chops, end: {machine.round.end}, peak memory {peak_mb:.0f} MB", flush=True)


def hiccups() -> None:
    count, ends, seed = 0, Counter[str](), FIRST_SEED
    while count < 500:
        clock, machine = VirtualClock(), Machine(seed)
        bench = Hiccuping(machine, clock, 0.03, seed=seed, size=SIZE)
        loop = Loop(Rig(clock, bench, bench), Watcher(detector), Pilot(actor, Setup()))
        while bench.hiccups < 10 and not machine.round.end and clock.now() < 40:
            loop.turn()
        count, seed = count + bench.hiccups, seed + 1
        ends[machine.round.end or "alive"] += 1
        print(f"{count} hiccups; rounds: {dict(ends)}", flush=True)


def scores() -> None:
    """Short rounds, under a fast timer. A third each have lost taps, hiccups, and a tap to the wrong side."""
    right = 0
    for seed in range(FIRST_SEED, FIRST_SEED + 100):
        clock, machine, pilot = VirtualClock(), Machine(seed, drain=5), Pilot(actor, Setup())
        kind, lost_share = ((Bench, 0.05), (Hiccuping, 0), (Saboteur, 0))[seed % 3]
        bench = kind(machine, clock, 0.06, lost_share, seed, SIZE)
        Loop(Rig(clock, bench, bench), Watcher(detector), pilot).run(lambda pilot=pilot: bool(pilot.finished))
        if pilot.finished[0].score != machine.finished[0].score:
            print(f"Seed {seed}: {pilot.results[0]} for {machine.finished[0].score}", flush=True)
        right += pilot.finished[0].score == machine.finished[0].score
    print(f"{right} of 100 scores are the game's")


def links() -> None:
    chops, deaths, seed = 0, 0, FIRST_SEED
    while chops < int(os.environ.get("CHOPS", 1_000_000)):
        game, _ = play_blind(hostile_link(seed), 1000, seed, policy=actor)
        chops, deaths, seed = chops + game.score, deaths + bool(game.end), seed + 1
        if game.end or seed % 50 == 0:
            print(f"{chops} chops, {deaths} deaths. Seed {seed - 1}: {game.score}, end: {game.end}", flush=True)
    print(f"{chops} chops over {seed - FIRST_SEED} links, {deaths} deaths")


def both() -> None:
    games = [BlindGame(Link(0.06, lost_taps=0.02, hiccups=0.001), seed, policy=actor) for seed in range(40)]
    deaths = sum(bool(game.play(1000).end) for game in games)
    print(f"2% of taps lost: {deaths} deaths in {sum(game.hiccups for game in games)} hiccups")


def loss() -> None:
    for delay_s in (0.03, 0.1):
        link = Link(delay_s, lost_tap_number=200)
        games = [play_blind(link, 260, seed, Pace.FLAT_OUT, actor)[0] for seed in range(60)]
        chops_after = [game.score - link.lost_tap_number + 1 for game in games if game.end]
        print(f"{delay_s * 1000:.0f} ms: {len(chops_after)} of 60 died, within {max(chops_after, default=0)} chops")


if __name__ == "__main__":
    choose_parts({part.__name__: part for part in (pixels, hiccups, scores, links, both, loss)})
