"""A picture in a report, with the size at which it is shown."""

from dataclasses import dataclass, field
from io import BytesIO
from typing import Self

# The width of the text on an A4 page, and the most that half of it leaves for a figure.
TEXT_INCHES = 6.7
_HALF_INCHES = 3.4
_MOST_HEIGHT_INCHES = 8.3
MEDIA_TYPES = {"png": "image/png", "svg": "image/svg+xml"}


@dataclass(frozen=True)
class Image:
    """A picture's file, with its width and height on the page."""

    content: bytes = field(repr=False)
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
        return cls.fitted(content, media_type, (width, height), most_height)

    @classmethod
    def fitted(
        cls,
        content: bytes,
        media_type: str,
        inches: tuple[float, float],
        most_height: float | None = None,
    ) -> Self:
        """Give a picture its size, or a smaller one if the page needs that."""
        width, height = inches
        scale = min(1, TEXT_INCHES / width, (most_height or _MOST_HEIGHT_INCHES) / height)
        return cls(content, media_type, (width * scale, height * scale))

    @property
    def shape(self) -> str:
        """`half` if two such can stand side by side, else `wide`."""
        return "half" if self.inches[0] <= _HALF_INCHES else "wide"
