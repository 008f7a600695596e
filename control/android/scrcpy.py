"""Frames and taps by the server from the user's own scrcpy. Each has a server of its own, and outlasts the other."""

import os
import re
import secrets
import shutil
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from ...basics.errors import InputError
from ...basics.frame import Pixels, Point
from .cameras import GAME_WIDTH, Size, scaled_to
from .display import pixel_at
from .link import START_S, Device, LinkError, Stream, first_words, read_exactly, run
from .resident import Log, pushed
from .scrcpy_wire import decode, read_packets, touch_message
from .touches import check_permission

VIDEO_GAME_WIDTH = 2 * GAME_WIDTH
"""H.264 halves the resolution of colour, and is cheap to send."""

LARGEST_JAR = 2**24
_PREFIXES = "/usr/local", "/usr", "/opt/homebrew", "/opt/local", "/snap/scrcpy/current/usr/local"
_versions: dict[bytes, str] = {}


def find_jar(given: Path | None) -> Path | None:
    if given:
        if not given.is_file() or given.stat().st_size > LARGEST_JAR:
            raise InputError(f"{given} is not scrcpy's server: give the file named scrcpy-server in scrcpy's folder.")
        return given
    folders = [Path(prefix, "share/scrcpy") for prefix in _PREFIXES]
    if program := shutil.which("scrcpy"):
        beside = Path(program).resolve().parent
        # The last is Scoop's, which puts only a shim on the PATH.
        folders[:0] = beside, beside.parent / "share/scrcpy", beside.parent / "apps/scrcpy/current"
    places = Path(os.environ.get("SCRCPY_SERVER_PATH", "")), *(folder / "scrcpy-server" for folder in folders)
    return next(filter(Path.is_file, places), None)


class _Server:
    def __init__(self, device: Device, jar: Path | None, longest_side: int | None) -> None:
        """With no side, it sends no video."""
        if jar is None:
            raise LinkError("it is not installed (install scrcpy 2.7 or later, or give --scrcpy-server)")
        scid, code = f"{secrets.randbits(31):08x}", jar.read_bytes()
        # `cleanup` would start a second process, which needs the file after we have removed it.
        options = f"scid={scid} audio=false tunnel_forward=true clipboard_autosync=false cleanup=false"
        options += f" max_size={longest_side}" if longest_side else " video=false"
        service = f"localabstract:scrcpy_{scid}"
        with ExitStack() as opened:
            with pushed(device, code, "com.genymobile.scrcpy.Server") as command:
                self._version = _versions[code] = _versions.get(code) or _version_of(
                    run(device, f"{command} 0", silent_s=START_S)
                )
                self._log = Log(opened.enter_context(closing(device.open(f"exec:{command} {self._version} {options}"))))
                self._stream = opened.enter_context(closing(self._open_when_offered(device, service)))
                if longest_side:  # It waits for its control socket too.
                    opened.enter_context(closing(device.open(service)))
                read_exactly(self._stream, 64)  # The device's name.
            self._opened = opened.pop_all()

    def close(self) -> None:
        self._opened.close()

    def _open_when_offered(self, device: Device, service: str) -> Stream:
        deadline_s = time.perf_counter() + START_S
        while not self._log.has_ended and time.perf_counter() < deadline_s:
            with suppress(ConnectionRefusedError), ExitStack() as on_failure:
                stream = on_failure.enter_context(closing(device.open(service)))
                read_exactly(stream, 1)
                on_failure.pop_all()
                return stream
            time.sleep(0.02)
        raise LinkError(f"its server did not start: {self._log.last_words}")


class ScrcpyVideo(_Server):
    is_stream = True

    def __init__(self, device: Device, display_size: Size, jar: Path | None) -> None:
        super().__init__(device, jar, max(scaled_to(VIDEO_GAME_WIDTH, display_size)))
        self._stream.settimeout(None)
        self._pictures = decode(read_packets(self._stream, int(self._version[0])))

    def read(self) -> Pixels:
        return next(self._pictures)


class ScrcpyTouch(_Server):
    def __init__(self, device: Device, size: Size, jar: Path | None) -> None:
        super().__init__(device, jar, None)
        self._size = size

    def touch(self, shares: Point, hold_s: float) -> None:
        check_permission(self._log.text)
        self._stream.sendall(touch_message(True, pixel_at(shares, self._size), self._size))
        time.sleep(hold_s)
        self.release(shares)

    def release(self, shares: Point) -> None:
        self._stream.sendall(touch_message(False, pixel_at(shares, self._size), self._size))


def _version_of(complaint: bytearray) -> str:
    """Started with a wrong version, the server names its own."""
    match = re.search(rb"server version \(([\w.-]{1,20})\)", complaint)
    if match is None:
        raise LinkError(f"its server did not start: {first_words(complaint)}")
    version = match[1].decode()
    if not re.match(r"2\.7|[34]\.", version):
        raise LinkError(f"its server is version {version}, and 2.7 to 4.x is needed (upgrade scrcpy)")
    return version
