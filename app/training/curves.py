"""A run's losses, returns and scores: as TensorBoard scalars while it goes, and as a picture at its end."""

import io
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter
from tensorboard.summary import Writer

from ...basics.files import write_atomically
from ...policy.a2c import Learner, Report

POINTS = 100
NAMES = ("actor loss", "critic loss", "return", "score")


class Averages:
    """The mean of each quantity over each hundredth of a run."""

    def __init__(self, learner: Learner) -> None:
        self._learner = learner
        self._stride = learner.settings.length / POINTS
        self._due = learner.done + self._stride
        self._values: dict[str, list[float]] = defaultdict(list)
        self.points: dict[str, dict[int, float]] = {name: {} for name in NAMES}

    def note(self, report: Report) -> dict[str, float]:
        """Returns the new points, if this report completes any."""
        self._values["actor loss"].append(report.actor_loss)
        self._values["critic loss"].append(report.critic_loss)
        for episode in report.episodes:
            self._values["return"].append(episode.total_reward)
            self._values["score"].append(episode.score)
        if self._learner.done < self._due:
            return {}
        means = {name: fmean(values) for name, values in self._values.items()}
        for name, mean in means.items():
            self.points[name][self._learner.done] = mean
        self._due += self._stride
        self._values.clear()
        return means


class Curves:
    def __init__(self, out: Path, learner: Learner) -> None:
        self._out, self._learner, self._averages = out, learner, Averages(learner)
        self._board = Writer(str(out / "tensorboard"))
        self.status = ""

    def note(self, report: Report) -> bool:
        means = self._averages.note(report)
        for name, mean in means.items():
            self._board.add_scalar(name, mean, self._learner.steps)
        if "score" in means:
            self.status = f"score {means['score']:.1f}"
        return bool(means)

    def close(self) -> None:
        self._board.close()
        if not self._averages.points["actor loss"]:
            return
        figure = Figure((10, 6))
        figure.subplots_adjust(0.07, 0.09, 0.98, 0.94, 0.18, 0.35)
        for axes, (name, points) in zip(figure.subplots(2, 2).flat, self._averages.points.items(), strict=True):
            axes.plot(list(points), list(points.values()), color="#2a7f3f")
            axes.set(title=name.capitalize(), xlabel="Episodes" if self._learner.settings.in_episodes else "Steps")
            axes.xaxis.set_major_formatter(EngFormatter(sep=""))
            axes.grid(alpha=0.3)
        picture = io.BytesIO()
        figure.savefig(picture, format="png")
        write_atomically(self._out / "curves.png", picture.getvalue())
