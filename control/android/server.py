"""Through the adb server, which has USB and wireless pairing. It is never killed: other programs share it."""

import socket
import subprocess
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

import adbutils

from .link import TIMEOUT_S, Stream, WakingSocket

_client = adbutils.AdbClient(socket_timeout=TIMEOUT_S)


class ServerDevice:
    def __init__(self, serial: str) -> None:
        self.name = serial

    def open(self, service: str) -> Stream:
        with _failing_as_a_socket():
            connection = _client.make_connection()
            # adbutils' own close sleeps for 10 ms, and wakes no thread that is reading.
            with closing(connection.conn) as plain:
                connection.send_command(f"host:transport:{self.name}")
                connection.check_okay()
                connection.send_command(service)
                try:
                    connection.check_okay()
                except adbutils.AdbError as error:
                    raise ConnectionRefusedError(f"the device refused {service}") from error
                return WakingSocket.taking_over(plain)

    def close(self) -> None:
        """Nothing is held between streams."""


def is_running() -> bool:
    with suppress(OSError), socket.create_connection((_client.host, _client.port), 0.3):
        return True
    return False


def listed_devices() -> dict[str, str]:
    """Each serial's state, such as `device` or `unauthorized`. Starts a server if there is an adb program."""
    with suppress(OSError), _failing_as_a_socket():
        return {device.serial: device.state for device in _client.list()}
    return {}


def connect(address: str) -> None:
    with suppress(OSError), _failing_as_a_socket():
        _client.connect(address)


@contextmanager
def _failing_as_a_socket() -> Iterator[None]:
    try:
        yield
    except (adbutils.AdbError, subprocess.SubprocessError, RuntimeError, EOFError) as error:
        raise ConnectionError(str(error)) from error
