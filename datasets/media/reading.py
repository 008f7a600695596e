"""Reads pictures, folders of them and videos, as people really save them."""

import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.error import FFmpegError
from av.video.reformatter import VideoReformatter
from PIL import Image, ImageOps, ImageSequence

from ...basics.ahead import map_ahead
from ...basics.errors import InputError
from ...basics.frame import Frame, Pixels

_HEIF_SUFFIXES = {".heic", ".heif"}
_ANIMATED_SUFFIXES = {".png", ".apng", ".webp", ".avif"}
"""Such a file may hold a sequence. The further pictures of a JPEG, TIFF or HEIF file are previews or pages."""

PICTURE_SUFFIXES = {".jpg", ".jpeg", ".jpe", ".jfif", ".bmp", ".tif", ".tiff"} | _HEIF_SUFFIXES | _ANIMATED_SUFFIXES
VIDEO_SUFFIXES = {".mp4", ".mkv", ".webm", ".gif", ".mov", ".m4v", ".avi", ".3gp", ".flv", ".ts", ".mts", ".h264"}
MOST_PIXELS = 40_000_000
"""An 8K screen has 33 million."""

PICTURE_PERIOD_S = 0.1
"""Pictures in a folder carry no times."""

TALLEST_VIDEO = 800
"""A portrait video is decoded to half its size until it is no taller than this, which loses the detector nothing."""

type Complain = Callable[[str], None]


def files_of(path: Path) -> list[Path]:
    """A file itself, or the pictures and videos in and under a folder, with `frame2` before `frame10`."""
    if not path.exists():
        raise InputError(f"{path} does not exist: give a picture, a video, or a folder of them.")
    if not path.is_dir():
        return [path]
    files = [file for file in path.rglob("*") if file.suffix.lower() in PICTURE_SUFFIXES | VIDEO_SUFFIXES]
    files = [
        file for file in files if file.is_file() and not any(p.startswith(".") for p in file.relative_to(path).parts)
    ]
    if not files:
        raise InputError(
            f"{path} holds no picture or video: give a folder with PNG, JPEG, MP4, MKV, WebM or GIF files."
        )
    return sorted(files, key=natural_order)


def is_picture(path: Path) -> bool:
    return path.suffix.lower() in PICTURE_SUFFIXES


def is_still(path: Path) -> bool:
    """A picture, and no animation."""
    if path.suffix.lower() in _ANIMATED_SUFFIXES:
        with suppress(InputError), _opened(path) as picture:
            return not getattr(picture, "is_animated", False)
    return is_picture(path)


def natural_order(path: Path) -> list[str | int]:
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"(\d+)", str(path).casefold()))]


def read_frames(files: list[Path], complain: Complain) -> Iterator[Frame]:
    """A bad file among others is complained of and passed over. If all are bad, the last complaint is raised."""
    time_s, any_read = 0.0, False
    # Two at a time, since a large PNG takes longer to decode than to read.
    stills = map_ahead(lambda file: read_picture(file) if is_still(file) else None, files, threads=2)
    for file, still in zip(files, stills, strict=True):
        try:
            if (pixels := still.result()) is not None:
                yield Frame(pixels, time_s, file=file)
                time_s, any_read = time_s + PICTURE_PERIOD_S, True
                continue
            start_s = time_s
            for index, frame in enumerate(_read_animation(file) if is_picture(file) else read_video(file, complain)):
                yield Frame(frame.pixels, start_s + frame.time_s, file=file, index=index)
                time_s, any_read = start_s + frame.time_s + PICTURE_PERIOD_S, True
        except InputError as error:
            if file == files[-1] and not any_read:
                raise
            complain(str(error))


def read_picture(path: Path) -> Pixels:
    """Upright, in BGR."""
    with _opened(path) as picture:
        ImageOps.exif_transpose(picture, in_place=True)
        return _pixels_of(picture)


def _read_animation(path: Path) -> Iterator[Frame]:
    time_s = 0.0
    with _opened(path) as animation:
        for picture in ImageSequence.Iterator(animation):
            yield Frame(_pixels_of(picture), time_s)
            time_s += picture.info.get("duration", 0) / 1000 or PICTURE_PERIOD_S


