"""The app in front of an Android device, its Back key and its screen's sleep."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager

from ...basics.errors import InputError
from ..rig import App, UnreachableError
from .discovery import find_device
from .display import is_asleep
from .link import START_S, Device, LinkError, run

_BACK, _WAKE_UP = 4, 224

# Versions of Android differ in which of these they print. The first is blind to the notification shade.
_FRONT_QUERIES = "dumpsys activity activities | grep ResumedActivity", "dumpsys window | grep mCurrentFocus"
_ACTIVITY = re.compile(rb"\{\w+ u\d+ ([A-Za-z][\w.]*)/([\w.$]+)[ }]")
"""Only names that are safe between single quotes."""


class AndroidApps:
    """Each call has a connection of its own, since the one that plays is down while the screen is off."""

    def __init__(self, device_name: str) -> None:
        self._name = device_name

    def front(self) -> App | None:
        with self._connected() as device:
            for query in _FRONT_QUERIES:
                if app := parse_front(run(device, query)):
                    return app
        return None

    def wake(self) -> bool:
        with self._connected() as device:
            if was_asleep := is_asleep(device):
                # The second call passes a lock screen that takes only a swipe.
                run(device, f"input keyevent {_WAKE_UP}; wm dismiss-keyguard", START_S)
            return was_asleep

    def press_back(self) -> None:
        with self._connected() as device:
            run(device, f"input keyevent {_BACK}", START_S)

    def restart(self, app: App) -> None:
        with self._connected() as device:
            start = f"am force-stop '{app.package}'; am start -n '{app.package}/{app.activity}'"
            # Only its own app may open some activities. `monkey` opens the one that the launcher does.
            if re.search(rb"Error|Exception", run(device, start, START_S)):
                run(device, f"monkey -p '{app.package}' -c android.intent.category.LAUNCHER 1", START_S)

    @contextmanager
    def _connected(self) -> Iterator[Device]:
        try:
            with closing(find_device(self._name)) as device:
                yield device
        except (InputError, LinkError, OSError) as error:
            raise UnreachableError(str(error)) from error


def parse_front(dump: bytes | bytearray) -> App | None:
    # In split screen several activities are resumed, and the one that takes input is the top one.
    lines = sorted(dump.splitlines(), key=lambda line: b"topResumed" not in line)
    match = next(filter(None, map(_ACTIVITY.search, lines)), None)
    return App(match[1].decode(), match[2].decode()) if match else None
