"""Puts the page, its style, its scripts and a run's digest into one file."""

import base64
import gzip
import json
from importlib.resources import files
from pathlib import Path
from string import Template

from ....basics.files import MAKERS_MARK, write_atomically
from .frames import Json

SCRIPTS = "dom", "pictures", "panels", "plots", "report"


def write_report(path: Path, title: str, digest: Json) -> None:
    folder = files("timbertap.app.replay.report")
    page, style = (folder.joinpath(f"report.{kind}").read_text("utf-8") for kind in ("html", "css"))
    script = "\n".join(folder.joinpath(f"{name}.js").read_text("utf-8") for name in SCRIPTS)
    run = {"title": title} | {key: value for key, value in digest.items() if key != "film"}
    # As Base64, nothing in the data can close its element. The script only ever sets it as text.
    data, film = (
        base64.b64encode(each).decode() for each in (gzip.compress(json.dumps(run).encode(), 4), digest["film"])
    )
    text = Template(page).substitute(mark=MAKERS_MARK, style=style, script=script, data=data, film=film)
    write_atomically(path, text.encode())
