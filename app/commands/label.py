"""`timbertap label`."""

import itertools
import webbrowser
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Annotated, Literal

import typer

from ... import weights
from ...basics.errors import InputError
from ..terminal import messages, print_json, progress_bar, results
from . import options

label = typer.Typer(help="Label frames, to retrain the detector on them.", no_args_is_help=True)

DatasetFolder = Annotated[Path, typer.Argument(metavar="DATASET")]
Into = Annotated[Path, typer.Option(metavar="DATASET", help="A dataset's folder. A new one is made.")]


@label.command()
def add(
    into: Into,
    paths: options.InputPaths = [],  # noqa: B006
    screen: Annotated[bool, typer.Option("--screen", help="Capture a window or region while you play.")] = False,
    region: options.Region = None,
    window: options.WindowTitle = None,
    adb: Annotated[bool, typer.Option("--adb", help="Capture an Android device while you play.")] = False,
    device: options.Device = None,
    seconds: Annotated[float, typer.Option(min=0.1, metavar="S", help="How long to capture.")] = 30,
    detector: options.DetectorFile = None,
) -> None:
    """Take in recordings, videos or pictures, or capture a game while you play it.

    Near-duplicates are dropped, and the first boxes are drawn.

    Example: timbertap label add --screen --window Lumberjack --into my-frames
    """
    from ...datasets.labels.store import Dataset
    from ...perception.detector import Detector
    from ..labeling.adding import Adder, shots_in
    from ..labeling.capturing import capturing
    from ..play.place import Place

    is_live = screen or region or window or adb or device
    if bool(paths) == bool(is_live):
        raise InputError("Say where the frames come from: either files and folders, or --screen or --adb.")
    model, stored = Detector(detector or weights.DETECTOR), [shots_in(path, messages.print) for path in paths]
    place = Place(screen, region, window, adb=adb or bool(device), device=device)
    with capturing(place, seconds, messages.print) if is_live else nullcontext(itertools.chain(*stored)) as shots:
        adder = Adder(Dataset(into, create=True), model)
        # Ctrl-C is a way to end a capture.
        with progress_bar("Frames", None) as progress, suppress(*[KeyboardInterrupt] if is_live else []):
            for number, _ in enumerate(adder.take(shots), 1):
                progress(number, f"{len(adder.added)} added")
    with progress_bar("Proposing boxes", len(adder.added)) as progress:
        for number, _ in enumerate(adder.propose(), 1):
            progress(number, "")
    left_out = "".join(f", {count} {why}" for why, count in adder.left_out.items())
    results.print(f"{len(adder.added)} frames added{left_out}. Review them by: {_serving(into)}")


@label.command()
def serve(
    dataset: DatasetFolder,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, metavar="N", help="Default: the same for a dataset each time.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page.")] = True,
    detector: options.DetectorFile = None,
) -> None:
    """Correct and accept boxes in a browser.

    Example: timbertap label serve my-frames
    """
    from ...datasets.labels.store import Dataset
    from ..labeling.server import LOOPBACK, open_server

    with open_server(Dataset(dataset), detector or weights.DETECTOR, port) as server:
        address = f"http://{LOOPBACK}:{server.socket.getsockname()[1]}/"
        messages.print(f"Labeling at {address} until Ctrl-C. Every edit is saved at once.")
        if browser and messages.is_terminal:
            webbrowser.open(address)
        with suppress(KeyboardInterrupt):
            server.serve_forever()


@label.command()
def check(dataset: DatasetFolder, as_json: options.Json = False, detector: options.DetectorFile = None) -> None:
    """List likely mistakes.

    It goes by the game's rules, by geometry, by the frames before and after, and by what the detector sees.

    Example: timbertap label check my-frames
    """
    from ...datasets.labels.checker import Checker
    from ...datasets.labels.store import Dataset

    store = Dataset(dataset)
    labels, problems = store.labels(), []
    with progress_bar("Checking", len(labels)) as progress:
        for number, (each, found) in enumerate(Checker(store, detector or weights.DETECTOR).check(labels), 1):
            frame = {"frame": number, "id": each.id, "name": each.origin.name, "path": str(each.origin)}
            problems += [frame | {"problem": text} for text in dict.fromkeys(problem.text for problem in found)]
            progress(number, "")
    boxes, reviewed = sum(len(each.boxes) for each in labels), sum(each.reviewed for each in labels)
    if as_json:
        print_json({"images": len(labels), "boxes": boxes, "reviewed": reviewed, "problems": problems})
        return
    lines = ["Frame {frame} ({path}): {problem}".format(**problem) for problem in problems]
    hint = " On the page of `timbertap label serve`, P steps through them." if problems else ""
    results.out("\n".join([*lines, f"{len(labels)} frames, {boxes} boxes, {len(problems)} likely mistakes.{hint}"]))


@label.command("import")
def import_(
    source: Annotated[Path, typer.Argument(metavar="SOURCE", help="A folder or a zip.")],
    into: Into,
    rules: Annotated[
        list[str] | None,
        typer.Option("--class", metavar="THEIRS=OURS", help="THEIRS is a name, an id or *. OURS may be skip."),
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Let the export's boxes replace those that the dataset has.")
    ] = False,
) -> None:
    """Take in pictures with YOLO, COCO, Pascal VOC or CVAT labels.

    Example: timbertap label import export --into my-frames --class obstacle=branch --class "*=skip"
    """
    from ...datasets.labels.classes import Classes
    from ...datasets.labels.importing import Importer
    from ...datasets.labels.layouts import opened_export
    from ...datasets.labels.store import Dataset
    from ...perception.detector import Detector

    with opened_export(source) as export:
        importer = Importer(export, Classes(export, rules or []), Detector(weights.DETECTOR))
        with progress_bar("Importing", len(export.sheets)) as progress:
            for number, _ in enumerate(importer.run(Dataset(into, create=True), replace, messages.print), 1):
                progress(number, "")
    results.print(f"Imported {importer.pictures} pictures and {importer.boxes} boxes into {into}.")
    if importer.replaced:
        results.print(f"{importer.replaced} of them replaced older boxes.")
    for warning, count in (+importer.warnings).items():
        results.print(f"{count} of them are unreviewed, since {warning}.")
    if +importer.warnings:
        results.print(f"Nothing unreviewed is trained on. Look at them by: {_serving(into)}")
    for what, count in (+export.skipped).items():
        results.print(f"Skipped {count} {what}.")


@label.command()
def export(
    dataset: DatasetFolder,
    form: Annotated[Literal["yolo", "coco", "voc"], typer.Option("--format", help="voc is Pascal VOC.")],
    out: options.Out,
) -> None:
    """Write the reviewed frames for another tool.

    Example: timbertap label export my-frames --format yolo --out my-export
    """
    from ...datasets.labels.exporting import export_labels
    from ...datasets.labels.store import Dataset

    store = Dataset(dataset)
    labels, unreviewed = store.reviewed()
    with progress_bar("Exporting", len(labels)) as progress:
        export_labels(store, labels, form, out, lambda count: progress(count, ""))
    results.print(f"Wrote {len(labels)} pictures and {sum(len(each.boxes) for each in labels)} boxes to {out}.")
    if unreviewed:
        results.print(f"Skipped {unreviewed} unreviewed frames.")


def _serving(dataset: Path) -> str:
    return f'timbertap label serve "{dataset}"' if " " in str(dataset) else f"timbertap label serve {dataset}"
