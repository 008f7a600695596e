import io
import struct
import tracemalloc
from contextlib import suppress

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from phone import h264_encoder

from timbertap.basics.frame import is_black
from timbertap.control.android.cameras import parse_screencap, read_screenrecord_frame
from timbertap.control.android.link import LinkError
from timbertap.control.android.scrcpy_wire import decode, read_packets, touch_message


class Bytes(io.BytesIO):
    def recv(self, size):
        return self.read(min(size, 1000))


def scrcpy_stream(major):
    encoder = h264_encoder((64, 96))
    start = b"h264" + (struct.pack(">I", 1 << 31) if major == 4 else b"") + struct.pack(">II", 64, 96)
    packets = [(1 << (62 if major == 4 else 63), encoder.extradata)]
    for grey in (40, 120, 200):
        frame = av.VideoFrame.from_ndarray(np.full((96, 64, 3), grey, np.uint8), "bgr24")
        packets += [(grey, bytes(packet)) for packet in encoder.encode(frame)]
    return start + b"".join(struct.pack(">QI", flags, len(data)) + data for flags, data in packets)


def test_touches_equal_the_real_clients_bytes():
    down = "02 00 ffffffffffffffff 00000064 000000c8 01c2 0320 ffff 00000001 00000001"
    up = "02 01 ffffffffffffffff 00000064 000000c8 01c2 0320 0000 00000001 00000000"
    assert [touch_message(state, (100, 200), (450, 800)) for state in (True, False)] == [
        *map(bytes.fromhex, (down, up))
    ]


@pytest.mark.parametrize("major", [3, 4])
def test_each_scrcpy_packet_gives_its_picture_at_once(major):
    pictures = decode(read_packets(Bytes(scrcpy_stream(major)), major))
    assert [next(pictures).mean() for _ in range(3)] == pytest.approx([40, 120, 200], abs=4)


@pytest.mark.parametrize("warning", [b"", b"WARNING: linker: unused DT entry\n[Warning] Multiple displays\n"])
@pytest.mark.parametrize("colour_space", [b"", b"\1\0\0\0"])
@pytest.mark.parametrize(
    ("kind", "red"), [(1, b"\xf8\0\0\xff"), (2, b"\xf8\0\0\0"), (4, b"\0\xf8"), (5, b"\0\0\xf8\xff")]
)
def test_screencap_in_each_form(warning, colour_space, kind, red):
    picture = parse_screencap(warning + struct.pack("<3I", 3, 2, kind) + colour_space + red * 6)
    assert picture.tolist() == [[[0, 0, 248]] * 3] * 2


def test_screenrecord_rows_may_be_padded():
    data = struct.pack("<5I", 16 + 16, 2, 2, 8, 3) + (b"\1\2\3" * 2 + b"\xee\xee") * 2
    assert read_screenrecord_frame(Bytes(data)).tolist() == [[[3, 2, 1]] * 2] * 2


PARSERS = [
    (struct.pack("<4I", 4, 4, 1, 0) + bytes(64), lambda data: [parse_screencap(data)]),
    (struct.pack("<5I", 64, 4, 4, 12, 3) + bytes(48), lambda data: [read_screenrecord_frame(Bytes(data))]),
    (scrcpy_stream(3), lambda data: decode(read_packets(Bytes(data), 3))),
    (scrcpy_stream(4), lambda data: decode(read_packets(Bytes(data), 4))),
]


@pytest.mark.parametrize(("clean", "parse"), PARSERS, ids=["screencap", "screenrecord", "scrcpy 3", "scrcpy 4"])
@given(
    st.integers(0, 80),
    st.sampled_from([b"\xff" * 4, b"\0\0\0\x7f", b"\0\x7f\0\0"]) | st.binary(max_size=8),
    st.floats(0, 1.5),
)
def test_damaged_streams_fail_cleanly_and_take_little_memory(clean, parse, place, damage, kept):
    data = (clean[:place] + damage + clean[place + len(damage) :])[: int(kept * len(clean))]
    tracemalloc.start()
    with suppress(LinkError):
        for picture in parse(data):
            assert picture.shape[2] == 3
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2**21


def test_a_black_frame_may_have_a_bright_pixel_and_a_gesture_bar():
    picture = np.zeros((1600, 900, 3), np.uint8)
    picture[0, 0] = picture[1570:1582, 300:600] = 255
    assert is_black(picture)
    picture[:, 300:600] = 40  # A trunk at night.
    assert not is_black(picture)
