"""Windows on X11, through Xlib. Works with or without a window manager."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from Xlib import XK, X, display, error, xauth
from Xlib.ext.xtest import fake_input

from ...basics.errors import InputError
from ...basics.frame import Area, Point
from .presser import Pixel, Presser
from .windows import STOP_KEY, Stacking

# Xlib prints to standard output, which belongs to `--json`, whenever a display needs no password.
xauth.print = lambda *_: None  # pyright: ignore[reportAttributeAccessIssue]

_STACK_EVENTS = X.CreateNotify, X.ConfigureNotify, X.MapNotify, X.UnmapNotify, X.CirculateNotify


class X11Windows:
    def __init__(self) -> None:
        try:
            self._display: Any = display.Display()
        except (error.DisplayError, error.XauthError, OSError) as cause:
            name = os.environ["DISPLAY"]
            raise InputError(f"Cannot open display {name}: check DISPLAY and XAUTHORITY, or use --adb.") from cause
        self._root = self._display.screen().root
        self._stack: dict[int, Area] | None = None
        """The windows that show, back to front. It is read again only when one has changed."""
        self._places: dict[int, Area] = {}
        self._mapped: set[int] = set()
        self._fleeting: list[Area] = []
        """Windows that came and went between two looks."""
        self._key_was_pressed = False

    def at(self, *points: Point) -> set[int]:
        return {_number(self._root.translate_coords(self._root, round(x), round(y)).child) for x, y in points}

    def stacking_at(self, point: Point) -> Stacking | None:
        (window,) = self.at(point)
        self._take_events()
        stack = self._stack = self._read_stack() if self._stack is None else self._stack
        fleeting, self._fleeting = self._fleeting, []
        self._mapped &= self._places.keys() - stack.keys()
        if window not in stack:
            return None
        return Stacking(window, stack[window], [*stack.values(), *fleeting][list(stack).index(window) + 1 :])

    def has_keyboard(self, window: int) -> bool:
        return self._focused() == window

    def titled(self) -> list[tuple[str, Area]]:
        return list(self._titled_under(self._root))

    def watch_stop_key(self) -> Callable[[], bool]:
        code = self._display.keysym_to_keycode(XK.string_to_keysym(STOP_KEY))
        taken = error.CatchError(error.BadAccess)
        # With Caps Lock and Num Lock in any state, but not with every modifier: window managers hold Alt-F8.
        for locks in (0, X.LockMask, X.Mod2Mask, X.LockMask | X.Mod2Mask):
            self._root.grab_key(code, locks, False, X.GrabModeAsync, X.GrabModeAsync, onerror=taken)
        self._display.sync()
        if taken.get_error():
            raise InputError(f"Another program holds the stop key, {STOP_KEY}: close it, or the other timbertap.")

        def pressed() -> bool:
            self._take_events()
            return self._key_was_pressed

        return pressed

    def lacking_permissions(self) -> list[str]:
        return []

    def close(self) -> None:
        self._display.close()

    def _take_events(self) -> None:
        for _ in range(self._display.pending_events()):
            event = self._display.next_event()
            if event.type == X.KeyPress:
                self._key_was_pressed = True
            elif event.type in _STACK_EVENTS:
                self._stack, window = None, event.window.id
                if event.type in (X.CreateNotify, X.ConfigureNotify):
                    self._places[window] = _outline(event)
                elif event.type == X.MapNotify:
                    self._mapped.add(window)
                elif window in self._mapped and window in self._places:
                    self._mapped.remove(window)
                    self._fleeting.append(self._places[window])

    def _read_stack(self) -> dict[int, Area]:
        self._root.change_attributes(event_mask=X.SubstructureNotifyMask)
        stack, places = {}, {}
        for window in self._root.query_tree().children:
            with suppress(error.BadWindow, error.BadDrawable):  # It closed meanwhile.
                traits = window.get_attributes()
                places[window.id] = _outline(window.get_geometry())
                if traits.map_state == X.IsViewable and traits.win_class != X.InputOnly:
                    stack[window.id] = places[window.id]
        # One that has only just closed keeps its place until the events that tell of it have been read.
        self._places = {window: self._places[window] for window in self._mapped & self._places.keys()} | places
        return stack

    def _focused(self) -> int:
        window = self._display.get_input_focus().focus
        if window == X.PointerRoot or _number(window) == self._root.id:
            return _number(self._root.query_pointer().child)
        with suppress(error.BadWindow):  # It closed meanwhile.
            while _number(window) and _number(parent := window.query_tree().parent) != self._root.id:
                window = parent
        return _number(window)

    def _titled_under(self, parent: Any) -> Iterator[tuple[str, Area]]:  # noqa: ANN401
        for window in parent.query_tree().children:
            with suppress(error.BadWindow, error.BadDrawable):
                if window.get_attributes().map_state != X.IsViewable:
                    continue
                names = (self._display.intern_atom(name) for name in ("_NET_WM_NAME", "WM_NAME"))
                title = next(filter(None, (window.get_full_property(name, 0) for name in names)), None)
                if title is None:
                    yield from self._titled_under(window)
                    continue
                size, corner = window.get_geometry(), self._root.translate_coords(window, 0, 0)
                text = title.value if isinstance(title.value, str) else title.value.decode(errors="replace")
                yield text, Area(corner.x, corner.y, size.width, size.height)


class X11Presser(Presser):
    """pyautogui waits for the server's answer to each event, and a busy one takes milliseconds."""

    def button(self, pixel: Pixel, down: bool) -> None:
        fake_input(self._gui.platformModule._display, X.MotionNotify, x=pixel[0], y=pixel[1])
        fake_input(self._gui.platformModule._display, X.ButtonPress if down else X.ButtonRelease, X.Button1)

    def key(self, name: str, down: bool) -> None:
        system = self._gui.platformModule
        fake_input(system._display, X.KeyPress if down else X.KeyRelease, system.keyboardMapping[name])

    def flush(self) -> None:
        self._gui.platformModule._display.flush()


def _outline(geometry: Any) -> Area:  # noqa: ANN401
    border = 2 * geometry.border_width
    return Area(geometry.x, geometry.y, geometry.width + border, geometry.height + border)


def _number(window: object) -> int:
    return getattr(window, "id", 0)
