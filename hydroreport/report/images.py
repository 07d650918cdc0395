"""A picture in a report, with the size at which it is shown."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from io import BytesIO
from math import prod
from typing import Self

from hydroreport.errors import InputError
from hydroreport.files import MAX_PICTURE_BYTES
from hydroreport.messages import Message

# The width of the text on an A4 page, and the most that half of it leaves for a figure.
TEXT_INCHES = 6.7
_HALF_INCHES = 3.4
_MOST_HEIGHT_INCHES = 8.3
MAX_PICTURE_PIXELS = 50_000_000
_MOST_PIXELS_ACROSS = 2400  # over 300 dpi at the width of the text
MEDIA_TYPES = {"png": "image/png", "svg": "image/svg+xml"}


@dataclass(frozen=True)
class Image:
    """A picture's file, with its width and height on the page."""

    read: Callable[[], bytes] = field(repr=False)  # a figure may still be being compressed
    media_type: str
    inches: tuple[float, float]

    @classmethod
    def from_bytes(cls, content: bytes, most_height: float | None = None) -> Self:
        """Open a PNG or JPEG at its own resolution, or smaller if the page needs that."""
        from PIL import Image as Pillow

        with Pillow.open(BytesIO(content), formats=["PNG", "JPEG"]) as opened:
            dots_per_inch = float(opened.info.get("dpi", (0,))[0]) or 96
            width, height = (side / dots_per_inch for side in opened.size)
            media_type = "image/png" if opened.format == "PNG" else "image/jpeg"
        return cls.fitted(lambda: content, media_type, (width, height), most_height)

    @classmethod
    def fitted(
        cls,
        read: Callable[[], bytes],
        media_type: str,
        inches: tuple[float, float],
        most_height: float | None = None,
    ) -> Self:
        """Give a picture its size, or a smaller one if the page needs that."""
        width, height = inches
        scale = min(1, TEXT_INCHES / width, (most_height or _MOST_HEIGHT_INCHES) / height)
        return cls(read, media_type, (width * scale, height * scale))

    @property
    def file_name(self) -> str:
        """A name that is safe on any system, and that no other picture has."""
        suffix = self.media_type.removeprefix("image/")
        return f"picture-{hashlib.sha256(self.read()).hexdigest()[:12]}.{suffix}"

    @property
    def shape(self) -> str:
        """`half` if two such can stand side by side, else `wide`."""
        return "half" if self.inches[0] <= _HALF_INCHES else "wide"


@lru_cache(maxsize=8)  # the panel writes the report again as the user types
def own_picture(name: str, content: bytes) -> Image:
    """Check a user's picture, and copy it upright, no finer than print needs.

    The copy has none of a photograph's hidden data, such as where it was taken.
    """
    from PIL import Image as Pillow
    from PIL import ImageOps

    limits = {"megabytes": MAX_PICTURE_BYTES // 10**6, "megapixels": MAX_PICTURE_PIXELS // 10**6}
    too_large = InputError(Message("picture-too-large", name=name, **limits))
    try:
        with Pillow.open(BytesIO(content), formats=["PNG", "JPEG"]) as opened:
            if len(content) > MAX_PICTURE_BYTES or prod(opened.size) > MAX_PICTURE_PIXELS:
                raise too_large
            format, mode = ("png", "RGBA") if opened.format == "PNG" else ("jpeg", "RGB")
            dots_per_inch = max(float(opened.info.get("dpi", (0,))[0]), 96)
            picture = ImageOps.exif_transpose(opened).convert(mode)
    except Pillow.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError):  # Pillow's word for a damaged PNG
        raise InputError(Message("template-picture-unreadable", name=name)) from None
    inches = picture.width / dots_per_inch, picture.height / dots_per_inch
    picture.thumbnail((_MOST_PIXELS_ACROSS, _MOST_PIXELS_ACROSS))
    picture.info.clear()
    copy = BytesIO()
    picture.save(copy, format, quality=90)
    return Image.fitted(copy.getvalue, f"image/{format}", inches)
