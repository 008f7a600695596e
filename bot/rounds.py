"""The bot's own account of a round."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from ..basics.ending import Ending


class RoundResult(NamedTuple):
    score: int
    end: Ending
    chops_per_s: float


@dataclass
class RoundTally:
    """Kept up while the round runs."""

    score: int = 0
    """The game's own, where its counter is read."""
    first_score: int = 0
    """After the first chop that the bot saw, as it may join a round that is under way."""
    lost_taps: int = 0
    first_chop_s: float = 0.0
    last_chop_s: float = 0.0
    end: Ending = Ending.STOPPED
    votes: Counter[Ending] = field(default_factory=Counter)

    @property
    def chops_per_s(self) -> float:
        return (self.score - self.first_score) / (self.last_chop_s - self.first_chop_s or float("inf"))

    @property
    def result(self) -> RoundResult:
        return RoundResult(self.score, self.end, self.chops_per_s)

    def note_score(self, score: int, now_s: float) -> None:
        if score > self.score:
            if not self.first_score:
                self.first_score, self.first_chop_s = score, now_s
            self.last_chop_s = now_s
        self.score = score
