"""Five rounds by mouse and five by keys against `timbertap game`. Run it with a Windows Python, or under Wine.

python benchmarks/windows.py [DRAIN]
"""

import sys
import time

from common import heading, row

# isort: split
from command import Command

heading("By", "Scores", "Chops a second", "Ended by")
for name, options in (("mouse", ()), ("keys", ("--keys", "left,right"))):
    with Command() as timbertap:
        game = timbertap.start("game", "--size", "450x800", "--json", "--drain", *sys.argv[1:2] or [1])
        time.sleep(3)
        bot = timbertap.start("play", "--screen", "--games", 5, "--json", *options).wait(1500).succeeded()
        rates = [each["chops_per_s"] for each in bot.lines[-1]["games"]]
        row(name, [each["score"] for each in game.lines], rates, [each["end"] for each in game.lines])
