"""What a report holds, read without a browser."""

import base64
import gzip
import json
import re

from command import in_process


def reported(page, *arguments):
    """Replays into `page`. Returns the page's run and the command's words, having checked that they agree."""
    said = in_process("replay", *arguments, "--report", page).succeeded().out
    run = json.loads(gzip.decompress(base64.b64decode(re.search(r'id="data".*?>(.*?)<', page.read_text("utf-8"))[1])))
    assert said.startswith(f"{run['frameCount']} frames:")
    assert re.findall("^Round .*", said, re.M) == [f"{each['headline']} {each['why']}" for each in run["rounds"]]
    assert all(words in said for words in (run["verdict"], *run["notes"]))
    ends = [frame for each in run["rounds"] for frame in (each["first_frame"], each["end_frame"])]
    assert ends == sorted(ends)
    assert all(end < first for end, first in zip(ends[1::2], ends[2::2], strict=False))
    run["frames"] = {frame["number"]: frame for frame in run["frames"]}
    run["ends"] = [run["frames"][each["end_frame"]] for each in run["rounds"]]
    return run, said
