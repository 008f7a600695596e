"""What a picture's file says besides its pixels. It may name a place or a person, so none of it is kept."""

from PIL import ExifTags, Image

_JPEG_START, _JPEG_SCAN, _JPEG_END = b"\xff\xd8", 0xDA, b"\xff\xd9"
_JPEG_NOTES = {*range(0xE1, 0xEE), 0xEF, 0xFE}
"""EXIF, XMP, comments and the like. Segments E0 and EE say how to read the colours."""

_PNG_SIGNATURE_BYTES = 8
_PNG_ESSENTIALS = b"IHDR", b"PLTE", b"IDAT", b"IEND"


def orientation_of(picture: Image.Image) -> int:
    """As EXIF numbers it: 1 is upright."""
    # Pillow decodes all of a PNG to look for EXIF that it has not met yet.
    return picture.getexif().get(ExifTags.Base.Orientation, 1) if picture.format != "PNG" or picture.info else 1


def without_metadata(data: bytes) -> bytes:
    """The same JPEG or PNG. Saving it again with Pillow would change a JPEG's pixels, and take 50 times as long."""
    return b"".join(_jpeg_parts(data) if data.startswith(_JPEG_START) else _png_parts(data))


def _jpeg_parts(data: bytes) -> list[bytes]:
    parts, at = [_JPEG_START], len(_JPEG_START)
    while 0 <= (at := data.find(b"\xff", at)) < len(data) - 1 and (marker := data[at + 1]) != _JPEG_SCAN:
        end = at + 1 if marker == 0xFF else at + 2 + int.from_bytes(data[at + 2 : at + 4])  # FF may be padding.
        if marker not in _JPEG_NOTES:
            parts.append(data[at:end])
        at = end
    end = data.find(_JPEG_END, at)  # Phones put whole videos after it.
    return [*parts, data[at:end] if end > 0 else data[at:], _JPEG_END]


def _png_parts(data: bytes) -> list[bytes]:
    parts, at = [data[:_PNG_SIGNATURE_BYTES]], _PNG_SIGNATURE_BYTES
    while at < len(data):
        end = at + 12 + int.from_bytes(data[at : at + 4])  # A length, a name, the content and a checksum.
        if data[at + 4 : at + 8] in _PNG_ESSENTIALS:
            parts.append(data[at:end])
        at = end
    return parts
