"""What a training run was asked to do: the key to its checkpoint, and the history in its weights."""

import hashlib
import json
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

import safetensors

from ...basics.errors import InputError

HISTORY_KEY, JOB_KEY = "training", "job"
BATCH = 32


def fingerprint(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _checked_out_commit() -> str | None:
    """None for an installed copy, which is no checkout."""
    root = Path(__file__).parents[2]
    if not (root / ".git").exists():
        return None
    command = "git", "-C", root, "describe", "--always", "--dirty", "--exclude=*"
    try:
        return subprocess.run(command, capture_output=True, text=True).stdout.strip() or None
    except FileNotFoundError:
        return None


@dataclass(frozen=True)
class Job:
    steps: int
    seed: int
    model: str | None = None
    labels: str | None = None
    """The fingerprint of a dataset's labels. Without one, it trains on drawings alone."""
    start: Path | None = None
    """The weights that it starts from."""
    pace: float = 1.0
    """The learning rate, as a share of the usual one."""
    batch: int = BATCH
    subcommand: str = "detector"
    commit: str | None = field(default_factory=_checked_out_commit)

    @property
    def fine_tunes(self) -> bool:
        return bool(self.labels and self.start)

    @property
    def mark(self) -> dict[str, str]:
        """A checkpoint's metadata."""
        return {JOB_KEY: json.dumps(self._description())}

    def check_made(self, checkpoint: Path) -> None:
        if (theirs := _metadata(checkpoint).get(JOB_KEY)) != self.mark[JOB_KEY]:
            command = f" (`{json.loads(theirs)['command']}`)" if theirs else ""
            raise InputError(
                f"{checkpoint} is from a run with other options, labels or starting weights{command}:"
                " give --out another folder, or delete it to start afresh."
            )

    def history(self) -> dict[str, str]:
        """The finished weights' metadata: every run that made them, oldest first."""
        earlier = json.loads(_metadata(self.start).get(HISTORY_KEY, "[]")) if self.start else []
        return {HISTORY_KEY: json.dumps([*earlier, self._description() | {"commit": self.commit}])}

    def _description(self) -> dict[str, object]:
        """Files go by their fingerprints, since weights are shared and paths are private."""
        words = ["timbertap train", self.subcommand, self.labels and "DATASET", self.model and f"--model {self.model}"]
        words += [self.start and "--start START", f"--learning-rate {self.pace}" if self.pace != 1 else None]
        words += [f"--batch {self.batch}" if self.batch != BATCH else None]
        words += [f"--steps {self.steps} --seed {self.seed} --out DIR"]
        start = self.start and fingerprint(self.start.read_bytes())
        return {"command": " ".join(filter(None, words)), "seed": self.seed, "dataset": self.labels, "start": start}


def _metadata(path: Path) -> dict[str, str]:
    try:
        with safetensors.safe_open(path, "numpy") as file:
            return file.metadata() or {}
    except safetensors.SafetensorError as error:
        raise InputError(f"{path} is damaged: delete it to start afresh.") from error
