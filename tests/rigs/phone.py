"""A stand-in Android device: the built-in game behind `screencap`, `input`, scrcpy's server and the rest."""

import os
import select
import signal
import socket
import struct
import subprocess
import tempfile
import threading
import time
from contextlib import ExitStack, closing, contextmanager, nullcontext, suppress
from fractions import Fraction
from pathlib import Path

import av
import cv2
import interruptions
import numpy as np
import pygame
from needs import program

from timbertap.games.art.paint import pixels_of
from timbertap.games.timberman.machine import TICK_S, Machine
from timbertap.games.timberman.renderer import Renderer
from timbertap.games.timberman.window import Window

PROGRAMS = "screencap", "screenrecord", "input", "wm", "getprop", "app_process", "dumpsys", "am"
REFUSAL = b"java.lang.SecurityException: Injecting input events requires the INJECT_EVENTS permission\n"

_STOCK = {"sdk": 28, "input_s": 0.5, "capture_s": 0.1, "java_s": 0.5, "link_bytes_per_s": 20e6}
PROFILES = {
    "ideal": {},
    # BlueStacks 5 or LDPlayer 9, at the costs that their users report.
    "stock": _STOCK,
    "stock, locking up": _STOCK | {"stream_frames": 300},
    "stock, full-size stream": _STOCK | {"ignores_size": True},
    "stock, landscape": _STOCK | {"physical": (1600, 900), "size": (1600, 900)},
    "android 7": _STOCK | {"sdk": 25, "wm_s": 0.5, "missing": ("gzip",)},
    "slow link": _STOCK | {"link_bytes_per_s": 1e6},
}


