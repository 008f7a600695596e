"""Says in words whether the bot can play here, and if not, why."""

import time
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

import platformdirs

from ...basics.errors import TimbertapError
from ...basics.frame import Frame, is_black
from ...bot.loop import RealClock, Rig, run
from ...bot.pace import Pace
from ...bot.pilot import Pilot
from ...control.android import discovery
from ...control.android.android import NO_EFFECT, Android
from ...control.android.methods import Choices, Hookup
from ...datasets.media.writing import write_png
from ...perception.detector import Detector
from ...perception.reading import Screen
from ...perception.watcher import Watcher
from ...policy.actor import Actor
from ..replay.annotation import annotated, shrunk
from ..replay.moments import still_moment
from ..terminal import results
from .rigs import Place

FRAME_TRIAL_S, TAP_TRIAL_S, TRIAL_CHOPS = 1.0, 12.0, 40
PICTURE_HEIGHT = 720
NO_GAME = "open Timberman at the start of a round, uncovered and at least 400 pixels high"

say = results.print


class Doctor:
    """Each check returns whether the game can be played there."""

    def __init__(self, detector: Path, policy: Path, out: Path | None, whole_screen: bool) -> None:
        self._detector, self._actor = Detector(detector), Actor.load(policy)
        self._out, self._whole_screen = out or platformdirs.user_cache_path("timbertap"), whole_screen

    def screen(self, place: Place) -> bool:
        from ...control.desktop.screen import ScreenSource

        area = place.area
        say("This screen")
        try:
            with closing(ScreenSource(area, place.window, say)) as source:
                frame = source.next_frame(None, 5)
        except TimbertapError as error:
            say(f"  {error}")
            return False
        if frame is None:
            say("  No picture of it came in 5 seconds: check that it is unlocked.")
        return frame is not None and self._look(frame, "screen")

    def android(self, place: Place) -> bool:
        choices = Choices.asked(None, place.taps, place.scrcpy_server)
        states = {place.device: discovery.READY} if place.device else discovery.device_states()
        if not states:
            say(f"Android\n  {discovery.NO_DEVICE}")
        playable = False
        for number, (name, state) in enumerate(states.items(), 1):
            say(f"Android device {name}")
            try:
                if state == discovery.READY:
                    playable |= self._device(name, choices, number)
                else:
                    say(f"  {discovery.remedy(name, state)}")
            except TimbertapError as error:
                say(f"  {error}")
        return playable

    def _device(self, name: str, choices: Choices, number: int) -> bool:
        discovery.find_device(name).close()
        frames = {method: _time_frames(name, method, choices.jar) for method in choices.frames}
        best = next((method for method, frame in frames.items() if frame), None)
        frame = frames[best] if best else None
        if not (best and frame and self._look(frame, f"device-{number}")):
            say("  Taps were not tried, since only a recognised game is ever tapped.")
            return False
        rates = [self._time_taps(name, replace(choices, frames=[best], taps=[method])) for method in choices.taps]
        if any(rates):
            say(f"  Expect about {next(filter(None, rates)):.0f} chops a second from: timbertap play --adb")
        return any(rates)

    def _time_taps(self, name: str, choices: Choices) -> float:
        pilot, deadline_s, advice = Pilot(self._actor, Pace.CAREFUL), time.perf_counter() + TAP_TRIAL_S, []
        start = None

        def is_done() -> bool:
            nonlocal start
            # The first chops are slow, while the grid is measured.
            if start is None and pilot.round and pilot.survey and pilot.survey.done:
                start = pilot.round.score, time.perf_counter()
            return time.perf_counter() > deadline_s or bool(pilot.round and pilot.round.score >= TRIAL_CHOPS)

        try:
            with closing(Android(name, choices, advice.append)) as android:
                run(
                    Rig(RealClock(), android, android, NO_EFFECT, android.obstacle),
                    Watcher(self._detector),
                    pilot,
                    is_done,
                )
                ended_s = time.perf_counter()
        except TimbertapError as error:
            say(f"  Taps by {choices.taps[0]}: {error}")
            return 0
        if not (start and pilot.round and pilot.pacer.delay_s):
            say(f"  Taps by {choices.taps[0]}: too few chops to time. {advice[0]}")
            return 0
        rate = (pilot.round.score - start[0]) / (ended_s - start[1])
        say(f"  Taps by {choices.taps[0]}: {pilot.pacer.delay_s * 1000:.0f} ms to show, {rate:.0f} chops a second.")
        return rate

    def _look(self, frame: Frame, name: str) -> bool:
        moment = still_moment(self._detector, self._actor, frame)
        assert moment.sight
        reading = moment.sight.reading
        if reading.screen is Screen.PLAY:
            say(f"  The game is in play. Rows, top first: {list(moment.state or ())}.")
        elif reading.screen is Screen.OVER:
            say(f"  The game is over, and its play button is {'in' if reading.play_button else 'not in'} sight.")
        elif is_black(frame.pixels):
            say("  The picture is black: wake the screen.")
        else:
            say(f"  The game is not recognised ({reading.doubt}): {NO_GAME}.")
        # A dialog over the game may be another program's.
        shown = frame if self._whole_screen else frame.cropped(moment.game_area) if moment.game_area else None
        if shown and (self._whole_screen or reading.screen is not Screen.OTHER):
            size = max(1, shown.area.width * PICTURE_HEIGHT // shown.area.height), PICTURE_HEIGHT
            write_png(self._out / f"doctor-{name}.png", annotated(shrunk(shown, size), shown.area, moment))
            say(f"  What the bot sees: {self._out / f'doctor-{name}.png'}")
        else:
            say("  No picture was saved. To see what the bot sees, add --whole-screen.")
        return reading.screen is not Screen.OTHER


def _time_frames(name: str, method: str, jar: Path | None) -> Frame | None:
    try:
        with closing(Hookup(discovery.find_device(name), Choices([method], [], jar), say)) as hookup:
            camera, picture = hookup.camera, hookup.picture
            assert camera and picture
            count, started_s = 0, time.perf_counter()
            with suppress(TimeoutError):  # The screen is still.
                while time.perf_counter() - started_s < FRAME_TRIAL_S:
                    picture, count = camera.read(patient=False), count + 1
            say(f"  Frames by {method}: {count / (time.perf_counter() - started_s):.0f} a second.")
            return Frame(picture.pixels())
    except (TimbertapError, OSError) as error:
        say(f"  {str(error)[:1].upper()}{str(error)[1:]}.")
        return None
