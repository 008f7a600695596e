"""The size of the screen, in the pixels that touches are given in, and whether it is on."""

import re

from ...basics.frame import Point
from .cameras import Size, is_landscape
from .link import Device, LinkError, first_words, run


def display_sides(device: Device) -> list[int]:
    """The short and the long one. `wm size` follows neither rotation nor a tablet's natural way up."""
    answer = run(device, "wm size")
    sizes = re.findall(rb"size: ([1-9]\d{1,4})x([1-9]\d{1,4})", answer)
    if not sizes:
        raise LinkError(f"`wm size` answers {first_words(answer)!r}")
    return sorted(map(int, sizes[-1]))  # An override comes last, and wins.


def display_size(device: Device) -> Size:
    """As the screen is turned now."""
    short, long = display_sides(device)
    return (long, short) if is_landscape(device) else (short, long)


def is_asleep(device: Device) -> bool:
    return bool(re.search(rb"=(Asleep|Dozing|Dreaming)", run(device, "dumpsys power | grep mWakefulness=")))


def pixel_at(shares: Point, size: Size) -> tuple[int, int]:
    return round(shares[0] * size[0]), round(shares[1] * size[1])
