"""Painting into the bytes of a PNG, SVG or PDF file. Sizes are in pixels of 1/96 inch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QRect, QSize
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from workbench.data.errors import InputError
from workbench.reports.svg import valid_xml

Paint = Callable[[QPainter], None]

PIXEL_RATIO = 3
STILLS = ("png", "svg", "pdf")


@dataclass(frozen=True)
class Graphic:
    """A picture that can be painted in any format."""

    size: QSize
    paint: Paint

    def encode(self, kind: str) -> bytes:
        return {"png": png, "svg": svg, "pdf": pdf}[kind](self.size, self.paint)


def picture_format(path: Path, kinds: Sequence[str] = STILLS) -> str:
    if (suffix := path.suffix.lower().removeprefix(".")) not in kinds:
        *others, last = (f".{kind}" for kind in kinds)
        endings = f"{', '.join(others)} or {last}" if others else last
        raise InputError(f"A figure's name must end in {endings}, unlike “{path.name}”.")
    return suffix


def _buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    return buffer


def _paint_on(device: QPaintDevice, paint: Paint) -> None:
    with QPainter(device) as painter:
        paint(painter)


def raster(size: QSize, paint: Paint, ratio: float) -> QImage:
    image = QImage(size * ratio, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(ratio)
    image.fill(0xFFFFFF)
    _paint_on(image, paint)
    return image


def png(size: QSize, paint: Paint) -> bytes:
    image, buffer = raster(size, paint, PIXEL_RATIO), _buffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def svg(size: QSize, paint: Paint) -> bytes:
    # pyqtgraph's own SVG exporter fails on current PySide6. Version 1.1 is the one that can clip.
    generator, buffer = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11), _buffer()
    generator.setOutputDevice(buffer)
    generator.setResolution(96)
    generator.setSize(size)
    generator.setViewBox(QRect(QPoint(), size))
    generator.setTitle("Pattern Workbench figure")
    _paint_on(generator, paint)
    return valid_xml(bytes(buffer.data().data()).decode(errors="replace")).encode()


def pdf(size: QSize, paint: Paint) -> bytes:
    buffer = _buffer()
    writer = QPdfWriter(buffer)
    writer.setCreator("Pattern Workbench")
    writer.setResolution(96)
    writer.setPageSize(QPageSize(size * 0.75, "", QPageSize.SizeMatchPolicy.ExactMatch))
    writer.setPageMargins(QMarginsF())
    _paint_on(writer, paint)
    return bytes(buffer.data().data())
