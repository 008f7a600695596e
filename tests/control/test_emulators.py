"""What stock emulators do that a healthy adbd cannot show, from a stand-in that speaks ADB's first words."""

import socket
import struct
import threading
from contextlib import contextmanager, suppress

import pytest

from timbertap.basics.errors import InputError
from timbertap.control.android import discovery, emulators, server
from timbertap.control.android.android import Android
from timbertap.control.android.methods import Choices
from timbertap.control.android.scrcpy import find_jar

OFFERED_KEY = 3


@contextmanager
def emulator(wants_key=False, one_connection=False):
    """Yields its name and the packets that it hears. It refuses every service, as BlueStacks does with ADB off."""
    listener, heard = socket.create_server(("127.0.0.1", 0)), []

    def talk(client):
        def send(command, first, second, data=b""):
            word = int.from_bytes(command, "little")
            client.sendall(struct.pack("<6I", word, first, second, len(data), sum(data), word ^ 0xFFFFFFFF) + data)

        with suppress(OSError, struct.error), client, client.makefile("rb") as stream:
            while True:
                command, first, _, length = struct.unpack("<4s3I8x", stream.read(24))
                heard.append((command, first, stream.read(length)))
                if command == b"OPEN":
                    send(b"CLSE", 0, first)
                elif not wants_key:
                    send(b"CNXN", 0x01000000, 4096, b"device::\0")
                elif heard[-1][:2] == (b"AUTH", OFFERED_KEY):
                    return
                else:
                    send(b"AUTH", 1, 0, bytes(20))

    def serve():
        with suppress(OSError):
            while True:
                client = listener.accept()[0]
                if one_connection:
                    listener.close()
                threading.Thread(target=talk, args=(client,), daemon=True).start()

    with listener:
        name = f"127.0.0.1:{listener.getsockname()[1]}"
        threading.Thread(target=serve, daemon=True).start()
        yield name, heard


@pytest.fixture(autouse=True)
def no_server(monkeypatch, private_home):
    for name in ("HOME", "USERPROFILE", "PROGRAMDATA"):
        monkeypatch.setenv(name, str(private_home))
    monkeypatch.setattr(server, "is_running", lambda: False)
    monkeypatch.setattr(server, "listed_devices", dict)
    monkeypatch.setattr(server, "connect", lambda name: None)


def test_an_emulator_with_adb_off_gets_the_setting_to_change():
    with emulator() as (name, _), pytest.raises(InputError, match="Settings, Advanced, Android Debug Bridge"):
        Android(name, Choices(), print)


def test_bluestacks_settings_give_its_port_and_its_switch(private_home):
    (folder := private_home / "BlueStacks_nxt").mkdir()
    (folder / "bluestacks.conf").write_text('bst.enable_adb_access="0"\nbst.instance.Pie64.status.adb_port="61234"\n')
    assert {61234, 16384 + 2, 16416 - 1} <= emulators.emulator_ports()
    assert "BlueStacks has ADB switched off" in discovery.why_none_is_ready({})


def test_a_user_with_no_key_gets_one_and_the_device_is_offered_it(private_home):
    public, offers = private_home / ".android" / "adbkey.pub", set()
    for _ in ("no key at all", "only its private half"):
        with emulator(wants_key=True) as (name, heard), pytest.raises(InputError, match="accept the debugging prompt"):
            discovery.find_device(name)
        assert heard[-1] == (b"AUTH", OFFERED_KEY, public.read_bytes() + b"\0")
        offers.add(public.read_bytes())
        public.unlink()
    assert [path.name for path in public.parent.iterdir()] == ["adbkey"]
    assert len(offers) == 1


def test_an_emulator_that_takes_one_connection_is_handed_to_the_server(monkeypatch):
    listed = {}
    monkeypatch.setattr(server, "listed_devices", lambda: listed)
    monkeypatch.setattr(server, "connect", lambda name: listed.update({name: "device"}))
    with emulator(one_connection=True) as (name, _):
        assert isinstance(discovery.find_device(name), server.ServerDevice)


def test_without_a_server_it_says_that_one_is_needed(monkeypatch):
    monkeypatch.setattr(discovery, "LISTING_S", 0)
    with emulator(one_connection=True) as (name, _), pytest.raises(InputError, match="one connection only"):
        discovery.find_device(name)


def test_scrcpy_is_found_behind_scoops_shim(tmp_path, monkeypatch):
    jar = tmp_path / "apps/scrcpy/current/scrcpy-server"
    jar.parent.mkdir(parents=True)
    jar.touch()
    monkeypatch.setattr("shutil.which", lambda _: tmp_path / "shims/scrcpy.exe")
    assert find_jar(None) == jar
