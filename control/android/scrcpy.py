"""Frames and taps by the server from the user's own scrcpy."""

import os
import re
import secrets
import shutil
import threading
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from ...basics.errors import InputError
from ...basics.frame import Point
from .cameras import LONGEST_SIDE, Picture
from .display import Display, pixel_at
from .link import TIMEOUT_S, Device, LinkError, Stream, first_words, push, read_exactly, run
from .scrcpy_wire import decode, read_packets, touch_message
from .touches import check_permission, open_when_offered

LARGEST_JAR = 2**24
_PREFIXES = "/usr/local", "/usr", "/opt/homebrew", "/opt/local", "/snap/scrcpy/current/usr/local"
_versions: dict[bytes, str] = {}


def find_jar(given: Path | None) -> Path | None:
    if given:
        if not given.is_file() or given.stat().st_size > LARGEST_JAR:
            raise InputError(f"{given} is not scrcpy's server: give the file named scrcpy-server in scrcpy's folder.")
        return given
    places = [Path(prefix, "share/scrcpy/scrcpy-server") for prefix in _PREFIXES]
    if program := shutil.which("scrcpy"):
        folder = Path(program).resolve().parent
        places[:0] = folder / "scrcpy-server", folder.parent / "share/scrcpy/scrcpy-server"
    places.insert(0, Path(os.environ.get("SCRCPY_SERVER_PATH", "")))
    return next(filter(Path.is_file, places), None)


class Scrcpy:
    is_stream = shows_turns = True

    def __init__(self, device: Device, display: Display, jar: Path | None, video: bool) -> None:
        if jar is None:
            raise LinkError("it is not installed (install scrcpy 3.3 or 4.x, or give --scrcpy-server)")
        self._device, self._display = device, display
        self._video_size: tuple[int, int] | None = None
        self._log = ""
        scid = f"{secrets.randbits(31):08x}"
        path = f"/data/local/tmp/timbertap-{scid}.jar"
        with ExitStack() as self._opened:
            try:
                self._start(jar.read_bytes(), path, scid, video)
            finally:
                run(device, "rm -f /data/local/tmp/timbertap-*.jar")  # Also one that a dropped link left.
            self._opened = self._opened.pop_all()

    def read(self, patient: bool) -> Picture:
        self._video.settimeout(None if patient else TIMEOUT_S)
        picture = next(self._pictures, None)
        if picture is None:
            raise LinkError("scrcpy's video ended")
        self._video_size = picture.size
        return picture

    def touch(self, shares: Point, hold_s: float) -> None:
        check_permission(self._log)
        self._send_touch(True, shares)
        time.sleep(hold_s)
        self.release(shares)

    def release(self, shares: Point) -> None:
        self._send_touch(False, shares)

    def close(self) -> None:
        self._opened.close()

    def _send_touch(self, down: bool, shares: Point) -> None:
        size = self._video_size or self._display.size
        self._control.sendall(touch_message(down, pixel_at(shares, size), size))

    def _start(self, jar: bytes, path: str, scid: str, video: bool) -> None:
        device, keep = self._device, self._opened.enter_context
        command = f"export CLASSPATH={path}; exec app_process / com.genymobile.scrcpy.Server"
        push(device, jar, path)
        version = _versions[jar] = _versions.get(jar) or _version_of(run(device, f"{command} 0"))
        options = f"scid={scid} audio=false tunnel_forward=true clipboard_autosync=false"
        options += f" max_size={LONGEST_SIDE}" if video else " video=false"
        program = keep(closing(device.open(f"exec:{command} {version} {options}")))
        drain = threading.Thread(target=self._drain, args=(program,), name="scrcpy-log", daemon=True)
        drain.start()
        service = f"localabstract:scrcpy_{scid}"
        try:
            first = open_when_offered(
                device, service, lambda stream: read_exactly(stream, 1), lambda: not drain.is_alive()
            )
        except LinkError as error:
            raise LinkError(f"its server did not start: {first_words(self._log[-200:].encode())}") from error
        self._video = keep(closing(first))
        self._control = keep(closing(device.open(service))) if video else first
        read_exactly(first, 64)  # The device's name, which comes only once every socket is open.
        self._pictures = decode(read_packets(first, int(version[0])))

    def _drain(self, program: Stream) -> None:
        with suppress(OSError):
            program.settimeout(None)
            while part := program.recv(4096):
                self._log = self._log[-4096:] + part.decode(errors="replace")


def _version_of(complaint: bytearray) -> str:
    """Started with a wrong version, the server names its own."""
    match = re.search(rb"server version \(([\w.-]{1,20})\)", complaint)
    if match is None:
        raise LinkError(f"its server did not start: {first_words(complaint)}")
    version = match[1].decode()
    if not re.match(r"3\.3|4\.", version):
        raise LinkError(f"its server is version {version}, and 3.3 or 4.x is needed (upgrade scrcpy)")
    return version
