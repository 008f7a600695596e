"""Which rows kill. The real game kills by rows 5 and 6, and others by just one of them."""

from dataclasses import dataclass
from enum import StrEnum

from ..basics.side import State


class DeadlyRows(StrEnum):
    BOTH = "5,6"
    ROW_5 = "5"
    ROW_6 = "6"

    @property
    def heights(self) -> tuple[int, ...]:
        return tuple(sorted(6 - int(row) for row in self.split(",")))

    def for_policy(self, state: State) -> State:
        """The tree as the real game would have it: the lowest row that can kill stands in row 5."""
        if self is DeadlyRows.BOTH:
            return state
        return (*(state[:-1] if self is DeadlyRows.ROW_5 else state[1:]), 0)


@dataclass
class Rules:
    stated: DeadlyRows | None = None
    guess: DeadlyRows = DeadlyRows.ROW_5
    """Most such games have this rule. No picture tells, and each way to try it kills under the other."""
    has_guessed: bool = False
    is_proven: bool = False
    """The player has lived through a guess."""

    def deadly_rows(self, state: State, may_guess: bool) -> DeadlyRows:
        """Both rows are avoided wherever that can be done, so a wrong guess about the real game costs it nothing."""
        return self.stated or (self.guess if may_guess and state[-1] * state[-2] < 0 else DeadlyRows.BOTH)

    def note_fatal_guess(self) -> None:
        if not self.is_proven:
            self.guess = DeadlyRows.ROW_6 if self.guess is DeadlyRows.ROW_5 else DeadlyRows.ROW_5
