#!/usr/bin/python3 -IS
"""Any of the stand-in device's programs: hands its name, arguments and output to the phone, and lives as long as it."""

import _socket as socket  # A fifth of the start-up time of `socket`.
import sys

folder, _, name = sys.argv[0].rpartition("/")
descriptors = [1, 0] if "com.shxyke.MaaTouch.App" in sys.argv else [1]
# Sockets have to be made here, inside the device's network namespace.
for argument in sys.argv:
    if argument.startswith("scid="):
        listener = socket.socket(socket.AF_UNIX)
        listener.bind(f"\0scrcpy_{argument[5:]}")
        listener.listen()
        descriptors.append(listener.fileno())
if name == "app_process":
    from posix import environ, stat

    stat(environ[b"CLASSPATH"])  # Java would fail as well without its file.
phone = socket.socket(socket.AF_UNIX)
phone.connect(f"{folder}/phone.socket")
rights = b"".join(descriptor.to_bytes(4, sys.byteorder) for descriptor in descriptors)
phone.sendmsg(["\0".join([name, *sys.argv[1:]]).encode()], [(socket.SOL_SOCKET, socket.SCM_RIGHTS, rights)])
phone.recv(1)
