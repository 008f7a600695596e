"""The `timbertap` command. Whatever goes wrong leaves as one line."""

import io
import os
import signal
import sys

import typer

from ..basics.errors import Stopped, TimbertapError
from .commands import cat, demo, doctor, game, label, play, replay, train_detector, train_policy
from .terminal import messages

_EXTRAS = {
    "train": "torch torchvision ultralytics onnx gymnasium tensorboard matplotlib supervision flask werkzeug yaml"
    " defusedxml charset_normalizer threadpoolctl",
    "cluster": "ray",
}

app = typer.Typer(
    help="A bot that plays Timberman from its pixels. Start with: timbertap demo",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
train = typer.Typer(help="Train the detector or a policy.", no_args_is_help=True)
for command in (demo.demo, play.play, replay.replay, doctor.doctor, game.game, cat.cat):
    app.command()(command)
train.command()(train_detector.detector)
train.command()(train_detector.reader)
train.command()(train_policy.policy)
app.add_typer(label.label, name="label")
app.add_typer(train, name="train")


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(
            stream, io.TextIOWrapper
        ):  # Windows would write to a file in a code page that lacks most letters.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        # On Windows, typer would take every argument for a pattern, and `a[1].png` for `a1.png`.
        app(list(map(os.path.expanduser, sys.argv[1:])) if os.name == "nt" else None)
    except TimbertapError as error:
        _leave(str(error), error.exit_code)
    except Stopped:
        sys.exit(0)
    except ModuleNotFoundError as error:
        extra = next(
            (name for name, modules in _EXTRAS.items() if str(error.name).split(".")[0] in modules.split()), None
        )
        if extra is None:
            raise
        _leave(f'This needs the {extra} extra: in the timbertap folder, run: pip install ".[{extra}]"', 2)
    except OSError as error:
        where = f" {os.fsdecode(error.filename)}" if isinstance(error.filename, str | bytes) else " a file"
        _leave(f"Cannot use{where} ({error.strerror or error}): check the path, its permissions and the free space.", 1)


def _leave(message: str, exit_code: int) -> None:
    messages.print(f"timbertap: {message}")
    sys.exit(exit_code)
