import io
import struct
import zlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from tests.media.kit import ellipse, painted, picture_file, plane
from workbench_media.measured import Unusable
from workbench_media.pictures.measuring import measure_object, measure_pixels

MASK = ellipse()


def measure(image, kind="PNG", **settings):
    return measure_object(picture_file(image, kind, **settings)).values


def hammer(**placing):
    z = plane((200, 200), **placing)
    handle = (abs(z.real) < 55) & (abs(z.imag) < 9)
    return painted(handle | (abs(z - (40 + 8j)) < 26), (150, 60, 30))


@settings(max_examples=10, deadline=None, derandomize=True)
@given(st.floats(0, 7), st.floats(80, 120), st.floats(80, 120))
def test_position_and_turn_change_nothing(turn, x, y):
    upright = measure(hammer(at=(100.5, 100.5), turn=0))
    assert measure(hammer(at=(x, y), turn=turn)) == pytest.approx(upright, rel=0.04, abs=0.02)


def test_an_ellipse_a_rectangle_and_a_ring_have_their_geometry():
    found, z = measure(painted(MASK, (255, 0, 0))), plane()
    sizes = found["length"], found["width"], found["area"], found["spread"]
    assert sizes == pytest.approx((90, 36, np.pi * 45 * 18, (2.5 + 0.4) / 2), rel=0.015)
    colour = found["lightness"], found["redness"], found["yellowness"]
    assert colour == pytest.approx((53.2, 80.1, 67.2), abs=0.2)  # sRGB red in CIELAB
    box = measure(painted((abs(z.real) < 45) & (abs(z.imag) < 20)))
    assert (box["length"], box["width"], box["solidity"]) == pytest.approx((90, 40, 1), rel=0.025)
    ring = measure(painted((abs(z) < 40) & (abs(z) > 20)))
    assert (ring["holes"], ring["roundness"]) == pytest.approx((0.25, 1), abs=0.02)


def rough(ink, paper):
    random = np.random.default_rng(0)
    paper = paper + np.linspace(-30, 30, 160)[:, None] + random.normal(0, 8, (120, 160, 3))
    return painted(MASK | (random.random(MASK.shape) < 0.003), ink, paper)


KINDS = {
    "shaded and specked": lambda: picture_file(rough(119, 205), "JPEG", quality=90),
    "on a dark ground": lambda: picture_file(rough(119, 40)),
    "grey": lambda: picture_file(painted(MASK, 119).convert("L")),
    "palette": lambda: picture_file(painted(MASK, 119).quantize(4), "GIF"),
    "CMYK": lambda: picture_file(painted(MASK, 119).convert("CMYK"), "JPEG", quality=95),
    "16-bit": lambda: picture_file(Image.fromarray(np.where(MASK, 119 * 257, 60000).astype("u2"))),
    "cut out": lambda: picture_file(
        Image.fromarray(np.dstack([np.full((120, 160, 3), 119), MASK * 255]).astype("u1"))
    ),
}


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_picture_gives_the_same_object(kind):
    found = measure_object(KINDS[kind]()).values
    got = found["length"], found["width"], found["lightness"]
    assert got == pytest.approx((90, 36, 50), rel=0.03)  # Grey 119 has L* = 50.


def test_a_phones_photograph_is_upright_and_measured_in_its_own_pixels():
    exif, large = Image.Exif(), painted(ellipse(at=(50, 60), turn=0)).resize((3200, 2400), 0)
    exif[0x0112] = 6  # to be shown turned clockwise
    content = picture_file(large, "JPEG", exif=exif).getvalue()
    assert measure_object(io.BytesIO(content)).values["length"] == pytest.approx(1800, rel=0.02)
    cells = measure_pixels(io.BytesIO(content), 8).values
    assert len(cells) == 64 and cells["pixel r2c4"] < 20 and cells["pixel r7c4"] == 100


def test_no_object_damage_and_a_bomb_are_refused():
    clutter = np.random.default_rng(0).integers(0, 256, (12, 16, 3), np.uint8)
    sound = picture_file(painted(MASK)).getvalue()
    header = b"IHDR" + struct.pack(">II", 10_000, 10_000) + sound[24:29]
    bomb = sound[:12] + header + struct.pack(">I", zlib.crc32(header)) + sound[33:]
    for file, reason in (
        (picture_file(painted(MASK, 200, 200)), "no object"),
        (picture_file(Image.fromarray(clutter).resize((160, 120), 0)), "no object"),
        (io.BytesIO(sound[:200]), "damaged"),
        (io.BytesIO(bomb), "limit of 80 megapixels"),
    ):
        with pytest.raises(Unusable, match=reason):
            measure_object(file)
