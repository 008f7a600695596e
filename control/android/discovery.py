"""Finds devices: at the adb server, and else at the ports that emulators open on this computer."""

import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

from ...basics.errors import InputError
from . import server
from .direct import DirectDevice, OneConnectionError, UnauthorisedError
from .emulators import ADB_SWITCH, bluestacks_has_adb_off, emulator_ports
from .link import Device, LinkError, run

LOOPBACK = "127.0.0.1"
READY = "device"
PROBE_S = 1.0
LISTING_S = 3.0
"""For the server to list a device that it has just been told of."""

_NO_DEVICE = (
    "No Android device was found: turn on ADB in the emulator's settings, or plug in a phone with USB debugging on,"
    " or give --device HOST:PORT."
)
_REMEDIES = {
    "unauthorized": 'is unauthorised: accept the debugging prompt on its screen, with "Always allow", and try again',
    "offline": "is offline: plug it in again, or restart the emulator",
    "single": "takes one connection only, which has to be the adb server's: install adb, and run `adb devices`",
}


def find_device(wanted: str | None = None) -> Device:
    """The one that is named, or else the only one."""
    if wanted:
        return _named(wanted)
    states = device_states()
    ready = ready_devices(states)
    if len(ready) > 1:
        raise InputError(f"There are several devices ({', '.join(ready)}): choose one with --device.")
    if not ready:
        raise InputError(why_none_is_ready(states))
    return _named(ready[0])


def device_states(start_server: bool = True) -> dict[str, str]:
    # A server of ours could fight with an emulator's own, so starting one comes last.
    states = server.listed_devices() if server.is_running() else {}
    if READY not in states.values():
        ports = emulator_ports()
        with ThreadPoolExecutor(len(ports)) as pool:
            probed = pool.map(_probe, ports)
        states |= dict(sorted(filter(None, probed)))
    return states | server.listed_devices() if start_server and READY not in states.values() else states


def why_none_is_ready(states: dict[str, str]) -> str:
    if states:
        return remedy(*next(iter(states.items())))
    return f"BlueStacks has ADB switched off: {ADB_SWITCH}." if bluestacks_has_adb_off() else _NO_DEVICE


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
        except OneConnectionError:
            name, states[name] = _hand_to_server(address)
        except OSError:
            # Wireless debugging needs TLS, which only the server has. An emulator's one connection may be its too.
            if ":" in name and server.is_running():
                server.connect(name)
                states = server.listed_devices()
                name = next(
                    (alias for alias in states if _address_of(alias) == address and states[alias] == READY), name
                )
    if name not in states:
        others = f"choose one of {', '.join(states)}" if states else "run `timbertap doctor --adb` to list devices"
        raise InputError(f"No device answers as {name!r}: check that it is on, or {others}.")
    if states[name] != READY:
        raise InputError(remedy(name, states[name]))
    return server.ServerDevice(name)


def _hand_to_server(address: tuple[str, int]) -> tuple[str, str]:
    """Its name and state there. A server that has just started may find it by itself, under another name."""
    name, deadline_s = "{}:{}".format(*address), time.perf_counter() + LISTING_S
    while True:
        states = {alias: state for alias, state in server.listed_devices().items() if _address_of(alias) == address}
        if READY in states.values() or time.perf_counter() > deadline_s:
            return max(states.items(), key=lambda entry: entry[1] == READY, default=(name, "single"))
        if not states:
            server.connect(name)
        time.sleep(0.1)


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
    except OneConnectionError:
        return _hand_to_server((LOOPBACK, port))
    except OSError:
        return None
    return f"{LOOPBACK}:{port}", READY


def ready_devices(states: dict[str, str]) -> list[str]:
    """Each once, though it may be listed under two names."""
    names = [name for name, state in states.items() if state == READY]
    if len(names) < 2:
        return names
    by_identity: dict[bytes | str, str] = {}
    for name in names:
        identity = b""
        with suppress(OSError, InputError, LinkError), closing(_named(name)) as device:
            identity = bytes(run(device, "cat /proc/sys/kernel/random/boot_id && getprop ro.serialno"))
        by_identity.setdefault(identity if re.match(rb"[0-9a-f-]{36}", identity) else name, name)
    return list(by_identity.values())
