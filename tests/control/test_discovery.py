"""States that one healthy adbd cannot show, from a stand-in adb server."""

import socketserver
import threading

import adbutils
import pytest

from timbertap.basics.errors import InputError
from timbertap.control.android import discovery, server


@pytest.fixture
def listed(monkeypatch):
    """The serials and states that the server lists. Their services are all refused."""
    states = {}

    class Answer(socketserver.StreamRequestHandler):
        def handle(self):
            if length := self.rfile.read(4):
                listing = "".join(f"{serial}\t{state}\n" for serial, state in states.items()).encode()
                is_listing = self.rfile.read(int(length, 16)) == b"host:devices"
                self.wfile.write(b"OKAY%04x%s" % (len(listing), listing) if is_listing else b"FAIL0002no")

    with socketserver.TCPServer(("127.0.0.1", 0), Answer) as stand_in:
        monkeypatch.setattr(server, "_client", adbutils.AdbClient(*stand_in.server_address))
        monkeypatch.setattr(discovery, "_probe", lambda port: None)
        threading.Thread(target=stand_in.serve_forever, args=(0.01,)).start()
        yield states
        stand_in.shutdown()


@pytest.mark.parametrize(
    ("states", "wanted", "words"),
    [
        ({}, None, "No Android device was found"),
        ({"A1": "unauthorized"}, None, "A1 is unauthorised: accept"),
        ({"A1": "offline"}, None, "A1 is offline"),
        ({"A1": "device", "B2": "offline"}, "B2", "B2 is offline"),
        ({"A1": "device", "B2": "device"}, None, r"several devices \(A1, B2\).*--device"),
        ({"A1": "device"}, "B2", "choose one of A1"),
    ],
)
def test_a_device_that_cannot_be_chosen_is_named_with_its_remedy(listed, states, wanted, words):
    listed |= states
    with pytest.raises(InputError, match=words):
        discovery.find_device(wanted)


def test_the_only_ready_device_needs_no_choosing(listed):
    listed |= {"A1": "offline", "B2": "device"}
    assert discovery.find_device().name == "B2"
