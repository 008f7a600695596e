"""What gets between two rounds on the stand-in phone. The pictures are our own drawings, not any real app's."""

import math
from random import Random
from typing import NamedTuple

import pygame

from timbertap.games.art import widgets
from timbertap.games.art.paint import CREAM, INK, WHITE, any_colour, blit_centred, gradient, lettering

GAME = "com.example.timber/com.unity3d.player.UnityPlayerActivity"
ADVERT = "com.example.timber/com.example.ads.AdActivity"
LAUNCHER = "com.example.launcher/.Home"

WHOLE, BANNER = pygame.Rect(0, 0, 180, 320), pygame.Rect(4, 8, 172, 44)


class Kind(NamedTuple):
    front: str = GAME
    area: pygame.Rect = WHOLE
    """Where it takes touches. One that takes them all also stops the game."""
    obeys_back: bool = False
    seconds: float = math.inf
    then: str | None = None


KINDS = {
    "offer": Kind(obeys_back=True),
    "advert": Kind(ADVERT, obeys_back=True),
    "lookalike": Kind(ADVERT, obeys_back=True),
    "stubborn advert": Kind(ADVERT),
    "notification": Kind(area=BANNER, seconds=4),
    # A dying app keeps its last picture, and swallows touches, until Android has drawn what lay behind it.
    "crash": Kind(seconds=0.6, then="launcher"),
    "launcher": Kind(LAUNCHER),
    "loading": Kind(seconds=1.5),
    "sleep": Kind(),
    "lock screen": Kind(LAUNCHER),
}
SWALLOWING = "crash", "sleep"
"""These show nothing new, and touches on them reach nobody."""


def draw(name, canvas, age_s, seed):
    rng = Random(seed)
    if name == "offer":
        canvas.fill((130, 130, 130), special_flags=pygame.BLEND_RGB_MULT)
        watch = widgets.draw_button(widgets.draw_icon("play", 18, WHITE), (64, 32), (60, 170, 70))
        lines = [lettering("CONTINUE?", 28, INK), lettering("Watch a video", 18, INK), watch]
        blit_centred(canvas, widgets.draw_board((140, 110), CREAM, lines), 90, rng.uniform(110, 190))
    elif name == "notification":
        pygame.draw.rect(canvas, (245, 245, 245), BANNER, border_radius=8)
        canvas.blit(lettering("Bank: your code is 481 516", 16, INK), (12, 24))
    elif name == "lookalike":  # An advert with a smaller picture of the game.
        picture = pygame.transform.scale_by(canvas, 0.8)
        canvas.fill(CREAM)
        canvas.blit(picture, (18, 10))
    elif "advert" in name:
        canvas.blit(gradient(*WHOLE.size, any_colour(rng, 0.5), any_colour(rng, 0.5)))
        pygame.draw.rect(canvas, (120, 80, 40), (70, 90, 40, 160))
        pygame.draw.circle(canvas, any_colour(rng), (90 + 55 * math.sin(2 * age_s), 225), 22)
        blit_centred(canvas, lettering("BUY NOW", 44, any_colour(rng, 0.6), 2), 90, 50)
        blit_centred(
            canvas, widgets.draw_button(widgets.draw_icon("play", 18, (214, 44, 52)), (68, 38), CREAM), 90, 291
        )
    elif name == "loading":
        canvas.fill((50, 60, 70))
        blit_centred(canvas, lettering("Loading", 24), 90, 160)
    else:
        canvas.blit(gradient(*WHOLE.size, (40, 70, 130), (120, 60, 110)))
        for place in range(24 * (name == "launcher")):
            icon = 12 + place % 4 * 42, 24 + place // 4 * 48, 30, 30
            pygame.draw.rect(canvas, any_colour(rng, 0.6), icon, border_radius=7)


class Troublemaker:
    """Interrupts most rounds of a phone, by each kind in turn. Give it to `Phone` as `on_tick`."""

    NAMES = "offer", "advert", "notification", "stubborn advert", "crash", "sleep", "lookalike", None

    def __init__(self, seed=0, names=NAMES):
        self._names = names
        self._rng, self._waiting, self._round, self._next = Random(seed), [], None, None
        self.made = []

    def __call__(self, phone, snapshot):
        if phone.machine.round is not self._round:
            self._waiting = self._waiting or self._rng.sample(self._names, len(self._names))
            self._round, self._next, self._chops = phone.machine.round, self._waiting.pop(), self._rng.randint(5, 20)
        if self._next in ("notification", "crash"):
            is_due = snapshot.score >= self._chops
        elif self._next == "lookalike":  # It comes as play is pressed.
            is_due = not (snapshot.is_title or snapshot.score)
        else:
            is_due = (snapshot.dead_s or 0) > 0.6
        if self._next and is_due and not phone.interruption:
            self.made.append(self._next)
            phone.interrupt(self._next)
            self._next = None
