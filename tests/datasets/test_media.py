"""Files as people really save them read as the clean form does."""

import struct
import zlib

import cv2
import numpy as np
import pillow_heif
import pytest
from command import in_process
from footage import at_rest, write_video
from PIL import Image

from timbertap.datasets.media.reading import read_video

TRUTHS = list(at_rest(0, 5))
PICTURES = [picture for picture, _, _ in TRUTHS]
STATES = [list(state[1:]) for _, state, _ in TRUTHS]


def states_in(path):
    return [line["state"][1:] for line in in_process("replay", path, "--stills", "--json").succeeded().lines]


def as_image(picture):
    return Image.fromarray(picture[..., ::-1])


def turned_by_exif(picture, path):
    exif = Image.Exif()
    exif[0x0112] = 6
    as_image(picture).rotate(90, expand=True).save(path, "JPEG", exif=exif, quality=90)


def as_animation(path):
    first, *rest = map(as_image, PICTURES)
    first.save(path, save_all=True, append_images=rest, duration=100)


def changing_size(path):
    halves = PICTURES[:2], [cv2.resize(picture, (450, 800)) for picture in PICTURES[2:]]
    parts = [write_video(path.with_name(f"{index}.h264"), half) for index, half in enumerate(halves)]
    path.write_bytes(b"".join(part.read_bytes() for part in parts))


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("plain.mp4", lambda path: write_video(path, PICTURES)),
        ("variable.mkv", lambda path: write_video(path, PICTURES, times_ms=[0, 17, 900, 910, 4000])),
        ("turned.mp4", lambda path: write_video(path, [np.rot90(each, -1).copy() for each in PICTURES], rotation=90)),
        ("wide.mp4", lambda path: write_video(path, [np.pad(each, ((0, 0), (390, 390), (0, 0))) for each in PICTURES])),
        ("소리.MP4", lambda path: write_video(path, PICTURES, sound=True)),
        ("vp8.webm", lambda path: write_video(path, PICTURES, "libvpx")),
        ("resized.h264", changing_size),
        ("squeezed.mp4", lambda path: write_video(path, [each[:, ::2].copy() for each in PICTURES], pixel_shape=2)),
        ("loop.gif", as_animation),
        ("loop.webp", as_animation),
        ("loop.png", as_animation),
    ],
)
def test_videos(tmp_path, name, save):
    save(tmp_path / name)
    assert states_in(tmp_path / name) == STATES


def test_a_folder_of_every_kind_of_picture(tmp_path):
    as_image(PICTURES[0]).convert("L").save(tmp_path / "장면1.png")
    as_image(PICTURES[1]).quantize().save(tmp_path / "장면2.PNG")
    as_image(PICTURES[2]).convert("RGBA").save(tmp_path / "장면10.png")
    turned_by_exif(PICTURES[3], tmp_path / "장면11.JPG")
    as_image(PICTURES[4]).save(tmp_path / "장면100.webp")
    for stray in (".DS_Store", "._장면1.png", "notes.txt"):
        (tmp_path / stray).write_bytes(b"\0\1")
    assert states_in(tmp_path) == STATES


def test_a_folder_of_what_phones_and_browsers_save(tmp_path):
    pillow_heif.from_pillow(as_image(PICTURES[0])).save(tmp_path / "1.HEIC", tile_size=256)
    as_image(PICTURES[1]).save(tmp_path / "2.avif", speed=10)
    as_image(PICTURES[2]).save(tmp_path / "3.jfif")
    as_animation(tmp_path / "4.webp")
    assert states_in(tmp_path) == STATES[:3] + STATES


def test_a_video_is_given_in_square_pixels(tmp_path):
    video = write_video(tmp_path / "a.mp4", [PICTURES[0][::2].copy()], pixel_shape="1/2")
    assert next(read_video(video, pytest.fail)).pixels.shape == PICTURES[0].shape


def test_one_bad_picture_is_named_and_the_rest_are_read(tmp_path):
    as_image(PICTURES[0]).save(tmp_path / "2.png")
    (tmp_path / "1.png").write_bytes(b"not a picture")
    output = in_process("replay", tmp_path, "--json").succeeded()
    assert (len(output.lines), "1.png is not a readable picture" in output.err) == (1, True)


def test_a_cut_off_video_gives_what_is_there(tmp_path):
    video = write_video(tmp_path / "cut.mkv", PICTURES * 40)
    video.write_bytes(video.read_bytes()[: video.stat().st_size // 2])
    output = in_process("replay", video, "--json").succeeded()
    assert 20 < len(output.lines) < 200
    assert "cut off" in output.err


@pytest.mark.parametrize(
    ("name", "content"), [("absent.mp4", None), ("empty.mp4", b""), ("text.mkv", b"hello"), ("bad.png", b"\x89PNG")]
)
def test_what_is_no_media_is_refused_by_name(tmp_path, name, content):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    in_process("replay", tmp_path / name).refused(name)


@pytest.mark.parametrize("side", [8_000, 100_000])
def test_a_huge_picture_is_refused_from_its_header(tmp_path, side):
    chunks = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0), b"IDAT"
    body = b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )
    (tmp_path / "huge.png").write_bytes(b"\x89PNG\r\n\x1a\n" + body)
    in_process("replay", tmp_path / "huge.png").refused("huge.png", "million pixels")
