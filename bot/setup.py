"""All that decides the bot's taps, apart from its sights and its policy. A recording keeps it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..basics.frame import Point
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
    may_be_video: bool = False
    """Each game is put on trial before it is played."""
    stop_at: int | None = None
    restart: str | Point | None = None
    """The key or point that starts a round, where the user names one."""
    tap_points: tuple[Point, Point] | None = None
    """Left and right, where the user names them."""

    def as_record(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "mode"}

    @classmethod
    def of_record(cls, record: dict[str, Any]) -> Setup:
        restart, points = record.get("restart"), record.get("tap_points")
        return cls(
            pace=Pace(record["pace"]),
            deadly_rows=DeadlyRows(stated) if (stated := record.get("deadly_rows")) else None,
            memories=memories_of(record.get("memories", ())),
            first_delay_s=record.get("first_delay_s", FIRST_DELAY_S),
            may_be_video=record.get("may_be_video", False),
            stop_at=record.get("stop_at"),
            restart=_point(restart) if isinstance(restart, list) else restart,
            tap_points=(_point(points[0]), _point(points[1])) if points else None,
        )


def _point(pair: Sequence[float]) -> Point:
    x, y = pair
    return x, y
