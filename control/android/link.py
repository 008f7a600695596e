"""All that the bot needs of ADB: open a service on a device, and get a stream of bytes."""

import re
import select
import socket
import struct
from contextlib import closing, suppress
from typing import Protocol

from ...basics.errors import TimbertapError

TIMEOUT_S = 5.0
START_S = 10.0
"""For a Java program to start on the device. scrcpy's own client waits as long."""

MOST_PIXELS = 4096 * 4096
MOST_BYTES = 4 * MOST_PIXELS + 2**16
_CHUNK = 2**20


class LinkError(TimbertapError):
    """The link broke, or a method does not work on this device. Another try or another method may do."""


class Stream(Protocol):
    """As a socket, and failing as one, with OSError. Only `close` may come from a second thread."""

    def recv(self, size: int, /) -> bytes: ...

    def recv_ready(self) -> bytes:
        """What has already come, without waiting."""
        ...

    def sendall(self, data: bytes, /) -> None: ...

    def settimeout(self, seconds: float | None, /) -> None: ...

    def close(self) -> None: ...


class WakingSocket(socket.socket):
    """Closing it wakes a thread that is reading."""

    @classmethod
    def taking_over(cls, plain: socket.socket) -> WakingSocket:
        timeout_s = plain.gettimeout()
        stream = cls(fileno=plain.detach())
        stream.settimeout(timeout_s)
        stream.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Nagle's algorithm would add 40 ms.
        return stream

    def recv_ready(self) -> bytes:
        return self.recv(_CHUNK) if self.fileno() >= 0 and select.select([self], [], [], 0)[0] else b""

    def close(self) -> None:
        with suppress(OSError):
            self.shutdown(socket.SHUT_RDWR)
        super().close()


class Device(Protocol):
    name: str

    def open(self, service: str) -> Stream:
        """Raises ConnectionRefusedError if the device is there but nothing offers the service."""
        ...

    def close(self) -> None: ...


def read_exactly(stream: Stream, size: int) -> bytearray:
    """Memory grows only with what arrives, whatever size a header claims."""
    data = bytearray()
    while len(data) < size:
        if not (part := stream.recv(min(size - len(data), _CHUNK))):
            raise LinkError(f"the stream ended{_quoted(data)}")
        data += part
    return data


def read_until(stream: Stream, pattern: bytes) -> str:
    data = bytearray()
    while not re.search(pattern, data):
        if len(data) > _CHUNK or not (part := stream.recv(4096)):
            raise LinkError(f"the answer broke off{_quoted(data)}")
        data += part
    return data.decode(errors="replace")


def run(device: Device, command: str, silent_s: float = TIMEOUT_S) -> bytearray:
    """What a shell command prints. Commands are built of constants and numbers, never of the user's text."""
    data = bytearray()
    with closing(device.open(f"exec:{command}")) as stream:
        stream.settimeout(silent_s)
        while part := stream.recv(_CHUNK):
            data += part
            if len(data) > MOST_BYTES:
                raise LinkError(f"`{command}` prints without end")
    return data


def read_property(device: Device, name: str) -> str:
    return first_words(run(device, f"getprop {name}"))


def push(device: Device, data: bytes, path: str) -> None:
    """By the sync service, as SYNC.TXT in adb's source has it. Each library's own push serves only its transport."""
    parts = [(b"SEND", f"{path},{0o100644}".encode())]
    parts += [(b"DATA", data[start : start + 2**16]) for start in range(0, len(data), 2**16)]
    with closing(device.open("sync:")) as stream:
        for kind, payload in parts:
            stream.sendall(struct.pack("<4sI", kind, len(payload)) + payload)
        stream.sendall(struct.pack("<4sI", b"DONE", 0))
        if read_exactly(stream, 8)[:4] != b"OKAY":
            raise LinkError(f"the device would not store {path}")


def first_words(data: bytes | bytearray) -> str:
    """A program's complaint, or nothing if this is not text."""
    text = " ".join(data[:200].decode(errors="replace").split())
    return text if text.isascii() and text.isprintable() else ""


def _quoted(data: bytearray) -> str:
    return f" after {words!r}" if (words := first_words(data)) else ""
