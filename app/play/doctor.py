"""Says in words whether the bot can play here, and if not, why."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager, closing
from dataclasses import replace
from pathlib import Path

from ...basics.errors import TimbertapError
from ...basics.frame import Frame, is_black
from ...bot.loop import Loop
from ...bot.pace import Pace
from ...bot.pilot import Pilot
from ...bot.setup import Setup
from ...control.android import discovery
from ...control.android.emulators import check_adb_switch, other_display
from ...control.android.link import Device, read_property
from ...control.android.methods import FRAME_METHODS, TAP_METHODS, Methods
from ...control.android.scrcpy import find_jar
from ...control.desktop.screen import screenshot
from ...control.rig import Rig
from ...datasets.media.writing import write_png
from ...perception.detector import Detector
from ...perception.reading import Screen
from ...perception.watcher import Watcher
from ...policy.actor import Actor
from ..replay.annotation import annotated, shrunk
from ..replay.moments import still_moment
from .findings import Findings
from .place import Place
from .rigs import open_rig

TAP_TRIAL_S, TRIAL_CHOPS = 12.0, 40
PICTURE_HEIGHT = 720
NO_GAME = "open Timberman at the start of a round, uncovered and at least 400 pixels high"
PROPERTIES = "ro.product.manufacturer", "ro.product.model", "ro.build.version.release", "ro.build.version.sdk"


class Doctor:
    """Each check returns whether the game can be played there."""

    def __init__(self, detector: Path, policy: Path, findings: Findings, may_save: Callable[[str], bool]) -> None:
        """`may_save` asks the user for a picture that may show more than the game."""
        self._detector, self._actor = Detector(detector), Actor.load(policy)
        self._out, self._say, self._may_save = findings.folder, findings.say, may_save
        self._findings = findings

    def screen(self, place: Place) -> bool:
        area = place.area
        self._say("This screen")
        try:
            started_s, frame = time.perf_counter(), screenshot(area, place.window)
        except TimbertapError as error:
            self._say(f"  {error}")
            return False
        self._say(
            f"  A first capture of {frame.area.width}x{frame.area.height}: {_ms(time.perf_counter() - started_s)}."
        )
        if not self._look(frame, "screen"):
            return False
        return self._expect(
            [self._time_taps("keys" if place.keys else "mouse", open_rig(place, self._detector))], "--screen"
        )

    def android(self, place: Place) -> bool:
        jar = find_jar(place.scrcpy_server)
        states = {place.device: discovery.READY} if place.device else discovery.device_states()
        if not states:
            self._say(f"Android\n  {discovery.why_none_is_ready(states)}")
        playable = False
        for number, (name, state) in enumerate(states.items(), 1):
            self._findings.hide_serial(name, f"device-{number}")
            self._say(f"Android device {name}")
            try:
                if state == discovery.READY:
                    playable |= self._device(replace(place, device=name, scrcpy_server=jar), number)
                else:
                    self._say(f"  {discovery.remedy(name, state)}")
            except (TimbertapError, OSError) as error:
                self._say(f"  {error}")
        return playable

    def _device(self, place: Place, number: int) -> bool:
        with closing(discovery.find_device(place.device)) as device:
            check_adb_switch(device)
            self._say("  " + ", ".join(f"{name}={read_property(device, name)}" for name in PROPERTIES))
            frame, hidden = self._time_frames(device, place.scrcpy_server), other_display(device)
        if not (frame and self._look(frame, f"device-{number}")):
            self._say(f"  Taps were not tried, since only a recognised game is ever tapped. {hidden}".rstrip())
            return False
        methods = [place.taps] if place.taps else TAP_METHODS
        rates = [self._time_taps(name, open_rig(replace(place, taps=name), self._detector)) for name in methods]
        return self._expect(rates, "--adb")

    def _time_frames(self, device: Device, jar: Path | None) -> Frame | None:
        """Returns the largest picture, as the one most worth saving."""
        methods, frames = Methods(device, jar, self._say, lambda: float("inf")), []
        self._say(
            "  Display {}x{}. The link carries {:.1f} MB/s.".format(*methods.size, methods.link_bytes_per_s / 1e6)
        )
        for name in FRAME_METHODS:
            try:
                feed, timing = methods.fastest_feed([name])
            except (TimbertapError, OSError) as error:
                self._say(f"  {str(error)[:1].upper()}{str(error)[1:]}.")
                continue
            feed.close()
            assert feed.picture is not None
            frames.append(Frame(feed.picture))
            size = f"{frames[-1].area.width}x{frames[-1].area.height}"
            self._say(f"  Frames by {name}: {timing.pictures_per_s:.1f} a second, {size}, {_ms(timing.age_s)} old.")
        return max(frames, key=lambda frame: frame.area.size, default=None)

    def _time_taps(self, name: str, opening: AbstractContextManager[Rig]) -> float:
        pilot, start = Pilot(self._actor, Setup(Pace.CAREFUL, may_be_video=True)), None

        def is_done() -> bool:
            nonlocal start
            # The first chops are slow, while the grid is measured.
            if start is None and pilot.round and pilot.survey and pilot.survey.done:
                start = pilot.round.score, time.perf_counter()
            return time.perf_counter() > deadline_s or bool(pilot.round and pilot.round.score >= TRIAL_CHOPS)

        try:
            with opening as rig:
                deadline_s = time.perf_counter() + TAP_TRIAL_S
                Loop(rig, Watcher(self._detector), pilot).run(is_done)
                ended_s = time.perf_counter()
        except TimbertapError as error:
            self._say(f"  Taps by {name}: {error}")
            return 0
        if not (start and pilot.round and pilot.pacer.delay_s):
            self._say(f"  Taps by {name}: too few chops to time ({pilot.waiting_for(ended_s) or 'they are too slow'}).")
            return 0
        rate = (pilot.round.score - start[0]) / (ended_s - start[1])
        self._say(f"  Taps by {name}: {_ms(pilot.pacer.delay_s)} to show, {rate:.0f} chops a second.")
        return rate

    def _expect(self, rates: list[float], option: str) -> bool:
        if any(rates):
            self._say(f"  Expect about {next(filter(None, rates)):.0f} chops a second from: timbertap play {option}")
        return any(rates)

    def _look(self, frame: Frame, name: str) -> bool:
        moment = still_moment(self._detector, self._actor, frame)
        assert moment.sight
        reading, path = moment.sight.reading, self._out / f"doctor-{name}.png"
        if reading.screen is Screen.PLAY:
            self._say(f"  The game is in play. Rows, top first: {list(moment.state or ())}.")
        elif reading.screen is Screen.OVER:
            self._say(f"  The game is over, and its play button is {'in' if reading.play_button else 'not in'} sight.")
        elif is_black(frame.pixels):
            self._say("  The picture is black: wake the screen.")
            return False
        else:
            self._say(f"  The game is not recognised ({reading.doubt}): {NO_GAME}.")
        is_game = reading.screen is not Screen.OTHER and moment.game_area is not None
        if is_game and moment.game_area:
            shown = frame.cropped(moment.game_area)
            size = max(1, shown.area.width * PICTURE_HEIGHT // shown.area.height), PICTURE_HEIGHT
            write_png(path, annotated(shrunk(shown, size), shown.area, moment))
            self._say(f"  What the bot sees: {path}")
        if self._may_save("" if is_game else f"Save all of this picture ({name}), to send or to label?"):
            write_png(path := path.with_stem(f"doctor-{name}-whole"), frame.pixels[..., :3])
            self._say(f"  All of the picture, as `timbertap label add` takes it: {path}")
        elif not is_game:
            self._say("  No picture was saved. If the game is in sight, one would help: add --whole-screen.")
        return is_game


def _ms(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms"
