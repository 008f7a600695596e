"""The examples of docs/library.md, as written, on the wheel's files."""

import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

from timbertap import api

EXAMPLES = re.findall(
    r"```python\n(.*?)```", (Path(__file__).parent.parent / "docs/library.md").read_text("utf-8"), re.S
)


@pytest.mark.parametrize("number", range(3))
def test_an_example_runs_from_the_wheel_without_torch(wheel, tmp_path, number):
    with zipfile.ZipFile(wheel) as files:
        files.extractall(tmp_path)
    assert (len(EXAMPLES), (tmp_path / "timbertap/py.typed").exists()) == (3, True)
    script = f"{EXAMPLES[number]}\nimport sys; print('torch' in sys.modules, sys.modules['timbertap.api'].__file__)"
    said = subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONPATH": tmp_path}, text=True)
    assert said.splitlines()[-1] == f"False {tmp_path}/timbertap/api.py"


def test_a_picture_of_the_wrong_kind_is_refused():
    with pytest.raises(api.InputError, match="BGR"):
        api.read(np.zeros((800, 450), np.float32))
