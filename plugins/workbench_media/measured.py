"""What comes of one file."""

import io
from dataclasses import dataclass

from PIL import Image

THUMBNAIL_SIDE = 160


class Unusable(Exception):
    """A file that gives no row. The message is the reason, in a few words."""


@dataclass(frozen=True)
class Measured:
    """A file's numbers by column, and its thumbnail as a JPEG.

    Attributes:
        doubt: What may make the numbers mislead, in a few words.
    """

    values: dict[str, float]
    thumbnail: bytes
    doubt: str = ""


def as_jpeg(image: Image.Image) -> bytes:
    content = io.BytesIO()
    # Without subsampling, thin coloured lines keep their colour.
    image.save(content, "JPEG", quality=70, subsampling=0, optimize=True)
    return content.getvalue()
