"""Puts the page, its style, its script and a run's digest into one file."""

import json
from importlib.resources import files
from pathlib import Path
from string import Template

from ....basics.files import write_atomically
from .digest import Json


def write_report(path: Path, title: str, digest: Json) -> None:
    page, style, script = (
        files("timbertap.app.replay.report").joinpath(f"report.{kind}").read_text("utf-8")
        for kind in ("html", "css", "js")
    )
    # With no "<" in it, nothing in the data can close its element. The script only ever sets it as text.
    data = json.dumps({"title": title, **digest}, separators=(",", ":")).replace("<", "\\u003c")
    write_atomically(path, Template(page).substitute(style=style, script=script, data=data).encode())
