"""What is known of particular emulators: their ports, and the settings that keep the bot out."""

import os
import re
import sys
from contextlib import suppress
from pathlib import Path

from ...basics.errors import InputError
from .link import Device, read_property, run

_PORTS = [
    *range(5555, 5571, 2),  # BlueStacks, LDPlayer and Android Studio.
    *(port + moved for port in range(16384, 16640, 32) for moved in range(-2, 3)),  # MuMu 12 moves if one is taken.
    7555,  # Older MuMu.
    62001,  # Nox.
    21503,  # MEmu.
    6555,  # Genymotion.
]

ADB_SWITCH = "in BlueStacks, turn on Settings, Advanced, Android Debug Bridge"


def emulator_ports() -> set[int]:
    """On this computer. Under Hyper-V, BlueStacks takes a new one at every start."""
    moved = map(int, re.findall(rb'\.status\.adb_port="(\d{1,5})"', _bluestacks_settings()))
    return {*_PORTS, *(port for port in moved if port < 2**16)}


def bluestacks_has_adb_off() -> bool:
    return b'bst.enable_adb_access="0"' in _bluestacks_settings()


def check_adb_switch(device: Device) -> None:
    """With it off, BlueStacks takes the connection and then runs nothing."""
    with suppress(ConnectionRefusedError):
        if run(device, "wm size"):
            return
    raise InputError(f"{device.name} takes the connection but runs no command: {ADB_SWITCH}.")


def other_display(device: Device) -> str:
    """The remedy, if apps may be on a display that the bot neither sees nor taps."""
    if read_property(device, "nemud.app_keep_alive") == "true":
        return "MuMu has the game on another display: in its settings, turn off keeping apps alive in the background."
    if set(re.findall(rb"mDisplayId=\s*(\d+)", run(device, "dumpsys display"))) - {b"0"}:
        return (
            "The device has a second display, and the game may be there: move it to the main one (in MuMu, use an"
            " Android 12 instance), or play in the emulator's window by --screen."
        )
    return ""


def _bluestacks_settings() -> bytes:
    folders = [
        *Path(os.environ.get("PROGRAMDATA", "C:/ProgramData")).glob("BlueStacks*"),
        Path("/Users/Shared/Library/Application Support/BlueStacks"),
    ]
    if sys.platform == "win32":  # Where the user may have installed it on another drive.
        import winreg

        for name in ("BlueStacks_nxt", "BlueStacks_nxt_cn"):
            with suppress(OSError), winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, rf"SOFTWARE\{name}") as key:
                folders.append(Path(winreg.QueryValueEx(key, "UserDefinedDir")[0]))
    settings = b""
    for folder in folders:
        with suppress(OSError):
            settings += (folder / "bluestacks.conf").read_bytes()
    return settings