class Phone:
    """Faults are attributes, which a test may change at any time."""

    physical = size = (900, 1600)
    """`size` is the screen as it is now, turned and overridden."""
    sdk, scrcpy_version = 33, "4.1"
    missing = black = ()
    """Names of programs."""
    capture_s = input_s = java_s = wm_s = 0.0
    link_bytes_per_s = None
    stream_frames = float("inf")
    """After this many, `screenrecord` locks up."""
    ignores_size = keeps_alive = False
    displays = 1
    warning = b""
    screenshots = empty_screenshots = hung_screenshots = black_screenshots = 0
    frozen = deaf = refusing = loses_releases = False
    interruption = None
    """A name from `interruptions.KINDS`."""
    starts_into = "loading"
    on_tick = staticmethod(lambda phone, snapshot: None)

    def __init__(self, world, profile="ideal", seed=0, timed=True, title=False, **faults):
        vars(self).update(PROFILES[profile] | faults)
        folder = world.folder
        world.limit_link(self.link_bytes_per_s)
        world.remove_gzip("gzip" in self.missing)
        self.machine, self._renderer = Machine(seed, float(timed), title=title), Renderer()
        self.touches, self.strays, self.keys, self.running, self.commands = [], [], [], [], []
        self.pressed, self._interrupted_s, self._reopens = False, time.perf_counter(), False
        self._art, self._ticked, self._closed = None, threading.Condition(), False
        self._listener = socket.socket(socket.AF_UNIX)
        Path(folder, "phone.socket").unlink(missing_ok=True)
        self._listener.bind(f"{folder}/phone.socket")
        self._listener.listen()
        self._threads = [threading.Thread(target=work, daemon=True) for work in (self._play, self._serve)]
        for thread in self._threads:
            thread.start()

    def close(self):
        self._closed = True
        self._listener.shutdown(socket.SHUT_RDWR)
        for thread in self._threads:
            thread.join()
        self._listener.close()

    @property
    def score(self):
        return sum(each.score for each in {*self.machine.finished, self.machine.round})

    def picture(self, size, name=""):
        """BGRA. The game stands in the middle of the screen, and the screen in the middle of `size`."""
        with self._ticked:
            self._ticked.wait_for(lambda: self._art is not None)
        canvas = np.zeros((size[1], size[0], 4), np.uint8)
        width, height = _fitted((9, 16), _fitted(self.size, size))
        left, top = (size[0] - width) // 2, (size[1] - height) // 2
        if name not in self.black and not (self.interruption == "sleep" and name == "screencap"):
            canvas[top : top + height, left : left + width] = cv2.resize(self._art, (width, height), interpolation=0)
        return canvas

    def interrupt(self, name):
        self.interruption, self._interrupted_s = name, time.perf_counter()

    @contextmanager
    def turning(self):
        """Android stills the screen while it turns, and takes no touches."""
        self.frozen = True
        time.sleep(0.5)
        yield
        self.frozen = False

    def _play(self):
        due, snapshot = time.perf_counter(), self.machine.tick()
        while not self._closed:
            if self._reopens:
                self._reopens = False
                self.machine.reopen()
            name, age_s = self.interruption, time.perf_counter() - self._interrupted_s
            kind = interruptions.KINDS.get(name)
            if not (kind and kind.area == interruptions.WHOLE):
                self.on_tick(self, snapshot := self.machine.tick())
            if kind and age_s > kind.seconds:
                self.interrupt(kind.then)
            if self.interruption != name:
                continue
            canvas, is_still = self._renderer.draw(snapshot), self.frozen or name in interruptions.SWALLOWING
            if name and not is_still:
                interruptions.draw(name, canvas, age_s, self._interrupted_s)
            with self._ticked:
                self._art = self._art if is_still and self._art is not None else pixels_of(canvas)
                self._ticked.notify_all()
            due = max(due + TICK_S, time.perf_counter())
            time.sleep(max(0, due - time.perf_counter()))

    def _press(self, down, x, y):
        self.pressed = down or self.loses_releases
        if down:
            self._touch(x, y)

    def _touch(self, x, y):
        width, height = _fitted((9, 16), self.size)
        shares = (x - (self.size[0] - width) / 2) / width, (y - (self.size[1] - height) / 2) / height
        self.touches.append(shares)
        name, point = self.interruption, (shares[0] * 180, shares[1] * 320)
        if name in interruptions.SWALLOWING:
            return
        if (name and interruptions.KINDS[name].area.collidepoint(point)) or not all(0 < share < 1 for share in shares):
            self.strays.append((name, shares))
        elif not self.deaf:
            self.machine.tap(*shares)

    def _serve(self):
        with suppress(OSError):
            while True:
                threading.Thread(target=self._run_program, args=(self._listener.accept()[0],), daemon=True).start()

    def _run_program(self, process):
        words, descriptors, *_ = socket.recv_fds(process, 4096, 2)
        name, *arguments = words.decode().split("\0")
        self.running.append(name)
        self.commands.append([name, *arguments])
        with process, suppress(OSError), ExitStack() as stack:
            out = stack.enter_context(open(descriptors[0], "wb"))  # noqa: PTH123
            # scrcpy's listening socket, or MaaTouch's standard input.
            extra = [stack.enter_context(open(number, "rb", buffering=0)) for number in descriptors[1:]]  # noqa: PTH123

            def say(data):
                out.write(data)
                out.flush()

            if name in self.missing:
                say(f"/system/bin/sh: {name}: inaccessible or not found\n".encode())
            else:
                getattr(self, f"_{name}")(arguments, say, process, *extra)
        self.running.remove(name)

    def _ticks(self, process):
        """Until the program is killed. A still screen gives none."""
        shown = None
        while not (self._closed or select.select([process], [], [], 0)[0]):
            with self._ticked:
                self._ticked.wait(0.1)
            if self._art is not shown:
                shown = self._art
                yield

    def _getprop(self, arguments, say, _):
        known = {"ro.build.version.sdk": self.sdk, "nemud.app_keep_alive": "true" * self.keeps_alive}
        say(f"{known.get(arguments[0], 'stand-in')}\n".encode())

    @property
    def _front(self):
        return interruptions.KINDS.get(self.interruption, interruptions.Kind()).front.encode()

    def _dumpsys(self, arguments, say, _):
        is_asleep = self.interruption == "sleep"
        if arguments[0] == "power":
            say(b"  mWakefulness=%s\n" % (b"Asleep" if is_asleep else b"Awake"))
        elif arguments[0] == "activity":
            say(b"" if is_asleep else b"    mResumedActivity: ActivityRecord{8f3c2d1 u0 %s t41}\n" % self._front)
        elif arguments[0] == "window":
            say(b"  mCurrentFocus=%s\n" % (b"null" if is_asleep else b"Window{51e2b0a u0 %s}" % self._front))
        else:
            say(b"".join(b"  Display %d:\n    mDisplayId=%d\n" % (number, number) for number in range(self.displays)))

    def _am(self, arguments, say, _):
        time.sleep(self.java_s)
        if arguments[-1] not in (interruptions.GAME, interruptions.GAME.partition("/")[0]):
            self.strays.append(("am", arguments))
        elif arguments[0] == "force-stop":
            self._reopens = True
            self.interrupt("launcher")
        else:
            self.interrupt(self.starts_into)

    def _wm(self, arguments, say, _):
        time.sleep(self.wm_s)
        if arguments != ["size"]:
            return
        say(b"Physical size: %dx%d\n" % self.physical)
        if sorted(self.size) != sorted(self.physical):
            say(b"Override size: %dx%d\n" % tuple(sorted(self.size)))

    def _screencap(self, arguments, say, process):
        if self.hung_screenshots:
            self.hung_screenshots -= 1
            process.recv(1)
        elif self.empty_screenshots:
            self.empty_screenshots -= 1
        else:
            size, self.screenshots = self.size, self.screenshots + 1
            pixels = cv2.cvtColor(self.picture(size, "screencap"), cv2.COLOR_BGRA2RGBA)
            if self.black_screenshots:
                self.black_screenshots, pixels[:] = self.black_screenshots - 1, 0
            time.sleep(self.capture_s)  # After the picture is taken, which is the worse case.
            say(self.warning + struct.pack("<4I", *size, 1, 0))
            say(pixels.data)

    def _screenrecord(self, arguments, say, process):
        width, height = map(int, arguments[arguments.index("--size") + 1].split("x"))
        width, height = self.size if self.ignores_size else (width, height)
        for number, _ in enumerate(self._ticks(process)):
            if number >= self.stream_frames:
                continue
            data = cv2.cvtColor(self.picture((width, height), "screenrecord"), cv2.COLOR_BGRA2RGB).tobytes()
            say(struct.pack("<5I", 16 + len(data), width, height, 3 * width, 3) + data)

    def _input(self, arguments, say, _):
        time.sleep(self.input_s)
        if self.refusing:
            say(REFUSAL)
        elif arguments[0] == "tap":
            self._touch(*map(int, arguments[1:]))
        else:
            self._key(arguments[1])

    def _key(self, code):
        self.keys.append(code)
        kind = interruptions.KINDS.get(self.interruption)
        if (code == "224" and self.interruption == "sleep") or (code == "4" and kind and kind.obeys_back):
            self.interrupt(None)
        elif code == "4" and kind and kind.front == interruptions.LAUNCHER:
            self.strays.append((self.interruption, "Back"))
        elif code == "4" and self.interruption in (None, "loading"):  # Back leaves the game.
            self.interrupt("launcher")

    def _maatouch(self, say, process, lines):
        """As the real one, it acts on `c`, ignores a release that it did not press, and ends only by a signal."""
        if "maatouch" in self.missing:
            say(b"Aborted\n")
            return
        say(b"^ 10 %d %d 255\n$ 255\n" % self.size)
        unread, waiting, is_down = b"", [], False
        while process not in select.select([process, lines], [], [])[0]:
            *whole, unread = (unread + (lines.read(4096) or b"")).split(b"\n")
            for kind, *numbers in map(bytes.split, whole):
                if kind != b"c":
                    waiting.append((kind == b"d", *map(int, numbers[1:3] or (0, 0))))
                    continue
                for down, x, y in waiting:
                    if self.refusing:
                        say(REFUSAL)
                    elif down or is_down:
                        self._press(is_down := down, x, y)
                waiting.clear()

    def _app_process(self, arguments, say, process, extra=None):
        time.sleep(self.java_s)
        if arguments[1] == "com.shxyke.MaaTouch.App":
            self._maatouch(say, process, extra)
        else:
            with socket.socket(fileno=os.dup(extra.fileno())) if extra else nullcontext() as listener:
                self._scrcpy(arguments, say, process, listener)

    def _scrcpy(self, arguments, say, process, listener):
        version, options = arguments[2], dict(pair.split("=") for pair in arguments[3:])
        if version != self.scrcpy_version:
            say(f"ERROR: The server version ({self.scrcpy_version}) does not match the client ({version})\n".encode())
            return
        video_size = []
        with listener.accept()[0] as first:
            first.sendall(b"\0")
            with first if options.get("video") == "false" else listener.accept()[0] as control:
                first.sendall(b"stand-in".ljust(64, b"\0"))
                controller = threading.Thread(target=self._control, args=(control, video_size, say), daemon=True)
                controller.start()
                with suppress(OSError):
                    if control is not first:
                        self._stream_video(first, process, int(options["max_size"]), video_size)
                controller.join()

    def _control(self, control, video_size, say):
        with suppress(OSError):
            while len(message := control.recv(32, socket.MSG_WAITALL)) == 32:
                _, action, _, x, y, width, height, *_ = struct.unpack(">BBqiiHHHii", message)
                if self.refusing:
                    say(REFUSAL)
                elif video_size in ([], [width, height]):
                    scale = self.size[0] / width if video_size else 1
                    self._press(action == 0, x * scale, y * scale)

    def _stream_video(self, video, process, longest, video_size):
        new = self.scrcpy_version >= "4"
        config_flag, key_flag = (1 << 62, 1 << 61) if new else (1 << 63, 1 << 62)
        video.sendall(b"h264")
        for number, _ in enumerate(self._ticks(process)):
            size = [round(side * longest / max(self.size) / 2) * 2 for side in self.size]
            if size != video_size:
                if new or not video_size:
                    video.sendall(struct.pack(">I", 1 << 31) * new + struct.pack(">II", *size))
                video_size[:], encoder = size, h264_encoder(size)
                video.sendall(struct.pack(">QI", config_flag, len(encoder.extradata)) + encoder.extradata)
            planes = cv2.cvtColor(self.picture(size, "app_process"), cv2.COLOR_BGRA2YUV_I420)
            for packet in encoder.encode(av.VideoFrame.from_ndarray(planes, "yuv420p")):
                video.sendall(struct.pack(">QI", number | key_flag * packet.is_keyframe, packet.size) + bytes(packet))


