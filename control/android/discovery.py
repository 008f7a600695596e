"""Finds devices: at the adb server, and else at the ports that emulators open on this computer."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from ...basics.errors import InputError
from . import server
from .direct import DirectDevice, UnauthorisedError
from .link import Device, LinkError, run

LOOPBACK = "127.0.0.1"
EMULATOR_PORTS = [
    *range(5555, 5571, 2),  # BlueStacks, LDPlayer and Android Studio.
    *range(16384, 16640, 32),  # MuMu 12.
    7555,  # Older MuMu.
    62001,  # Nox.
    21503,  # MEmu.
    6555,  # Genymotion.
]
READY = "device"
PROBE_S = 1.0

NO_DEVICE = (
    "No Android device was found: turn on ADB in the emulator's settings, or plug in a phone with USB debugging on,"
    " or give --device HOST:PORT."
)
_REMEDIES = {
    "unauthorized": "is unauthorised: accept the USB debugging prompt on its screen. If none shows, try once more",
    "offline": "is offline: plug it in again, or restart the emulator",
}


def find_device(wanted: str | None = None) -> Device:
    """The one that is named, or else the only one."""
    if wanted:
        return _named(wanted)
    states = device_states()
    ready = _distinct([name for name, state in states.items() if state == READY])
    if len(ready) > 1:
        raise InputError(f"There are several devices ({', '.join(ready)}): choose one with --device.")
    if not ready:
        raise InputError(remedy(*next(iter(states.items()))) if states else NO_DEVICE)
    return _named(ready[0])


def device_states() -> dict[str, str]:
    # A server of ours could fight with an emulator's own, so starting one comes last.
    states = server.listed_devices() if server.is_running() else {}
    if READY not in states.values():
        with ThreadPoolExecutor(len(EMULATOR_PORTS)) as pool:
            probed = pool.map(_probe, {*EMULATOR_PORTS, *_bluestacks_ports()})
        states |= dict(sorted(filter(None, probed)))
    return states if READY in states.values() else states | server.listed_devices()


def remedy(name: str, state: str) -> str:
    return f"{name} {_REMEDIES.get(state, f'is not ready ({state}): see what `adb devices` says')}."


def _named(name: str) -> Device:
    address = _address_of(name)
    states = server.listed_devices() if server.is_running() or not address else {}
    if states.get(name) != READY and address:
        try:
            return DirectDevice(*address)
        except UnauthorisedError:
            states[name] = "unauthorized"
        except OSError:
            if ":" in name and server.is_running():  # Wireless debugging needs TLS, which only the server has.
                server.connect(name)
                states = server.listed_devices()
    if name not in states:
        others = f"choose one of {', '.join(states)}" if states else "run `timbertap doctor --adb` to list devices"
        raise InputError(f"No device answers as {name!r}: check that it is on, or {others}.")
    if states[name] != READY:
        raise InputError(remedy(name, states[name]))
    return server.ServerDevice(name)


def _address_of(name: str) -> tuple[str, int] | None:
    if match := re.fullmatch(r"emulator-(\d{4})", name, re.ASCII):
        return LOOPBACK, int(match[1]) + 1
    match = re.fullmatch(r"((?:[\w-]{1,63}\.)*[\w-]{1,63}):(\d{1,5})", name, re.ASCII)
    return (match[1], int(match[2])) if match and int(match[2]) < 2**16 else None


def _probe(port: int) -> tuple[str, str] | None:
    try:
        DirectDevice(LOOPBACK, port, PROBE_S).close()
    except UnauthorisedError:
        return f"{LOOPBACK}:{port}", "unauthorized"
    except OSError:
        return None
    return f"{LOOPBACK}:{port}", READY


def _bluestacks_ports() -> list[int]:
    """Under Hyper-V it takes a new port at every start."""
    windows = Path(os.environ.get("PROGRAMDATA", "C:/ProgramData")).glob("BlueStacks*/bluestacks.conf")
    ports = []
    for config in (*windows, Path("/Users/Shared/Library/Application Support/BlueStacks/bluestacks.conf")):
        with suppress(OSError):
            ports += re.findall(rb'\.status\.adb_port="(\d{1,5})"', config.read_bytes())
    return [port for port in map(int, ports) if port < 2**16]


def _distinct(names: list[str]) -> list[str]:
    """One device may be listed under two names."""
    if len(names) < 2:
        return names
    by_identity: dict[bytes | str, str] = {}
    for name in names:
        identity = b""
        with suppress(OSError, InputError, LinkError):
            device = _named(name)
            identity = bytes(run(device, "cat /proc/sys/kernel/random/boot_id && getprop ro.serialno"))
            device.close()
        by_identity.setdefault(identity if re.match(rb"[0-9a-f-]{36}", identity) else name, name)
    return list(by_identity.values())
