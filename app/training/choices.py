"""The names that `train policy` takes. Light, so that `--help` imports no torch."""

from enum import StrEnum


class GameName(StrEnum):
    TIMBERMAN = "timberman"
    HUNGRYCAT = "hungrycat"


class Algo(StrEnum):
    A2C = "a2c"
    T_A2C = "t-a2c"
    A3C = "a3c"


class Preset(StrEnum):
    DEFAULT = "default"
    PAPER = "paper"
    ORIGINAL = "original"
