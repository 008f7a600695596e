"""All that decides the bot's taps, apart from its sights and its policy. A recording keeps it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from .memory import Memory, memories_of
from .pace import Mode, Pace
from .pacer import FIRST_DELAY_S
from .rules import DeadlyRows


@dataclass(frozen=True)
class Setup:
    pace: Pace = Pace.AUTO
    mode: Mode = Mode.PLAY
    deadly_rows: DeadlyRows | None = None
    """As the user states them."""
    memories: Sequence[Memory] = ()
    first_delay_s: float = FIRST_DELAY_S

    def as_record(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "mode"}

    @classmethod
    def of_record(cls, record: dict[str, Any]) -> Setup:
        deadly_rows = DeadlyRows(stated) if (stated := record.get("deadly_rows")) else None
        memories, first_delay_s = memories_of(record.get("memories", ())), record.get("first_delay_s", FIRST_DELAY_S)
        return cls(Pace(record["pace"]), Mode.PLAY, deadly_rows, memories, first_delay_s)
