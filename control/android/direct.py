"""Straight to a device's TCP port through adb-shell, with no adb program. All its private calls are here."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from adb_shell import constants, exceptions
from adb_shell.adb_device import AdbDevice
from adb_shell.adb_message import AdbMessage
from adb_shell.hidden_helpers import _AdbTransactionInfo
from adb_shell.transport.tcp_transport import TcpTransport

from .keys import make_key, signers
from .link import TIMEOUT_S, Stream, WakingSocket

_FOR_EVER_S = 1e9
"""adb-shell's own deadlines are off: the socket has the only one."""

SECOND_CONNECTION_S = 2.0
"""A device that has just answered one connection answers another quickly, or never."""

_PROTOCOL_ERRORS = exceptions.InvalidCommandError, exceptions.InvalidResponseError, exceptions.InvalidChecksumError


class UnauthorisedError(ConnectionError):
    pass


class OneConnectionError(ConnectionError):
    """Android Studio's emulator stops listening while it has a connection. The adb server needs only that one."""


class DirectDevice:
    """Each open stream has a connection of its own, since adb-shell would stall one behind another."""

    def __init__(self, host: str, port: int, timeout_s: float = TIMEOUT_S) -> None:
        self.name, self._address = f"{host}:{port}", (host, port)
        self._spare = [_first_connection(self._address, timeout_s)]
        try:
            self._spare.append(_Connection(self._address, min(timeout_s, SECOND_CONNECTION_S)))
        except OSError as error:
            self.close()
            if isinstance(error, UnauthorisedError):
                raise
            raise OneConnectionError from error

    def open(self, service: str) -> Stream:
        try:
            connection = self._spare.pop()
        except IndexError:
            connection = _Connection(self._address, TIMEOUT_S)
        return _Stream(connection, service, self._spare)

    def close(self) -> None:
        while self._spare:
            self._spare.pop().transport.close()


class _Transport(TcpTransport):
    """adb-shell's own delays small packets, and spins once the device has gone."""

    def connect(self, transport_timeout_s: float) -> None:
        self.socket = WakingSocket.taking_over(socket.create_connection((self._host, self._port), transport_timeout_s))

    def close(self) -> None:
        """From any thread, any number of times."""
        if hasattr(self, "socket"):
            self.socket.close()

    def bulk_read(self, numbytes: int, transport_timeout_s: float) -> bytes:
        if numbytes > constants.MAX_ADB_DATA:
            raise ConnectionError("the device sent an oversized packet")
        if not (data := self.socket.recv(numbytes)):
            raise ConnectionResetError("the device hung up")
        return data

    def bulk_write(self, data: bytes, transport_timeout_s: float) -> int:
        self.socket.sendall(data)
        return len(data)


class _Connection:
    def __init__(self, address: tuple[str, int], timeout_s: float) -> None:
        self.transport, asked = _Transport(*address), []
        self.adb: Any = AdbDevice(self.transport, banner="timbertap")
        try:
            with self.failing_as_a_socket():
                self.adb.connect(signers(), timeout_s, timeout_s, _FOR_EVER_S, asked.append)
        except (exceptions.DeviceAuthError, OSError) as error:
            if asked or not isinstance(error, OSError):
                raise UnauthorisedError("unauthorised") from error
            raise

    @contextmanager
    def failing_as_a_socket(self) -> Iterator[None]:
        try:
            yield
        except _PROTOCOL_ERRORS as error:
            self.transport.close()
            raise ConnectionError("it does not answer in plain ADB") from error
        except OSError:
            self.transport.close()
            raise


class _Stream:
    def __init__(self, connection: _Connection, service: str, spare: list[_Connection]) -> None:
        self._connection, self._spare = connection, spare
        self._unread, self._ended, self._closed = b"", False, False
        connection.adb._local_id += 1
        self._info: Any = _AdbTransactionInfo(connection.adb._local_id, None, _FOR_EVER_S, _FOR_EVER_S, None)
        self.settimeout(TIMEOUT_S)
        self._send(constants.OPEN, service.encode() + b"\0")
        self._take_packet()
        if self._ended:
            self.close()
            raise ConnectionRefusedError(f"the device refused {service}")

    def recv(self, size: int) -> bytes:
        while not (self._unread or self._ended):
            self._take_packet()
        data, self._unread = self._unread[:size], self._unread[size:]
        return data

    def recv_ready(self) -> bytes:
        """What came while the last write waited for its receipt."""
        data, self._unread = self._unread, b""
        return data

    def sendall(self, data: bytes) -> None:
        most = self._connection.adb._maxdata
        for start in range(0, len(data), most):
            self._send(constants.WRTE, data[start : start + most])
            while self._take_packet() != constants.OKAY:
                if self._ended:
                    raise BrokenPipeError("the device closed the stream")

    def settimeout(self, seconds: float | None) -> None:
        self._connection.transport.socket.settimeout(seconds)

    def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        if self._ended and not self._spare:
            self._spare.append(self._connection)
        else:
            self._connection.transport.close()

    def _send(self, command: bytes, data: bytes = b"") -> None:
        if self._ended:
            raise BrokenPipeError("the device closed the stream")
        message = AdbMessage(command, self._info.local_id, self._info.remote_id or 0, data)
        with self._connection.failing_as_a_socket():
            self._connection.adb._io_manager.send(message, self._info)

    def _take_packet(self) -> bytes:
        expected = [constants.OKAY, constants.WRTE, constants.CLSE]
        with self._connection.failing_as_a_socket():
            command, self._info.remote_id, _, data = self._connection.adb._io_manager.read(expected, self._info, True)
        if command == constants.WRTE:
            self._unread += data
            self._send(constants.OKAY)
        self._ended = command == constants.CLSE
        return command


def _first_connection(address: tuple[str, int], timeout_s: float) -> _Connection:
    try:
        return _Connection(address, timeout_s)
    except UnauthorisedError:
        if signers():
            raise
    make_key()  # A device shows its prompt only to a client that offers a key.
    return _Connection(address, timeout_s)