@contextmanager
def showing(phone):
    """As an emulator's window does: at another size, between black bars."""
    done, shown = threading.Event(), threading.Event()

    def show():
        with closing(Window("emulator", (700, 720))) as window:
            while not done.wait(TICK_S):
                window.events()
                window.show(pygame.image.frombuffer(phone.picture((180, 320))[..., :3].tobytes(), (180, 320), "BGR"))
                shown.set()

    thread = threading.Thread(target=show)
    thread.start()
    try:
        shown.wait(10)
        yield
    finally:
        done.set()
        thread.join()


@contextmanager
def two_phones(world):
    """The second has an adbd in namespaces of its own, which a relay offers at port 5557 beside the first."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        other = stack.enter_context(closing(type(world)(world.with_adbd, folder)))
        relay = folder / "relay"
        for inside, ends in (
            (other, (f"UNIX-LISTEN:{relay},fork", "TCP:127.0.0.1:5555,nodelay")),
            (world, ("TCP-LISTEN:5557,bind=127.0.0.1,fork,reuseaddr,nodelay", f"UNIX:{relay}")),
        ):
            process = stack.enter_context(
                subprocess.Popen([*inside.enter, program("socat"), *ends], start_new_session=True)
            )
            stack.callback(os.killpg, process.pid, signal.SIGKILL)
        world.wait_for_device()
        yield [
            stack.enter_context(closing(Phone(each, "stock", seed, timed=False)))
            for seed, each in enumerate((world, other))
        ]


def h264_encoder(size):
    encoder = av.CodecContext.create("libx264", "w")
    encoder.width, encoder.height = size
    encoder.pix_fmt, encoder.time_base, encoder.thread_count = "yuv420p", Fraction(1, 60), 1
    encoder.options = {"preset": "ultrafast", "tune": "zerolatency", "flags": "global_header"}
    encoder.open()
    return encoder


def _fitted(shape, room):
    scale = min(room[0] / shape[0], room[1] / shape[1])
    return round(shape[0] * scale), round(shape[1] * scale)
