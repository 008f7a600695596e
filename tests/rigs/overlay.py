"""A program for Windows: a window like BlueStacks' keymap overlay, over the built-in game.

It is all but clear, takes the clicks, and hands them and the keyboard on to the game.
"""

import sys

import win32con
import win32gui

game = win32gui.FindWindow(None, sys.argv[1])


def hand_on(window, message, first, second):
    win32gui.SetForegroundWindow(game)
    win32gui.PostMessage(game, message, first, second)
    return 0


kind = win32gui.WNDCLASS()
kind.lpszClassName = "overlay"
kind.lpfnWndProc = dict.fromkeys((win32con.WM_LBUTTONDOWN, win32con.WM_LBUTTONUP), hand_on)
place = *win32gui.ClientToScreen(game, (0, 0)), *win32gui.GetClientRect(game)[2:]
window = win32gui.CreateWindowEx(
    win32con.WS_EX_LAYERED | win32con.WS_EX_TOOLWINDOW,
    win32gui.RegisterClass(kind),
    f"{sys.argv[1]} Keymap Overlay",
    win32con.WS_POPUP | win32con.WS_VISIBLE,
    *place,
    game,
    0,
    0,
    None,
)
print("ready", flush=True)
win32gui.PumpMessages()