def _pixels_of(picture: Image.Image) -> Pixels:
    if picture.mode.startswith("I;16"):  # Pillow would clip these to white, not scale them.
        picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    pixels = (picture if picture.mode == "RGB" else picture.convert("RGB")).tobytes("raw", "BGR")
    return np.frombuffer(pixels, np.uint8).reshape(picture.height, picture.width, 3)


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    if path.suffix.lower() in _HEIF_SUFFIXES:  # FFmpeg would give one tile of a phone's picture.
        from pillow_heif import register_heif_opener

        register_heif_opener()
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path) as picture:
            _check_size(path, picture.size)
            yield picture
    except Image.DecompressionBombError as error:
        raise _too_large(path) from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise InputError(f"{path} is not a readable picture: save it again as PNG or JPEG.") from error


def read_video(path: Path, complain: Complain) -> Iterator[Frame]:
    """Upright BGR frames, with their times from the first."""
    unreadable = InputError(f"{path} is not a readable picture or video: give a PNG, JPEG, MP4, MKV, WebM or GIF.")
    count, first_s, time_s, damaged = 0, None, 0.0, False
    try:
        # A file object, since FFmpeg would take some names for addresses. Only formats that name no other file.
        with path.open("rb") as file, av.open(file, "r", options={"format_whitelist": _FORMATS}) as container:
            if not container.streams.video:
                raise unreadable
            stream = container.streams.video[0]
            promised_s, converter = _promised_s(container, stream), VideoReformatter()
            pixel_shape = float(stream.sample_aspect_ratio or 1)
            width, height = stream.codec_context.width, stream.codec_context.height
            _check_size(path, _in_square_pixels(width, height, pixel_shape))
            try:
                for decoded in container.decode(stream):
                    now_s = time_s + 1 / 30 if decoded.time is None else decoded.time
                    first_s = now_s if first_s is None else first_s
                    count, time_s = count + 1, now_s
                    yield Frame(_upright(decoded, pixel_shape, converter), now_s - first_s)
                last_s = float(decoded.duration * decoded.time_base) if count and decoded.duration else 0  # pyright: ignore
                damaged = promised_s - time_s - last_s > 0.25
            except FFmpegError:
                damaged = True
    except (FFmpegError, OSError) as error:
        raise unreadable from error
    if not count:
        raise unreadable
    if damaged:
        complain(f"{path} is cut off after {count} frames: they were read, and the rest is not in the file.")


_FORMATS = "mov,mp4,matroska,webm,gif,avi,h264,mpegts,flv,png_pipe,jpeg_pipe"


def _promised_s(container: Any, stream: Any) -> float:  # noqa: ANN401
    """When the file's header says that the video ends. Sound may run on after it."""
    if stream.duration:
        return float((stream.duration + (stream.start_time or 0)) * stream.time_base)
    if stamp := stream.metadata.get("DURATION"):
        return sum(float(part) * 60**power for power, part in enumerate(reversed(stamp.split(":"))))
    return (container.duration or 0) / av.time_base if len(container.streams) == 1 else 0


def _in_square_pixels(width: int, height: int, pixel_shape: float) -> tuple[int, int]:
    """`pixel_shape` is a stored pixel's width over its height. Stretching, unlike squeezing, loses nothing."""
    return round(width * max(1, pixel_shape)), round(height / min(1, pixel_shape))


def _upright(decoded: av.VideoFrame, pixel_shape: float, converter: Any) -> Pixels:  # noqa: ANN401
    turns, step = round(decoded.rotation / 90) % 4, 1
    shown = _in_square_pixels(decoded.width, decoded.height, pixel_shape)
    width, height = shown[::-1] if turns % 2 else shown
    while height > width and height // step > 1.5 * TALLEST_VIDEO:
        step *= 2
    size = {"width": shown[0] // step, "height": shown[1] // step}
    pixels = converter.reformat(decoded, format="bgr24", interpolation="FAST_BILINEAR", **size).to_ndarray()
    return np.ascontiguousarray(np.rot90(pixels, turns)) if turns else pixels


def _check_size(path: Path, size: tuple[int, int]) -> None:
    if size[0] * size[1] > MOST_PIXELS:
        raise _too_large(path)


def _too_large(path: Path) -> InputError:
    return InputError(f"{path} has more than {MOST_PIXELS // 10**6} million pixels: crop it or scale it down.")
