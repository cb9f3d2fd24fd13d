"""Pictures of one size as the bytes of an animated GIF."""

import io
from collections.abc import Sequence

from PySide6.QtGui import QImage

from workbench.data.progress import Progress

_SECONDS = 12
_FRAME_MS, _LAST_MS = (150, 1000), 2500
_PALETTE_FRAMES = 6


def encode_gif(images: Sequence[QImage], progress: Progress) -> bytes:
    """Every frame has the same palette and no dithering, so that nothing flickers."""
    from PIL import Image

    def opened(image: QImage) -> Image.Image:
        rgb = image.convertToFormat(QImage.Format.Format_RGB888)
        size, stride = (rgb.width(), rgb.height()), rgb.bytesPerLine()
        return Image.frombytes("RGB", size, bytes(rgb.constBits()), "raw", "RGB", stride)

    tried = [*images[:: 1 + len(images) // _PALETTE_FRAMES], images[-1]]
    width, height = images[0].width(), images[0].height()
    strip = Image.new("RGB", (width, height * len(tried)))
    for place, image in enumerate(tried):
        strip.paste(opened(image), (0, place * height))
    palette, frames = strip.quantize(256, Image.Quantize.MEDIANCUT), []
    for image in images:
        progress(len(frames) / len(images))
        frames.append(opened(image).quantize(palette=palette, dither=Image.Dither.NONE))
    each = min(max(1000 * _SECONDS // len(frames), _FRAME_MS[0]), _FRAME_MS[1])
    durations, file = [each] * (len(frames) - 1) + [_LAST_MS], io.BytesIO()
    options = {"duration": durations, "loop": 0, "palette": palette.getpalette(), "optimize": False}
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], **options)
    return file.getvalue()
