"""A picture file as an upright array of a size that is quick to measure."""

import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import numpy as np
from PIL import Image, ImageOps

from workbench.api import Floats
from workbench_media.measured import Unusable

# Pillow would hand some other formats, such as EPS, to an outside program.
_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "TIFF", "WEBP", "PPM", "AVIF")
MAX_PIXELS = 80_000_000
_SHORTEST, _LONGEST = 128, 512
_TOO_LARGE = f"over the limit of {MAX_PIXELS // 10**6} megapixels"


@dataclass(frozen=True, eq=False)
class Photo:
    """A decoded picture.

    Attributes:
        rgb: Rows × columns × 3, from 0 to 1.
        alpha: Each pixel's opacity, or None if all are opaque.
        scale: The file's pixels to one of these.
    """

    rgb: Floats
    alpha: Floats | None
    scale: float

    def flattened(self) -> Floats:
        """On white, or on black if what is opaque is light."""
        if self.alpha is None:
            return self.rgb
        alpha = self.alpha[..., None]
        is_light = (self.rgb * alpha).mean() > 0.75 * alpha.mean()
        return self.rgb * alpha + (1 - alpha) * (0.0 if is_light else 1.0)


def decode(file: Path | IO[bytes]) -> Photo:
    try:
        with warnings.catch_warnings():
            # Of odd metadata, and of sizes that are refused here anyway.
            warnings.filterwarnings("ignore", module="PIL")
            with Image.open(file, formats=_FORMATS) as image:
                return _decoded(image)
    except Image.DecompressionBombError:
        raise Unusable(_TOO_LARGE) from None
    except PermissionError:
        raise
    except (OSError, ValueError, SyntaxError, EOFError):
        raise Unusable("damaged, or not a kind of picture that can be read") from None


def _decoded(image: Image.Image) -> Photo:
    if image.width * image.height > MAX_PIXELS:
        raise Unusable(_TOO_LARGE)
    longest = max(image.size)
    scale = longest / min(max(longest, _SHORTEST), _LONGEST)
    image.draft(None, (_LONGEST, _LONGEST))
    ImageOps.exif_transpose(image, in_place=True)
    width, height = (max(round(side * longest / max(image.size) / scale), 1) for side in image.size)

    def resized(mode: str) -> Floats:
        smaller = image.convert(mode).resize((width, height), Image.Resampling.BILINEAR, None, 3)
        return np.nan_to_num(np.asarray(smaller, np.float64), posinf=0, neginf=0)

    if image.mode[0] in "IF":
        # Pillow's own conversion to eight bits clips these at 255.
        grey = resized("F")
        white = max(1 if image.mode == "F" else 65535, grey.max())
        return Photo(np.dstack([np.maximum(grey / white, 0)] * 3), None, scale)
    if not image.has_transparency_data:
        return Photo(resized("RGB") / 255, None, scale)
    rgba = resized("RGBA") / 255
    return Photo(rgba[..., :3], rgba[..., 3] if rgba[..., 3].min() < 1 else None, scale)
