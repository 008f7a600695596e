"""Runs the installed `timbertap`, as a user does."""

import contextlib
import io
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from unittest import mock

PROGRAM = Path(sys.executable).with_name("timbertap.exe" if os.name == "nt" else "timbertap")


def wait_for(condition, seconds=40):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.03)
    return result


class Output:
    code, out, err = None, "", ""

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]

    def succeeded(self):
        assert self.code == 0, self.err
        assert "Traceback" not in self.err
        return self

    def refused(self, *words, code=2):
        """With one clear line that has these words."""
        assert (self.code, "Traceback" in self.err) == (code, False), self.err
        (line,) = [line for line in self.err.splitlines() if line.startswith("timbertap: ")]
        assert all(str(word) in line for word in words), line


class Running(Output):
    def __init__(self, command, folder):
        self._out, self._err = (Path(tempfile.mkdtemp(dir=folder), name) for name in ("out", "err"))
        with self._out.open("w") as out, self._err.open("w") as err:
            self.process = subprocess.Popen(command, stdout=out, stderr=err, cwd=folder, start_new_session=True)

    out = property(lambda self: self._out.read_text("utf-8"))
    err = property(lambda self: self._err.read_text("utf-8"))
    code = property(lambda self: self.process.poll())

    def says(self, words):
        with suppress(AssertionError):  # The next one shows what it said instead.
            wait_for(lambda: words in self.err or self.code is not None)
        assert words in self.err, self.err

    def wait(self, seconds=120):
        self.process.wait(seconds)
        return self

    def signal(self, number=signal.SIGINT):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, number)
        return self.wait()

    def kill(self):
        if os.name != "nt":
            return self.signal(signal.SIGKILL)
        self.process.kill()  # pip's launcher takes its Python with it.
        return self.wait()


class Command:
    def __init__(self, prefix=()):
        self._prefix, self._started, self._folder = prefix, [], tempfile.TemporaryDirectory(ignore_cleanup_errors=True)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for running in self._started:
            running.kill()
        self._folder.cleanup()

    def __call__(self, *arguments):
        return self.start(*arguments).wait()

    def start(self, *arguments):
        self._started.append(Running([*self._prefix, PROGRAM, *map(str, arguments)], self._folder.name))
        return self._started[-1]


def in_process(*arguments):
    """For commands whose imports take longer than their work."""
    from timbertap.app.cli import main

    output, out, err = Output(), io.StringIO(), io.StringIO()
    with (
        mock.patch("sys.argv", ["timbertap", *map(str, arguments)]),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as leaving:
            output.code = leaving.code
    output.out, output.err = out.getvalue(), err.getvalue()
    return output
