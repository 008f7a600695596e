"""The size of the screen, in the pixels that touches are given in."""

import re

from ...basics.frame import Point
from .link import Device, LinkError, first_words, run


class Display:
    def __init__(self, device: Device) -> None:
        self._device = device
        self.landscape = False
        """Has to come from a picture: `wm size` follows neither rotation nor a tablet's natural way up."""
        self.measure()

    @property
    def size(self) -> tuple[int, int]:
        short, long = self._sides
        return (long, short) if self.landscape else (short, long)

    def measure(self) -> None:
        answer = run(self._device, "wm size")
        sizes = re.findall(rb"size: ([1-9]\d{1,4})x([1-9]\d{1,4})", answer)
        if not sizes:
            raise LinkError(f"`wm size` answers {first_words(answer)!r}")
        self._sides = sorted(map(int, sizes[-1]))  # An override comes last, and wins.


def pixel_at(shares: Point, size: tuple[int, int]) -> tuple[int, int]:
    return round(shares[0] * size[0]), round(shares[1] * size[1])
