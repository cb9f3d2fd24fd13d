"""Pictures of one size as the bytes of an animated GIF."""

import io
from collections.abc import Sequence

from PIL import Image
from PySide6.QtGui import QImage

_SECONDS = 12
_FRAME_MS, _LAST_MS = (150, 1000), 2500
_WHITE = (255, 255, 255)


def _opened(image: QImage) -> Image.Image:
    rgb = image.convertToFormat(QImage.Format.Format_RGB888)
    size, stride = (rgb.width(), rgb.height()), rgb.bytesPerLine()
    return Image.frombytes("RGB", size, bytes(rgb.constBits()), "raw", "RGB", stride)


class Gif:
    """Frames with one palette, from some `samples` of them, so that nothing flickers."""

    def __init__(self, samples: Sequence[QImage]) -> None:
        width, height = samples[0].width(), samples[0].height()
        strip = Image.new("RGB", (width, height * len(samples)))
        for place, image in enumerate(samples):
            strip.paste(_opened(image), (0, place * height))
        self._palette = strip.quantize(256, Image.Quantize.FASTOCTREE)
        self._frames: list[Image.Image] = []
        # The colour nearest to white is made white, or the figure would show as a box on a slide.
        self._colours = list(self._palette.getpalette() or ())
        place = 3 * self._indexed(Image.new("RGB", (1, 1), _WHITE)).tobytes()[0]
        self._colours[place : place + 3] = _WHITE

    def _indexed(self, image: Image.Image) -> Image.Image:
        return image.quantize(palette=self._palette, dither=Image.Dither.NONE)

    def add(self, image: QImage) -> None:
        self._frames.append(frame := self._indexed(_opened(image)))
        frame.putpalette(self._colours)

    def encode(self) -> bytes:
        """It loops, after a pause on its last frame."""
        (first, *rest), file = self._frames, io.BytesIO()
        each = min(max(1000 * _SECONDS // len(self._frames), _FRAME_MS[0]), _FRAME_MS[1])
        durations = [each] * len(rest) + [_LAST_MS]
        options = {"duration": durations, "loop": 0, "palette": self._colours, "optimize": False}
        first.save(file, "GIF", save_all=True, append_images=rest, **options)
        return file.getvalue()
